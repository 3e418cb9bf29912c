"""Wrong choices: of the answer's own kind, and never true."""

import math
from collections.abc import Iterator
from datetime import UTC, datetime
from random import Random

from engine.answer.language.grammar import rarity
from engine.answer.plan.stating import date_parts, spoken_date
from engine.quiz.brief import bare
from engine.quiz.grading import is_right
from engine.quiz.messages import QuizQuestion, Truth
from engine.quiz.picking import Candidate, Picker
from engine.quiz.truths import Seen, can_be_given, truth_of
from kb import browsing
from kb.text import HAN, folded_words, name_key

WRONG_CHOICES = 3
SAMPLED_FACTS = 80
KIN = 12  # of each concept
MAX_CONSIDERED = 40
_CONTAINING = ("within", "country", "continent", "whole", "kind", "location", "terrain", "predecessor", "successor")


def wrong_choices(picker: Picker, candidate: Candidate, question: QuizQuestion, random: Random) -> list[Truth]:
    answer = candidate.truths[0]
    if answer.form == "date":
        offered = _years(answer, picker, random)
    else:
        rivals = _sampled(picker, candidate)
        offered = _entities(picker, candidate, rivals, random) if answer.entity else _texts(answer, rivals, random)
    true = [name_key(name) for truth in (*candidate.truths, *candidate.also_true) for name in truth.names]
    found: dict[str, Truth] = {}
    for truth in offered:
        key = name_key(truth.names[0])
        overlaps = answer.form == "name" and any(len(name) > 1 and (name in key or key in name) for name in true)
        if not overlaps and not is_right(picker.view.knowledge, question, truth.names[0]):
            found.setdefault(key, truth)
        if len(found) == WRONG_CHOICES:
            break
    return list(found.values())


def _years(answer: Truth, picker: Picker, random: Random) -> Iterator[Truth]:
    """Evenly spaced, with the true one at any place among them, so that its place tells nothing."""
    year, today = date_parts(answer.names[0])[0], datetime.now(UTC).year
    step = random.randint(2, 4) * (1 if year > 1950 else 2 if year > 1500 else 10)
    first = -random.randint(0, WRONG_CHOICES)
    for offset in (*range(first, first + WRONG_CHOICES + 1), *range(first - 1, first - 8, -1)):
        if 0 != (other := year + offset * step) <= max(today - 1, year):
            yield Truth(form="date", names=(spoken_date(str(other), picker.language),))


def _sampled(picker: Picker, candidate: Candidate) -> list[Truth]:
    """What the same property is of others."""
    relation, view = candidate.relation, picker.view
    facts = browsing.facts_with(view.knowledge, relation.property_id, relation.entity_id, SAMPLED_FACTS)
    by_end = {(fact.subject_id if relation.backwards else fact.value_id) or fact.text: fact for fact in facts}
    view.knowledge.entities([end for end in by_end if isinstance(end, int)])
    return [truth_of(view, fact, relation.backwards, picker.language) for fact in by_end.values()]


def _texts(answer: Truth, rivals: list[Truth], random: Random) -> Iterator[Truth]:
    def unlikeness(truth: Truth) -> float:
        own, other = answer.names[0], truth.names[0]
        return (own[-1] != other[-1]) * 0.3 + abs(math.log(len(own) / len(other))) + random.random()

    alike = (truth for truth in rivals if truth.form == answer.form and _is_written_alike(truth, answer))
    return iter(sorted(alike, key=unlikeness))


