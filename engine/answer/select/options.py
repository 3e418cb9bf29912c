"""Every way to take a question: an entity, one of its relations or none, and the features that tell them apart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.answer.language.grammar import (
    FUNCTION_WORDS,
    SLOT,
    content,
    everyday_characters,
    pronoun_kind,
    rarity,
    root,
    spaced,
    wanted,
)
from engine.answer.language.meaning import Fit, Meaning
from engine.answer.link.mentions import Mention
from engine.answer.link.readings import Features, Reading
from engine.answer.select.orientation import reads_backwards
from engine.answer.view import View
from kb.model import Relation
from kb.records import Kind
from kb.text import HAN

RELATIONS_PER_READING = 5
SAMPLED_VALUES = 2


@dataclass(frozen=True)
class Option:
    reading: Reading
    relation: Relation | None  # None: the question is about this entity, which lacks what is asked
    asked: Meaning  # what the question fits best, whether or not the entity has it
    unexplained: list[str]
    features: Features


def options(view: View, readings: list[Reading], named: list[Mention]) -> list[Option]:
    frames = list(dict.fromkeys(reading.frame for reading in readings))
    fits = dict(zip(frames, view.meanings.fit(frames), strict=True))
    view.relations([reading.entity for reading in readings])
    shortlists = [_shortlist(view, reading, fits[reading.frame]) for reading in readings]
    view.profiles.load([end for short in shortlists for r in short for end in r.far_ends()[:SAMPLED_VALUES]])
    return [
        option
        for reading, shortlist in zip(readings, shortlists, strict=True)
        for option in _options_of(view, reading, shortlist, fits[reading.frame], named)
    ]


def _shortlist(view: View, reading: Reading, fit: Fit) -> list[Relation]:
    def closeness(relation: Relation) -> float:
        cell = view.meanings.of_property[relation.property_id].row, int(relation.backwards)
        return float(fit.wording[cell] + 2 * fit.sense[cell])

    def runs_its_way(relation: Relation) -> bool:
        meaning = view.meanings.of_property[relation.property_id]
        return reads_backwards(reading.words, meaning) is not (not relation.backwards)

    closest = sorted(view.relations([reading.entity]), key=closeness, reverse=True)[:RELATIONS_PER_READING]
    return list(filter(runs_its_way, closest))


def _options_of(
    view: View, reading: Reading, shortlist: list[Relation], fit: Fit, named: list[Mention]
) -> Iterator[Option]:
    profile, neighbours = view.profiles[reading.entity], view.neighbours([reading.entity])
    asked = {root(word) for word in content(reading.words)}
    tied = {
        root(word.folded)
        for mention in named
        if not (reading.mention and mention.overlaps(reading.mention))
        and mention.capitalised | (mention.strength > 0.55)
        and any(match.entity_id in neighbours for match in mention.matches)
        for word in mention.words
    }
    background = profile.kinds | profile.described | tied
    shared = reading.features | {
        "its kind is said": bool(asked & profile.kinds),
        "its description is said": min(2.0, sum(rarity(word) for word in asked & profile.described)),
        "a neighbour is said": bool(tied),
    }
    best_wording, best_sense = float(fit.wording.max()), float(fit.sense.max())

    likeliest = view.meanings.all[int((fit.wording + 2 * fit.sense).max(axis=1).argmax())]
    left = _unexplained(reading, likeliest.vocabulary | background)
    lacking = {"lacking": 1.0, "lacking: best wording": best_wording, "lacking: best sense": 5 * (best_sense - 0.8)}
    lacking |= {"lacking: named": bool(reading.mention), "lacking: chinese": bool(HAN.search(reading.frame))}
    # "When was it released?" is not about the singer who was named in passing.
    unfit = profile.is_person and likeliest.topic and likeliest.topic.impersonal
    if reading.mention or not unfit or pronoun_kind(reading.pronoun) not in ("", "thing"):
        yield Option(reading, None, likeliest, left, shared | lacking | _leftovers(view, reading, left, "lacking"))

    forwards = {relation.property_id for relation in view.relations([reading.entity]) if not relation.backwards}
    for relation in shortlist:
        meaning, side = view.meanings.of_property[relation.property_id], int(relation.backwards)
        wording, sense = fit.wording[meaning.row], fit.sense[meaning.row]
        ends = [view.profiles[end] for end in relation.far_ends()[:SAMPLED_VALUES]]
        kinds = frozenset().union(*(end.kinds for end in ends))
        described = frozenset().union(*(end.described for end in ends))
        left = _unexplained(reading, meaning.vocabulary | background | kinds)
        features = {
            "wording": wording[side],
            "wording is the best": wording[side] >= best_wording - 0.02,
            "wording behind the best": best_wording - wording[side],
            "wording the other way": max(0, wording[1 - side] - wording[side]),
            "sense": 5 * (sense[side] - 0.8),
            "sense is the best": sense[side] >= best_sense - 0.005,
            "sense behind the best": 10 * (best_sense - sense[side]),
            "sense the other way": 10 * max(0, sense[1 - side] - sense[side]),
            "label is said": any(label <= asked for label in meaning.label_roots),
            "longest name said": min(3, max((len(name) for name in meaning.name_roots if name <= asked), default=0)),
            "share said by its label": max(
                (len(asked & n) / len(asked | {SLOT}) for n in meaning.label_roots), default=0
            ),
            "no word in common": bool(asked) and not asked & meaning.vocabulary,
            "outside the phrasebook": meaning.topic is None,
            "backwards": relation.backwards,
            "backwards, though it has its own": relation.backwards and relation.property_id in forwards,
            "backwards to many": relation.backwards and relation.total > 3,
            "word order agrees": reads_backwards(reading.words, meaning) is relation.backwards,
            "gives its kind": bool(meaning.topic and meaning.topic.key == "kind"),
            "another fits exactly": best_wording > 0.8 and wording[side] < best_wording - 0.12,
            "value's kind is said": bool(asked & kinds - profile.kinds),
            "value's description is said": bool(asked & described - profile.kinds),
        }
        features |= _answer_type(reading, relation, any(end.is_person for end in ends))
        yield Option(reading, relation, likeliest, left, shared | features | _leftovers(view, reading, left, "answer"))


def _unexplained(reading: Reading, explained: frozenset[str]) -> list[str]:
    return [word for word in content(reading.words) if root(word) not in explained]


def names_another(reading: Reading, left: list[str]) -> bool:
    """An unknown word stands where the entity's name would: "the capital of Narnia", "纳尼亚的首都"."""
    marked = spaced(["?" if word in left else word for word in reading.words])
    return bool(re.search(r"\bof (?:the )?\?|\? s\b|^那?(?:\? ?){2,}[的在是有]", marked))


