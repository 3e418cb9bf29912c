"""Cases from KdConv's dialogues (Zhou et al. 2020), and the knowledge that those dialogues cite."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from pydantic import BaseModel

from engine.evaluation.cases import Case
from engine.evaluation.files import read_json

Graph = dict[str, list[list[str]]]

_ABSTRACT = "Information"


class Citation(BaseModel):
    name: str
    attrname: str
    attrvalue: str


class Message(BaseModel):
    message: str
    attrs: list[Citation] = []


class Dialogue(BaseModel):
    messages: list[Message]


def read_dialogues(path: Path) -> list[Dialogue]:
    return read_json(path, list[Dialogue], "KdConv's dialogues")


def cited_knowledge(dialogues: list[Dialogue]) -> Graph:
    """In the format of KdConv's own knowledge files."""
    graph: defaultdict[str, list[list[str]]] = defaultdict(list)
    for fact in (fact for dialogue in dialogues for turn in dialogue.messages for fact in turn.attrs):
        if (triple := [fact.name, fact.attrname, fact.attrvalue]) not in graph[fact.name]:
            graph[fact.name].append(triple)
    return dict(graph)


def cases_of(dialogues: list[Dialogue]) -> list[Case]:
    """Each question whose reply cites one attribute, other than the abstract. Shuffled: the first are a fair sample."""
    graph = cited_knowledge(dialogues)
    cases = [case for number, dialogue in enumerate(dialogues) for case in _cases(number, dialogue, graph)]
    return Random(0).sample(cases, len(cases))


def _cases(number: int, dialogue: Dialogue, graph: Graph) -> Iterator[Case]:
    said = [turn.message for turn in dialogue.messages]
    for index, reply in enumerate(dialogue.messages[1:]):
        cited = {(fact.name, fact.attrname) for fact in reply.attrs}
        if said[index].endswith(("？", "?")) and len(cited) == 1 and (asked := cited.pop())[1] != _ABSTRACT:
            values = [value for _, attribute, value in graph[asked[0]] if attribute == asked[1]]
            yield Case(
                id=f"kdconv-{number}-{index}",
                history=[""] * (index % 2) + said[:index],  # either speaker may be the one who asks
                text=said[index],
                answers=values,
                facts=[(*asked, value) for value in values],
                reference=reply.message,
            )
