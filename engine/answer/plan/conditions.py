"""Reads the conditions in a question that seeks entities: "vegan pizzas", "born in 1867"."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from engine.answer.catalogue import MAX_KIND_WORDS, MAX_VALUE_WORDS, Member
from engine.answer.language.grammar import NEGATIONS, SLOT, flag, root
from engine.answer.language.meaning import Meaning
from engine.answer.select.orientation import reads_backwards
from engine.answer.view import View
from kb.model import Fact
from kb.records import Kind

MIN_UNLABELLED_CHARS = 2
_DENYING = NEGATIONS | {"non"}


@dataclass(frozen=True)
class Condition:
    meaning: Meaning
    facts: dict[int, Fact]  # by the entity that meets it
    span: range  # of the question's words
    is_stated: bool  # its property is said too

    @property
    def is_link(self) -> bool:
        return next(iter(self.facts.values())).kind is Kind.ENTITY


def conditions(view: View, words: list[str]) -> list[Condition]:
    """The longest that do not overlap, in the question's order."""
    kept: list[Condition] = []
    found = [*_by_flag(view, words), *_by_value(view, words)]
    for condition in sorted(found, key=lambda c: (-len(c.span), not c.is_stated, -len(c.facts))):
        if not any(set(condition.span) & set(other.span) for other in kept):
            kept.append(condition)
    # In "the country with the capital Lima", "capital" names a property, though it is also what Lima is.
    return sorted(
        (c for c in kept if not any(_labels(words, c, other) for other in kept if other is not c)),
        key=lambda condition: condition.span.start,
    )


@dataclass(frozen=True)
class Group:
    members: dict[int, Member]
    span: range


def group_in(view: View, words: list[str], taken: Collection[int]) -> Group | None:
    """The first words, outside those taken, that say what a table's rows are."""
    for start in range(len(words)):
        for end in range(min(len(words), start + MAX_KIND_WORDS), start, -1):
            span = range(start, end)
            if not any(at in taken for at in span) and (members := view.catalogue.of_kind(words[start:end])):
                return Group(members, span)
    return None


def _labels(words: list[str], condition: Condition, other: Condition) -> bool:
    said = {root(words[index]) for index in condition.span}
    return not condition.is_stated and any(said <= label for label in other.meaning.label_roots)


def _by_value(view: View, words: list[str]) -> Iterator[Condition]:
    for start in range(len(words)):
        for end in range(start + 1, min(len(words), start + MAX_VALUE_WORDS) + 1):
            by_property: defaultdict[int, dict[int, Fact]] = defaultdict(dict)
            for fact in view.catalogue.with_value(words[start:end]):
                by_property[fact.property_id].setdefault(fact.subject_id, fact)
            for prop, facts in by_property.items():
                meaning, value = view.meanings.of_property[prop], "".join(words[start:end])
                others = {root(word) for word in words[:start] + words[end:]}
                condition = Condition(meaning, facts, range(start, end), meaning.is_said_in(others))
                if condition.is_link and reads_backwards([*words[:start], SLOT, *words[end:]], meaning) is False:
                    continue  # "Who influenced Hume?" seeks no one whom Hume influenced
                if condition.is_stated or _goes_without_saying(condition, value, len(by_property)):
                    yield condition


def _goes_without_saying(condition: Condition, value: str, properties: int) -> bool:
    """ "Writers" and "Fe" need no property. "Poland" could be a neighbour or a birthplace, and "8" anything."""
    if condition.is_link:
        return properties == 1 or bool(condition.meaning.topic and condition.meaning.topic.predicate)
    is_figure = value.isdigit() and len(value) < 7
    return len(value) >= MIN_UNLABELLED_CHARS and not is_figure and flag(value) is None


def _by_flag(view: View, words: list[str]) -> Iterator[Condition]:
    """A column of yes and no is asked for by its heading."""
    said = [root(word) for word in words]
    for prop, facts in view.catalogue.by_property.items():
        meaning = view.meanings.of_property[prop]
        label = next((label for label in meaning.label_roots if label <= {*said}), None)
        if label and flag(facts[0].text or "") is not None:
            places = [said.index(word) for word in label]
            negation = [at for at in range(max(0, min(places) - 2), min(places)) if words[at] in _DENYING]
            if meeting := {fact.subject_id: fact for fact in facts if flag(fact.text or "") is (not negation)}:
                yield Condition(meaning, meeting, range(min(negation + places), max(places) + 1), True)
