"""Puts every turn to every generator, one generator at a time."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from pydantic import BaseModel
from tqdm import tqdm

from engine.answer.answerer import Planning
from engine.decoding.chat_model import ChatModel
from engine.decoding.rules import DECODINGS
from engine.evaluation.journal import Journal
from engine.evaluation.quiz.posing import Offers, Posed, offers_for, through_quiz
from engine.evaluation.quiz.prompted import Prompted
from engine.quiz.wording import ModelWorder
from engine.training.kgconv import Instance
from engine.training.record import load_writer, read_record
from engine.training.tasks import Setup, Writer
from engine.training.worder import GeneratorWorder

DEFAULT, PROMPTED = "default", "prompted"
SETUPS = {
    "hybrid": Setup(),
    "questions-answers": Setup(context="questions-answers"),
    "questions": Setup(context="questions"),
    "triples": Setup(context="triples"),
    "question-only": Setup(question_only=True),
    "no-graph": Setup(graph=False),
    "no-context": Setup(context="none"),
}


class System(BaseModel, frozen=True):
    generator: str  # the quiz's default, the prompted chat model, or a trained folder
    setup: str | None = None  # of the prompted one
    check: bool

    def name(self) -> str:
        parts = (Path(self.generator).name, self.setup, f"check {'on' if self.check else 'off'}")
        return ", ".join(filter(None, parts))


Results = dict[System, list[Posed | None]]  # by turn


def every_system(generators: Sequence[str], setups: Sequence[str], checks: Sequence[bool]) -> list[System]:
    """A folder that is no generator is refused here, before any work is done."""
    for folder in set(generators) - {DEFAULT, PROMPTED}:
        read_record(Path(folder))
    return [
        System(generator=generator, setup=setup, check=check)
        for generator in generators
        for setup in (setups if generator == PROMPTED else [None])
        for check in checks
    ]


class Runner:
    """A model is loaded only if it has a question left to write."""

    def __init__(self, planning: Planning, model: str, load: Callable[[str], ChatModel], decoding: str) -> None:
        self._planning = planning
        self._model = cache(partial(load, model))
        self._writer = cache(self._load_writer)
        self._name = model
        self._decoding = decoding
        self._offers: dict[str, Offers] = {}

    def run(self, instances: Sequence[Instance], systems: Sequence[System], journal: Journal[Posed]) -> Results:
        results: Results = {system: [] for system in systems}
        for system in systems:
            is_chat = system.generator in (DEFAULT, PROMPTED)
            made_by = (self._name, self._decoding) if is_chat else read_record(Path(system.generator))
            for one in tqdm(instances, desc=system.name(), unit="turn", delay=1, mininterval=2, leave=False):
                labels = {"id": one.id, "system": system.model_dump()}
                results[system].append(
                    journal.result(labels, f"{made_by} {one.task}", partial(self._pose, system, one))
                )
        return results

    def _pose(self, system: System, instance: Instance) -> Posed | None:
        if system.generator == DEFAULT:
            worder = ModelWorder(self._model(), DECODINGS[self._decoding])
            return through_quiz(worder, self._offers_for(instance), system.check)
        writer = self._writer(system.generator, system.setup)
        if system.check:
            return through_quiz(GeneratorWorder(writer), self._offers_for(instance), checked=True)
        output = writer.write(instance.task)[0]
        return Posed(triple=None if writer.setup.question_only else output.triple, question=output.question)

    def _offers_for(self, instance: Instance) -> Offers:
        if instance.id not in self._offers:
            with self._planning.view() as view:
                self._offers[instance.id] = offers_for(view, instance)
        return self._offers[instance.id]

    def _load_writer(self, generator: str, setup: str | None) -> Writer:
        return Prompted(self._model(), SETUPS[setup]) if setup else load_writer(Path(generator))
