"""Runs every system on every case, one model at a time."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from tqdm import tqdm

from engine.answer.answerer import Planning
from engine.decoding.chat_model import ChatModel
from engine.evaluation.cases import Case
from engine.evaluation.journal import Journal
from engine.evaluation.replying import Replier, Result
from engine.evaluation.systems import System

Results = dict[System, list[Result | None]]  # by case


def run_answers(
    planning: Planning,
    load: Callable[[str], ChatModel],
    cases: Sequence[Case],
    systems: Sequence[System],
    journal: Journal[Result],
) -> Results:
    """A model is loaded only if it has a reply left to write."""
    results: Results = {system: [] for system in systems}
    for name in dict.fromkeys(system.model for system in systems):
        model = cache(partial(load, name))
        for case in tqdm(cases, desc=name, unit="case", delay=1, mininterval=2, leave=False):
            replier = Replier(planning, model, case)
            for system in (system for system in systems if system.model == name):
                labels = {"id": case.id, "system": system.model_dump()}
                results[system].append(journal.result(labels, case.model_dump_json(), partial(replier.result, system)))
    return results
