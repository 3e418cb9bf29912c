"""Entities by a figure: the cheapest, or all under 100. The model has no part in the verdict."""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from decimal import Decimal
from typing import NamedTuple

from engine.answer.language.grammar import content, root, spaced
from engine.answer.language.meaning import roots
from engine.answer.language.phrases import sentence_case
from engine.answer.language.units import UNITS
from engine.answer.plan.compare import measure
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Part, Plan
from kb.model import Relation

MAX_TIED = 3
MAX_REMEMBERED = 5
_AGE = ("birth-date", "founding", "release", "start-date")
# A superlative: whether it asks for the highest, and the topics that it means where no property is named.
_SUPERLATIVES = {
    r"cheapest|least expensive|最便宜": (False, ("price",)),
    r"most expensive|priciest|dearest|最贵": (True, ("price",)),
    r"heaviest|最重": (True, ("weight",)),
    r"lightest|最轻": (False, ("weight",)),
    r"oldest|earliest|最早|最老|最年长": (False, _AGE),
    r"youngest|newest|latest|最晚|最新|最年轻": (True, _AGE),
    r"longest|最长": (True, ("length", "running-time")),
    r"shortest|最短": (False, ("length", "running-time", "height")),
    r"largest|biggest|最大": (True, ("area", "size", "population")),
    r"smallest|最小": (False, ("area", "size", "population")),
    r"highest|tallest|最高": (True, ("height", "elevation")),
    r"most|greatest|最多": (True, ()),
    r"lowest|least|fewest|最低|最少": (False, ()),
}
_ENDS = {"date": ("earliest", "latest"), "count": ("fewest", "most")}

