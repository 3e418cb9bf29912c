"""The entities that a question may be about: those it names, and those of the dialogue."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from engine.answer.language.grammar import (
    FUNCTION_WORDS,
    PRONOUN,
    SLOT,
    content,
    pronoun_kind,
    rarity,
    root,
    without_chatter,
)
from engine.answer.language.meaning import roots, slotted_words
from engine.answer.link.mentions import Mention, mentions
from engine.answer.link.salience import Salience, is_common_noun, is_name
from engine.answer.view import View
from kb.model import Match
from kb.schema import Naming
from kb.text import HAN, Word, folded_words, words

MAX_FIRST_NAMESAKES = 4
NAMESAKES = (10, 4, 2, 2)  # for the strongest mention, the next, …

_TITLES = roots(["mr mrs ms miss dr sir dame professor madame president"])

Features = dict[str, float]


@dataclass(frozen=True)
class Reading:
    entity: int
    frame: str  # the question, with X for the entity
    mention: Mention | None = None
    pronoun: str = ""
    features: Features = field(default_factory=dict)

    @cached_property
    def words(self) -> list[str]:
        return slotted_words(self.frame)

    def asked_of(self, name: str) -> str:
        return self.frame.replace(SLOT, name) if SLOT in self.words else f"{name}: {self.frame}"


def find_mentions(view: View, question: str) -> list[Mention]:
    def standing(mention: Mention) -> float:
        return mention.strength * (0.3 if _ordinary(view, mention) and not mention.capitalised else 1)

    found = mentions(view.knowledge, question, typos=True)
    return sorted([*found, *_by_first_name(view, question, found)], key=standing, reverse=True)


def _by_first_name(view: View, question: str, named: list[Mention]) -> Iterator[Mention]:
    """Only where it stands alone: Albert Camus is not Albert Einstein."""

    def is_plain(word: Word) -> bool:
        return word.folded in FUNCTION_WORDS or bool(HAN.match(word.folded)) or view.meanings.knows(word.folded)

    found = words(question)
    for at, word in enumerate(found):
        matches = view.catalogue.first_names.get(word.folded)
        taken = any(word in mention.words and not mention.misspelt for mention in named)
        if matches and not (taken or is_plain(word)) and len(matches) <= MAX_FIRST_NAMESAKES:
            capitalised = question[word.start].isupper()
            before = all(is_plain(w) or not at - 1 or question[w.start].islower() for w in found[at - 1 : at])
            if (capitalised or rarity(word.folded) > 0.4) and before and all(map(is_plain, found[at + 1 : at + 2])):
                yield Mention((word,), tuple(matches), capitalised)


def readings(view: View, question: str, named: list[Mention], dialogue: dict[int, Salience]) -> list[Reading]:
    chosen = [
        (mention, match)
        for mention, most in zip(named, NAMESAKES, strict=False)
        for rank, match in enumerate(m for m in mention.matches if m.entity_id not in view.meanings.of_property)
        if rank < most or match.entity_id in dialogue
    ]
    view.profiles.load([match.entity_id for _, match in chosen])
    sure = [mention for mention in named if is_name(view, mention)]
    pronoun = next(
        (p for p in PRONOUN.finditer(question) if not any(m.start <= p.start() < m.end for m in sure)),
        None,
    )
    found = [
        Reading(
            match.entity_id,
            _tidied(view, frame(question, mention.start, mention.end)),
            mention,
            features=_naming_features(view, mention, match, sure, dialogue) | {"named beside a pronoun": bool(pronoun)},
        )
        for mention, match in chosen
        if not _has_another_first_name(view, question, mention, match)
    ]
    said = pronoun[0] if pronoun else ""
    unnamed = frame(question, *pronoun.span()) if pronoun else question.replace(SLOT, SLOT.lower())
    unnamed = _tidied(view, unnamed)
    for entity, salience in dialogue.items():
        if (agreement := _agreement(view, entity, said, salience.gender)) is not None:
            features = agreement | _salience_features(salience) | {"unnamed beside a name": bool(sure)}
            found.append(Reading(entity, unnamed, None, said, features | _prominence(view, entity, "unnamed")))
    return found


def frame(question: str, start: int, end: int) -> str:
    before, after = (part.replace(SLOT, SLOT.lower()) for part in (question[:start], question[end:]))
    if question[start:end].lower() in ("his", "its", "their"):
        after = f"'s{after}"
    elif question[start:end].count("（") > question[start:end].count("）"):
        after = after.removeprefix("）")
    return re.sub(r"(?i)\bthe $|《$", "", before) + SLOT + after.removeprefix("》")


def _tidied(view: View, frame: str) -> str:
    return view.meanings.respelled(without_chatter(frame))


def _has_another_first_name(view: View, question: str, mention: Mention, match: Match) -> bool:
    """Paul Curie is not Marie Curie."""
    given = folded_words(question[: mention.start])[-1:]
    surname = len(mention.words) == 1 and view.profiles[match.entity_id].is_person
    if not (surname or match.naming is Naming.PART) or not given or given[0] in FUNCTION_WORDS or HAN.match(given[0]):
        return False
    profile, names = view.profiles[match.entity_id], view.knowledge.entity(match.entity_id).names
    fitting = profile.kinds | profile.described | view.meanings.vocabulary | roots(names) | _TITLES
    capitalised = question[: mention.start].split()[-1].istitle() and len(question[: mention.start].split()) > 1
    return root(given[0]) not in fitting and (capitalised or rarity(given[0]) > 0.3)


def _ordinary(view: View, mention: Mention) -> bool:
    return all(w.folded in FUNCTION_WORDS or root(w.folded) in view.meanings.vocabulary for w in mention.words)


def _prominence(view: View, entity: int, prefix: str) -> Features:
    found = view.knowledge.entity(entity)
    return {f"{prefix}: facts": math.log1p(found.weight) / 4, f"{prefix}: common noun": is_common_noun(found)}


def _naming_features(
    view: View, mention: Mention, match: Match, sure: list[Mention], dialogue: dict[int, Salience]
) -> Features:
    entity, profile = view.knowledge.entity(match.entity_id), view.profiles[match.entity_id]
    said = [word.folded for word in mention.words]
    partly = match.naming is Naming.PART
    return _prominence(view, entity.id, "named") | {
        "named": 1,
        "by alias": match.naming is Naming.ALIAS,
        "by part of its name": partly and not profile.is_person,
        "by surname": partly and profile.is_person,
        "misspelt": mention.misspelt,
        "spaced otherwise": not (partly or mention.misspelt or said in map(folded_words, entity.names)),
        "name's strength": min(mention.strength, 2.0),
        "name's rarest word": max(map(rarity, said)),
        "capitalised": mention.capitalised,
        "ordinary words": _ordinary(view, mention) and not mention.capitalised and len(said) < 3,
        "one character": len(said) == 1 and bool(HAN.match(said[0])),
        "within a longer name": any(
            mention.within(other) and len(content([w.folded for w in other.words])) > len(content(said))
            for other in sure
        ),
        "share among namesakes": (match.weight + 1) / sum(other.weight + 1 for other in mention.matches),
        "named before": entity.id in dialogue,
        "tied to the dialogue": bool(view.neighbours([entity.id]) & dialogue.keys()) if dialogue else False,
    }


def _agreement(view: View, entity: int, pronoun: str, heard_as: str) -> Features | None:
    """None where the pronoun cannot mean this entity."""
    profile = view.profiles[entity]
    kind = pronoun_kind(pronoun)
    gender = profile.gender or heard_as
    if kind in ("female", "male") and (gender not in (kind, "") or (profile.kinds and not profile.is_person)):
        return None
    if kind == "place" and profile.is_person:
        return None
    return {
        "by pronoun": bool(pronoun),
        "a person, as the pronoun says": profile.is_person and (kind in ("female", "male") or pronoun == "他"),
        "pronoun jars": (kind == "thing" and profile.is_person) or (pronoun == "他" and profile.gender == "female"),
    }


def _salience_features(seen: Salience) -> Features:
    def recency(ages: list[int]) -> float:
        return 0.6 ** max(0, min(ages)) if ages else 0.0

    return {
        "echoed now": -1 in seen.echoed,
        "just asked about": 0 in seen.asked,
        "just told": 0 in seen.told,
        "just echoed": 0 in seen.echoed,
        "asked about lately": recency(seen.asked),
        "told lately": recency(seen.told),
        "echoed lately": recency(seen.echoed),
        "echoed since named": bool(seen.echoed) and min(seen.echoed) < seen.age,
        "times in the dialogue": math.log(len({*seen.asked, *seen.told, *seen.echoed})),
        "opened the dialogue": seen.opened,
        "one of a list": math.log(seen.company),
    }
