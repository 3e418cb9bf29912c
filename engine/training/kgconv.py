"""Quiz dialogues in KGConv's format, and the paper's input graphs for them (section 4)."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from engine.evaluation.files import files_in, read_json
from engine.training.tasks import Asked, Task, Triple
from kb.errors import UserError
from kb.lookup import Knowledge
from kb.model import Entity

Split = Literal["train", "validation", "test"]
Distractor = Literal["entity", "property", "noise"]

MAX_DISTRACTORS = 3  # of each kind
_PERCENT_UNTIL: dict[Split, int] = {"test": 15, "validation": 20, "train": 100}
_NOISE_DRAWS = 50


class _Variant(BaseModel):
    question: str


class _Record(BaseModel):
    triple: tuple[str, str, str]
    answer: str
    alone: list[str] = Field([], alias="out-of-context questions")
    in_context: list[_Variant] = Field([], alias="in-context questions")
    synthetic: list[str] = Field([], alias="synthetic-in-context questions")


class Turn(NamedTuple):
    triple: Triple
    questions: list[str]  # that fit at this point of the dialogue
    references: list[str]  # every wording of the triple


@dataclass(frozen=True)
class Dialogue:
    id: str
    category: str
    split: Split
    turns: list[Turn]


class Instance(NamedTuple):
    """One turn of a dialogue, to be generated."""

    id: str
    dialogue: Dialogue
    task: Task
    target: Asked
    level: int  # the n of K+n
    distractors: dict[Triple, Distractor]


def read_dialogues(paths: Sequence[Path], knowledge: Knowledge) -> list[Dialogue]:
    """A file's name is its category. A dialogue ends before the first triple that the knowledge has no labels for."""

    @cache
    def known(key: str) -> Entity | None:
        return next(iter(knowledge.find(key)), None)

    def turns(records: list[_Record]) -> Iterator[Turn]:
        for record in records:
            subject, prop, value = (known(key.removeprefix("-")) for key in record.triple)
            questions = [variant.question for variant in record.in_context] or record.alone
            if not (subject and prop and questions):
                return
            ids, answer = (subject.id, prop.id, value.id if value else None), value.label("en") if value else ""
            backwards = record.triple[1].startswith("-")
            triple = Triple(subject.label("en"), prop.label("en"), answer or record.answer, backwards, ids)
            yield Turn(triple, questions, list(dict.fromkeys([*questions, *record.alone, *record.synthetic])))

    dialogues = [
        Dialogue(f"{category}-{name}", category, split_of(records[0].triple[0]), labelled)
        for path in files_in(paths, "*.json*")
        for category in [path.name.partition(".")[0]]
        for name, records in read_json(path, dict[str, list[_Record]], "KGConv's dialogues").items()
        if (labelled := list(turns(records)))
    ]
    if not dialogues:
        raise UserError("The knowledge base has none of these dialogues' entities. Import their graph first.")
    return dialogues


def split_of(root: str) -> Split:
    """By the root entity alone, so that adding dialogues moves none."""
    drawn = zlib.crc32(root.encode()) % 100
    return next(split for split, until in _PERCENT_UNTIL.items() if drawn < until)


class Corpus:
    """Dialogues, whose triples are one another's distractors."""

    def __init__(self, dialogues: Sequence[Dialogue]) -> None:
        self.dialogues = dialogues
        self._triples = list(dict.fromkeys(turn.triple for dialogue in dialogues for turn in dialogue.turns))
        self._true = set(self._triples)
        categories = {dialogue.turns[0].triple.ids[0]: dialogue.category for dialogue in dialogues}
        self._of_category: defaultdict[str | None, list[Triple]] = defaultdict(list)
        self._with_property: defaultdict[int, list[Triple]] = defaultdict(list)
        for triple in self._triples:
            self._of_category[categories.get(triple.ids[0])].append(triple)
            self._with_property[triple.ids[1]].append(triple)

    def __len__(self) -> int:
        return sum(len(dialogue.turns) for dialogue in self.dialogues)

    def instances(self, random: Random, levels: Sequence[int] = range(MAX_DISTRACTORS + 1)) -> Iterator[Instance]:
        """Every turn once, shuffled, with the levels in turn. Wordings, distractors and order are drawn anew."""
        places = [(dialogue, index) for dialogue in self.dialogues for index in range(len(dialogue.turns))]
        for number, (dialogue, index) in enumerate(random.sample(places, len(places))):
            *history, target = (
                Asked(turn.triple, random.choice(turn.questions)) for turn in dialogue.turns[: index + 1]
            )
            level, own = levels[number % len(levels)], list(dict.fromkeys(turn.triple for turn in dialogue.turns))
            distractors = self._distractors(dialogue.category, own, level, random)
            graph = random.sample([*own, *distractors], len(own) + len(distractors))
            task = Task(own[0].subject, dialogue.category, graph, history)
            yield Instance(f"{dialogue.id}-{index}", dialogue, task, target, level, distractors)

    def _distractors(self, category: str, own: list[Triple], level: int, random: Random) -> dict[Triple, Distractor]:
        """So many of each kind, but no more in all than the dialogue has triples."""
        pools: dict[Distractor, list[Triple]] = {
            "entity": self._of_category[category],
            "property": [other for triple in own for other in self._with_property[triple.ids[1]]],
            "noise": [made for _ in range(_NOISE_DRAWS) if (made := self._noise(random)) not in self._true],
        }
        found: dict[Triple, Distractor] = {}
        for kind, pool in [*pools.items()] * level:
            taken = {*own, *found}
            if len(found) < len(own) and (new := [triple for triple in pool if triple not in taken]):
                found[random.choice(new)] = kind
        return found

    def _noise(self, random: Random) -> Triple:
        a, b, c = random.choices(self._triples, k=3)
        return Triple(a.subject, b.property, c.value, b.backwards, (a.ids[0], b.ids[1], c.ids[2]))


def corpus(dialogues: Sequence[Dialogue], split: Split) -> Corpus:
    return Corpus([dialogue for dialogue in dialogues if dialogue.split == split])
