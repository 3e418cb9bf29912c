"""Which entities the dialogue has been about, and how lately."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.answer.language.grammar import FUNCTION_WORDS, PRONOUN, pronoun_kind, root
from engine.answer.link.mentions import Mention, apart, mentions
from engine.answer.view import View
from engine.dialogue import Exchange
from kb.model import Entity
from kb.text import name_key, words

MAX_SALIENT = 8
MAX_UTTERANCE_CHARS = 200
MIN_NAME_STRENGTH = 0.55
_NAMESAKES = 3


@dataclass
class Salience:
    """Ages count exchanges back from the newest, which is 0. An echo in the message itself is at -1."""

    asked: list[int] = field(default_factory=list)  # named as what a turn was about
    told: list[int] = field(default_factory=list)  # named as an answer
    echoed: list[int] = field(default_factory=list)  # one of its values was given
    company: int = 1  # how many were named with it, the last time
    opened: bool = False  # the first thing that the dialogue named
    gender: str = ""  # as the user's own pronoun had it

    @property
    def age(self) -> int:
        return min(self.asked + self.told)

    def age_by_a_turn(self) -> None:
        for ages in (self.asked, self.told, self.echoed):
            ages[:] = [age + 1 for age in ages]


def salient(view: View, history: Sequence[Exchange], stated: str) -> dict[int, Salience]:
    found: defaultdict[int, Salience] = defaultdict(Salience)
    turns = [(len(history) - 1 - index, turn) for index, turn in enumerate(history)]
    for age, turn in [*turns, (-1, Exchange(question=stated, reply=""))]:
        certain = list(view.knowledge.entities(turn.about))
        asked = certain[:1] or _named(view, turn.question, found)
        topics = asked or [e for e, seen in found.items() if age + 1 in seen.asked + seen.echoed + seen.told]
        in_reply = certain[1:] if certain else _named(view, turn.reply, found, answering=topics)
        if not asked and len(in_reply) > 1 and in_reply[0] in found:  # a whole sentence names its subject first
            asked, in_reply = in_reply[:1], in_reply[1:]
        told = [entity for entity in in_reply if entity not in asked]
        for entity in list(found) + [entity for entity in asked if entity not in found]:
            if entity not in told and _echoed(view, entity, turn, told):
                found[entity].echoed.append(age)
        if certain and (pronoun := PRONOUN.search(turn.question)) and certain[0] in found:
            gender = pronoun_kind(pronoun[0])
            found[certain[0]].gender = gender if gender in ("female", "male") else found[certain[0]].gender
        opening = not any(seen.asked or seen.told for seen in found.values())
        if age < 0 and asked:  # a name in this message is newer than any in the history
            for seen in found.values():
                seen.age_by_a_turn()
        for group in (asked, told):
            for entity in group:
                seen = found[entity]
                (seen.asked if group is asked else seen.told).append(max(age, 0))
                seen.company = len(group)
                seen.opened |= opening and group is (asked or told)
    return _foremost(view, found)


def _foremost(view: View, found: dict[int, Salience]) -> dict[int, Salience]:
    """The latest few, and the latest woman and man however long ago."""
    ranked = sorted(found, key=lambda e: min([found[e].age, *found[e].echoed]) + (found[e].company - 1) / 2)
    view.profiles.load(ranked)
    people = [next((e for e in ranked if view.profiles[e].gender == gender), None) for gender in ("female", "male")]
    return {entity: found[entity] for entity in (*ranked[:MAX_SALIENT], *people) if entity is not None}


def _named(view: View, text: str, known: dict[int, Salience], answering: Sequence[int] = ()) -> list[int]:
    """One entity for each sure name. Among namesakes, one that is tied to what was said before."""
    text = text[:MAX_UTTERANCE_CHARS]
    whole = len(words(text))
    sure = [m for m in mentions(view.knowledge, text) if len(m.words) == whole or is_name(view, m)]
    said = name_key(text)
    quoted = [value for entity in known for value in view.quotable(entity) if value in said]
    entities = []
    for mention in apart(sure):
        key = "".join(word.folded for word in mention.words)
        if any(key in value and key != value for value in quoted):  # a sight within an address, say
            continue
        ids = [match.entity_id for match in mention.matches if match.entity_id not in view.meanings.of_property]
        near = view.neighbours(answering or list(known)[-_NAMESAKES:]) if len(ids) > 1 else set()
        entities += sorted(ids, key=lambda entity: entity not in near and entity not in known)[:1]
    return list(dict.fromkeys(entities))


def is_name(view: View, mention: Mention) -> bool:
    """Not just ordinary words that some entity happens to be called."""
    ordinary = all(w.folded in FUNCTION_WORDS or root(w.folded) in view.meanings.vocabulary for w in mention.words)
    if mention.capitalised:
        return True
    if mention.strength < MIN_NAME_STRENGTH or (ordinary and len(mention.words) < 3):
        return False
    return not is_common_noun(view.knowledge.entity(mention.matches[0].entity_id))


def is_common_noun(entity: Entity) -> bool:
    return entity.label("en").isascii() and entity.label("en").islower()


def _echoed(view: View, entity: int, turn: Exchange, told: list[int]) -> bool:
    said = name_key(turn.question + turn.reply)
    return bool(view.neighbours([entity]).intersection(told)) or any(value in said for value in view.quotable(entity))