def _leftovers(view: View, reading: Reading, left: list[str], prefix: str) -> Features:
    """Words that neither the entity nor the property accounts for: another name perhaps, or another question."""
    latin = [word for word in left if not HAN.match(word)]
    han = [word for word in left if HAN.match(word)]
    everyday = everyday_characters(reading.words) if han else set()
    odd = [character for character in han if character not in everyday]
    strange = [word for word in latin if root(word) not in view.meanings.vocabulary]
    words = [word for word in reading.words if word not in FUNCTION_WORDS or word == "s"]
    at = words.index(SLOT) if reading.mention and SLOT in words else None
    beside = [] if at is None else words[max(0, at - 1) : at + 2]
    return {
        f"{prefix}: words of other topics left": min(3, len(latin) - len(strange)),
        f"{prefix}: strange words left": min(2.5, sum(map(rarity, strange))),
        f"{prefix}: a rare word left": max(map(rarity, strange), default=0) > 0.8,
        f"{prefix}: strange words beside the name": sum(rarity(word) for word in beside if word in strange),
        f"{prefix}: everyday characters left": min(8, len(han) - len(odd)) / 3,
        f"{prefix}: odd characters left": min(8, len(odd)) / 3,
        f"{prefix}: words left and no X": SLOT not in words and bool(latin or names_another(reading, left)),
    }


def _answer_type(reading: Reading, relation: Relation, gives_person: bool) -> Features:
    kind, want = relation.facts[0].kind, wanted(reading.words)
    return {
        "who: a person": want == "person" and gives_person,
        "who: no person": want == "person" and not gives_person and kind is not Kind.TEXT,
        "a person, unasked": want != "person" and gives_person,
        "when: no date": want == "time" and kind in (Kind.ENTITY, Kind.QUANTITY),
        "a date, unasked": want != "time" and kind is Kind.DATE,
        "where: no place": want == "place" and (gives_person or kind in (Kind.DATE, Kind.QUANTITY)),
    }
