"""A generator of the paper's kind in the quiz. It chooses among the best facts, and the quiz checks its words."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from anyascii import anyascii

from engine.quiz.brief import Brief
from engine.quiz.messages import QuizQuestion
from engine.training.record import load_writer
from engine.training.tasks import Asked, Task, Triple, Writer, triple_key

BEAMS = 4
REMEMBERED_TURNS = 4


class GeneratorWorder:
    weighs = 4

    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    def choose(self, offered: Sequence[QuizQuestion], earlier: Sequence[QuizQuestion]) -> int:
        if len(offered) == 1 or self._writer.setup.question_only:
            return 0
        triples = [triple_of(question) for question in offered]
        written = triple_key(self._writer.write(_task(triples, earlier), triples)[0].triple)
        return next((index for index, triple in enumerate(triples) if triple.key() == written), 0)

    def drafts(self, brief: Brief, question: QuizQuestion, earlier: Sequence[QuizQuestion]) -> Iterator[str]:
        triples = [triple_of(question)]
        for output in self._writer.write(_task(triples, earlier), triples, BEAMS):
            yield respelt(output.question, triples[0].subject)


def load_worder(folder: Path) -> GeneratorWorder:
    return GeneratorWorder(load_writer(folder))


def respelt(question: str, name: str) -> str:
    """With the accents that T5 cannot write."""
    plain = anyascii(name).strip()
    return re.sub(re.escape(plain), lambda _: name, question, flags=re.IGNORECASE) if plain else question


def triple_of(question: QuizQuestion) -> Triple:
    ids = (question.about, question.property, question.truths[0].entity)
    name = question.name.removeprefix("the ")
    return Triple(name, question.fact.property, question.answer, question.asks == "subject", ids)


def _task(offered: Sequence[Triple], earlier: Sequence[QuizQuestion]) -> Task:
    """As in training, the graph also holds what has been asked."""
    history = [Asked(triple_of(question), question.text) for question in earlier[-REMEMBERED_TURNS:]]
    graph = [*(asked.triple for asked in history), *offered]
    return Task(graph[0].subject, "", graph, history)
