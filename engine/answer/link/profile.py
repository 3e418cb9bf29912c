"""What kind of thing an entity is."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from engine.answer.language.meaning import Meanings, roots
from kb.lookup import Knowledge
from kb.model import Fact
from kb.records import INSTANCE_OF
from kb.text import name_key

_GENDERS = dict.fromkeys(("female", "f", "woman", "transwoman", "女", "女性"), "female") | dict.fromkeys(
    ("male", "m", "man", "transman", "男", "男性"), "male"
)
_PEOPLE = {"human", "person", "人", "人类", "人物"}


@dataclass(frozen=True)
class Profile:
    gender: str  # female, male, or empty
    is_person: bool
    kinds: frozenset[str]  # roots of its concepts' names
    described: frozenset[str]  # roots of its description


class Profiles:
    def __init__(self, knowledge: Knowledge, meanings: Meanings) -> None:
        self._knowledge = knowledge
        self._gender = meanings.with_topic("gender")
        self._personal = meanings.with_topic("gender", "birthplace", "birth-date", "citizenship", "occupation")
        self._kind = meanings.with_topic("kind") | INSTANCE_OF
        self._known: dict[int, Profile] = {}

    def __getitem__(self, entity: int) -> Profile:
        self.load([entity])
        return self._known[entity]

    def load(self, ids: Collection[int]) -> None:
        missing = set(ids) - self._known.keys()
        if not missing:
            return
        facts = defaultdict(list)
        for fact in self._knowledge.facts(missing, self._personal | self._kind):
            facts[fact.subject_id].append(fact)
        named = self._kind | self._gender
        values = {f.value_id for own in facts.values() for f in own if f.value_id and f.property_id in named}
        self._knowledge.entities(missing | values)
        for entity in missing:
            kinds = self._value_names(facts[entity], self._kind)
            genders = {self._gender_in(fact) for fact in facts[entity] if fact.property_id in self._gender}
            self._known[entity] = Profile(
                gender=genders.pop() if len(genders) == 1 else "",
                is_person=any(f.property_id in self._personal for f in facts[entity]) or bool(_PEOPLE & {*kinds}),
                kinds=roots(kinds),
                described=roots(self._knowledge.entity(entity).descriptions.values()),
            )

    def _gender_in(self, fact: Fact) -> str:
        names = map(name_key, self._value_names([fact], self._gender))
        return next((_GENDERS[name] for name in names if name in _GENDERS), "")

    def _value_names(self, facts: list[Fact], properties: Collection[int]) -> list[str]:
        return [
            name
            for fact in facts
            if fact.property_id in properties
            for name in (self._knowledge.entity(fact.value_id).labels.values() if fact.value_id else [fact.text or ""])
        ]