def _entities(picker: Picker, candidate: Candidate, sampled: list[Truth], random: Random) -> Iterator[Truth]:
    view, referents, answer = picker.view, picker.referents, candidate.truths[0]
    assert answer.entity is not None
    concepts, category = referents.concepts(answer.entity), referents[answer.entity].category
    fame = math.log1p(view.knowledge.entity(answer.entity).weight)
    of_property = {truth.entity: truth for truth in sampled if truth.entity is not None}
    kin = {
        fact.subject_id: truth_of(view, fact, True, picker.language)
        for relation in view.knowledge.relations(concepts, KIN)
        if relation.backwards and relation.property_id in referents.kind_properties
        for fact in relation.facts
    }
    rivals = {entity: truth for entity, truth in (kin | of_property).items() if _is_written_alike(truth, answer)}
    referents.load(rivals)

    def unlikeness(entity: int) -> float:
        theirs = referents.concepts(entity)
        overlap = len(concepts & theirs) / len(concepts | theirs) if concepts else 0
        gap = abs(math.log1p(view.knowledge.entity(entity).weight) - fame) / 4
        other = (entity not in of_property) + (referents[entity].category != category)
        return 2 * (other - overlap) + gap + random.random()

    def is_akin(entity: int) -> bool:
        return bool(concepts & referents.concepts(entity)) and referents.nouns(entity)[:1] == nouns

    def fills_its_role(entity: int) -> bool:
        same_noun = referents.nouns(entity)[:1] == nouns or not is_plain
        return entity in of_property and same_noun and view.profiles[entity].is_person == is_person

    nouns, is_person, offered = referents.nouns(answer.entity)[:1], view.profiles[answer.entity].is_person, 0
    # A church is an organization, but as someone's religion its rivals are other religions.
    is_plain = is_person or bool(nouns and nouns != ["organization"])
    for fits in (is_akin, fills_its_role) if is_plain else (fills_its_role, is_akin):
        likely = sorted(filter(fits, rivals), key=unlikeness)[:MAX_CONSIDERED] if offered < WRONG_CHOICES else []
        doubtful = _maybe_true(picker, candidate, likely) if likely else set()
        safe = [rivals[entity] for entity in likely if entity not in doubtful]
        offered += len(safe)
        yield from safe
    if not concepts:
        yield from _texts(answer, [truth for truth in sampled if truth.entity is None], random)


def _maybe_true(picker: Picker, candidate: Candidate, rivals: list[int]) -> set[int]:
    """A graph is never complete, so whatever is tied to the subject, or holds or lies in a true answer, is left out."""
    knowledge, subject = picker.view.knowledge, candidate.relation.entity_id
    containing = picker.view.meanings.with_topic(*_CONTAINING) | picker.referents.kind_properties
    true = {truth.entity for truth in (*candidate.truths, *candidate.also_true) if truth.entity is not None}
    above = {subject, *true}
    found = above | {fact.value_id for fact in knowledge.facts([subject]) if fact.value_id}
    for _ in range(2):
        above = {fact.value_id for fact in knowledge.facts(above, containing) if fact.value_id}
        found |= above
    if candidate.relation.property_id in picker.view.meanings.with_topic("country", "within"):
        containing |= picker.view.meanings.with_topic("neighbours")  # a river or a range goes on across the border
    for fact in knowledge.facts(rivals):
        if fact.value_id == subject or (fact.value_id in true and fact.property_id in containing):
            found.add(fact.subject_id)
    about = [*knowledge.entity(subject).descriptions.values(), *(p.text for p in knowledge.passages([subject]))]
    said = Seen(picker.stating.label(subject), *about)
    telling = {word for entity in true for word in folded_words(picker.stating.label(entity)) if rarity(word) > 0.6}
    for entity in rivals:
        label = picker.stating.label(entity)
        if said.gives_away(Truth(form="name", names=(label,))) or telling.intersection(folded_words(label)):
            found.add(entity)
    return found


def _is_written_alike(truth: Truth, answer: Truth) -> bool:
    """Or the script, a capital letter or a bracket would point to the true one."""
    own, other = answer.names[0], truth.names[0]
    same_script = bool(HAN.search(own)) == bool(HAN.search(other))
    same_brackets = (bare(own) == own) == (bare(other) == other) and ("《" in own) == ("《" in other)
    return can_be_given(truth) and same_script and own[0].islower() == other[0].islower() and same_brackets