# How a bound is said, with # for its figure: its test, and the topics that it means where no property is named.
_BOUNDS = {
    r"(?:at most|up to|no more than|不超过|最多) ?#|# or (?:less|fewer)|#以[下内]": (operator.le, ()),
    r"(?:at least|no less than|no fewer than|不少于|不低于|至少) ?#|# or more|#以上": (operator.ge, ()),
    r"(?:less than|fewer than|lower than|under|below|[少低小]于|不到) ?#": (operator.lt, ()),
    r"(?:more than|greater than|higher than|over|above|[多高大]于|超过) ?#": (operator.gt, ()),
    r"cheaper than #": (operator.lt, ("price",)),
    r"more expensive than #": (operator.gt, ("price",)),
    r"shorter than #": (operator.lt, ("length", "running-time", "height")),
    r"longer than #": (operator.gt, ("length", "running-time")),
    r"taller than #": (operator.gt, ("height", "elevation")),
    r"lighter than #": (operator.lt, ("weight",)),
    r"heavier than #": (operator.gt, ("weight",)),
    r"smaller than #": (operator.lt, ("area", "size")),
    r"(?:larger|bigger) than #": (operator.gt, ("area", "size")),
    r"before #|#[之以]?前": (operator.lt, _AGE),
    r"after #|#[之以]?后": (operator.gt, _AGE),
    r"since #|#以来": (operator.ge, _AGE),
}
_SCALES = {"k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9, "万": 1e4, "亿": 1e8}
# Spellings of units that are converted into no other.
_ALIKE = ("€ eur euro 欧元", "$ usd dollar 美元", "£ gbp pound", "¥ cny yuan 元 块", "% percent", "年")
_UNIT = "|".join(map(re.escape, sorted([*UNITS, *" ".join(_ALIKE).split()], key=len, reverse=True)))
_FIGURE = (
    rf"([€$£¥]?)(-?(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?)(?![,.]?\d)(?: ?({'|'.join(_SCALES)})(?![a-z]))?"
    rf"(?: ?({_UNIT})s?(?![a-z\d]))?"
)


class Superlative(NamedTuple):
    said: str
    highest: bool
    topics: tuple[str, ...]
    rest: set[str]  # the roots of the other words


class Bound(NamedTuple):
    span: range  # of the question's characters
    holds: Callable[[float, float], bool]
    figure: float
    unit: str
    topics: tuple[str, ...]


def superlative_in(words: list[str]) -> Superlative | None:
    for pattern, (highest, topics) in _SUPERLATIVES.items():
        if said := re.search(rf"(?<![a-z])(?:{pattern})(?![a-z])", spaced(words)):
            return Superlative(said[0], highest, topics, {root(word) for word in content(words)} - roots([said[0]]))
    return None


def bound_in(question: str) -> Bound | None:
    for pattern, (holds, topics) in _BOUNDS.items():
        if said := re.search(rf"(?<![a-z\d,.])(?:lasts? )?(?:{pattern.replace('#', _FIGURE)})", question, re.I):
            sign, digits, scale, unit = re.findall(_FIGURE, said[0], re.I)[0]
            figure = float(digits.replace(",", "")) * _SCALES.get(scale.lower(), 1)
            return Bound(range(*said.span()), holds, figure, sign or unit, topics)
    return None


class Ranking:
    """`among` is whom the question is about, if it says. `explained` holds the roots that need no property."""

    def __init__(self, inquiry: Inquiry, among: Collection[int] | None, explained: frozenset[str]) -> None:
        self._view, self._stating = inquiry.view, inquiry.stating
        self._among = None if among is None else set(among)
        self._explained = explained

    def foremost(self, superlative: Superlative) -> Plan | None:
        stating = self._stating
        for prop in self._meant(superlative.rest, superlative.topics):
            if scaled := self._by_size(prop):
                scale, by_size = scaled
                winners = by_size[max(by_size) if superlative.highest else min(by_size)]
                if len(by_size) < 2:
                    return None
                if len(winners) > MAX_TIED:
                    return self._listing(winners)
                counts = superlative.said in _ENDS["count"] and stating.property_label(prop).endswith("s")
                end = _ENDS.get("count" if counts else scale, ("lowest", "highest"))[superlative.highest]
                is_implied = prop in self._view.meanings.with_topic(*superlative.topics)
                verdict = stating.phrases.extremes["implied" if is_implied else end].format(
                    superlative=superlative.said,
                    entities=stating.phrases.listed([stating.label(winner.entity_id) for winner in winners]),
                    property=stating.property_label(prop),
                )
                parts: list[Part] = [sentence_case(verdict), *map(stating.statement, winners)]
                return Plan("answered", parts, [winner.entity_id for winner in winners])
        return None

    def within(self, bound: Bound, said: set[str], counted: bool) -> Plan | None:
        """Where neither the question nor its comparing word names a property, the unit must single one out."""
        by_unit = self._view.catalogue.by_property if bound.unit and said <= self._explained else ()
        for candidates in (*([prop] for prop in self._meant(said, bound.topics)), by_unit):
            scaled = filter(None, map(self._by_size, candidates))
            fitting = [(figure, by_size) for scale, by_size in scaled if (figure := _on(scale, bound)) is not None]
            if len(fitting) == 1:
                figure, by_size = fitting[0]
                sizes = sorted(by_size, reverse=bound.holds in (operator.gt, operator.ge))
                meeting = [one for size in sizes if bound.holds(size[0], figure) for one in by_size[size]]
                if not meeting:
                    return Plan("declined", [self._stating.phrases.none_known])
                return self._listing(meeting, *[self._stating.phrases.count.format(count=len(meeting))] * counted)
        return None

    def _listing(self, relations: list[Relation], *lead: str) -> Plan:
        about = [relation.entity_id for relation in relations[:MAX_REMEMBERED]]
        return Plan("answered", [*lead, self._stating.with_values(relations)], about)

    def _meant(self, said: set[str], topics: tuple[str, ...]) -> Iterator[int]:
        """The properties that account for all that is said: those named first."""
        meanings = self._view.meanings
        named = [prop for prop, meaning in meanings.of_property.items() if meaning.is_said_in(said)]
        usual = [prop for topic in topics for prop in sorted(meanings.with_topic(topic))]
        for prop in dict.fromkeys(named + usual):
            if said <= self._explained | meanings.of_property[prop].vocabulary:
                yield prop

    def _by_size(self, prop: int) -> tuple[str, dict[tuple[float, ...], list[Relation]]] | None:
        """With their scale. Several scales, such as two currencies, can't be ranked together."""
        relations: dict[int, Relation] = {}
        for fact in self._view.catalogue.by_property.get(prop, ()):
            if self._among is None or fact.subject_id in self._among:
                relation = relations.setdefault(fact.subject_id, Relation(fact.subject_id, prop, False))
                relation.facts.append(fact)
                relation.total += 1
        scales, by_size = set(), defaultdict(list)
        for relation in relations.values():
            scale, size = measure(self._stating, relation)
            scales.add(scale)
            if not scale or len(scales) > 1:
                return None
            by_size[size or (1,)].append(relation)
        return (scales.pop(), by_size) if scales else None


def _on(scale: str, bound: Bound) -> float | None:
    """The bound's figure on this scale, if it can be put there."""
    if scale == "date" or bound.topics is _AGE:
        return bound.figure if scale == "date" and bound.topics is _AGE and bound.unit in ("", "年") else None
    if not bound.unit:
        return bound.figure
    said, stored = bound.unit.lower(), scale.removeprefix("in ").lower().removesuffix("s")
    if any({said, stored} <= {*spellings.split()} for spellings in _ALIKE):
        return bound.figure
    if said in UNITS and stored in UNITS and UNITS[said][0] == UNITS[stored][0]:
        return float(Decimal(str(bound.figure)) * UNITS[said][1] / UNITS[stored][1])
    return None
