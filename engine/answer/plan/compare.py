"""Compares two entities' dates or numbers. The model has no part in the verdict."""

import re
from dataclasses import dataclass

from engine.answer.language.grammar import PRONOUN, SLOT, content
from engine.answer.language.meaning import slotted_words
from engine.answer.language.phrases import sentence_case
from engine.answer.link.mentions import Mention
from engine.answer.link.readings import find_mentions
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Part, Plan
from engine.answer.plan.stating import Stating, date_parts
from engine.answer.select.verdict import Verdict
from kb.model import Relation
from kb.records import Kind

# A comparing word: whether it asks for the higher value, and what to ask of each where the question names no property.
_AGE = ("when was X born", "when was X founded", "when was X released")
_SIZE = ("what is the area of X", "what is the size of X", "what is the population of X")
_COMPARING = {
    r"\b(?:older|oldest|elder)\b|年[龄纪]更?大|年长|更老": (False, _AGE),
    r"\b(?:younger|youngest|newer)\b|年[龄纪]更?小|年轻": (True, _AGE),
    r"\b(?:first|earlier|before)\b|更?早|先": (False, _AGE),
    r"\b(?:last|later|after)\b|更?晚": (True, _AGE),
    r"\bheavier\b|更?重": (True, ("how heavy is X",)),
    r"\blighter\b|更?轻": (False, ("how heavy is X",)),
    r"\btaller\b": (True, ("how tall is X",)),
    r"\blonger\b|更长": (True, ("how long is X",)),
    r"\bcheaper\b|便宜": (False, ("how much is X",)),
    r"\b(?:bigger|larger)\b|更?大": (True, _SIZE),
    r"\bsmaller\b|更?小": (False, _SIZE),
    r"\b(?:higher|greater|more)\b|更?[高多]": (True, ()),
    r"\b(?:lower|less|fewer)\b|更?[低少]": (False, ()),
}
_VERDICTS = {"date": ("earlier", "later"), "count": ("fewer", "more")}
_OF_THE_LAST_TWO = re.compile(
    r"(?:and )?(?:which|who)(?: one| of them| of the two)? (?:(?:is|was) (?:\w+er|born first)|\w+ first)\W*"
    r"|那?(?:[他她它][们們俩]两?个?)?(?:谁|哪个)(?:更.{1,2}|先.{1,2}|年[龄纪]更?[大小])[呢啊呀]?\W*",
    re.I,
)
_BETWEEN = re.compile(r"\b(?:or|than|vs|before|after)\b|还是|[和与跟比]", re.I)


@dataclass(frozen=True)
class Comparison:
    names: tuple[str, str]
    wants_higher: bool
    frames: tuple[str, ...]  # questions to put about each, the likeliest first


def compare(inquiry: Inquiry, question: str, verdict: Verdict) -> Plan | None:
    named = verdict.selection.named
    meant = next((option.reading for _, option in verdict.selection.ranked if option.reading.pronoun), None)
    if _OF_THE_LAST_TWO.fullmatch(question) and not (verdict.option and verdict.option.reading.mention):
        if len(latest := [*map(inquiry.stating.label, inquiry.latest_topics()[:2])]) < 2:
            return Plan("declined", [inquiry.phrases.cannot_compare])
        question = f"{PRONOUN.sub('', question)} {latest[1]} or {latest[0]}"
        named = find_mentions(inquiry.view, question)
    elif meant and named and re.search(r"(?i)\bthan\b|比(?![较如赛])", question):
        question = meant.asked_of(inquiry.stating.label(meant.entity))
        named = find_mentions(inquiry.view, question)
    if not (asked := _comparison(question, named)):
        return None
    plan = _compared(inquiry, asked)
    # "Who came before X?" has a comparing word, and is none the less a question about X.
    return plan if plan or verdict.relation else Plan("declined", [inquiry.phrases.cannot_compare])


def _comparison(question: str, named: list[Mention]) -> Comparison | None:
    """`named` has the likeliest names first."""
    for joint in _BETWEEN.finditer(question):
        first = next((name for name in named if name.end <= joint.start()), None)
        second = next((name for name in named if name.start >= joint.end()), None)
        if not (first and second) or any(name.start <= joint.start() < name.end for name in named[:2]):
            continue
        rest = f"{question[: first.start]} X {question[first.end : second.start]} {question[second.end :]}"
        for pattern, (higher, usual) in _COMPARING.items():
            if re.search(pattern, rest, re.I):
                asked = re.sub(rf"{pattern}|{_BETWEEN.pattern}|\b(?:who|which)\b|谁|哪个", " ", rest, flags=re.I)
                own = [f"when {asked}" if usual is _AGE else asked] if content(slotted_words(asked)) else []
                names = question[first.start : first.end], question[second.start : second.end]
                return Comparison(names, higher, (*own, *usual))
    return None


def _look_up(inquiry: Inquiry, question: str) -> Relation | None:
    found = inquiry.decide(question)
    return found.relation if found.option and found.option.reading.mention else None


def _compared(inquiry: Inquiry, asked: Comparison) -> Plan | None:
    stating = inquiry.stating
    for frame in asked.frames:
        left, right = (_look_up(inquiry, frame.replace(SLOT, name)) for name in asked.names)
        if not (left and right) or stating.property_label(left.property_id) != stating.property_label(
            right.property_id
        ):
            continue
        (scale, first), (other_scale, second) = measure(stating, left), measure(stating, right)
        if not (first and second) or scale != other_scale:
            continue
        shared = min(len(first), len(second))  # a year and a day within it are not known to differ
        first, second = first[:shared], second[:shared]
        verdict = "same" if first == second else _VERDICTS.get(scale, ("smaller", "greater"))[asked.wants_higher]
        winner, loser = (left, right) if (first > second) == asked.wants_higher else (right, left)
        said = stating.phrases.comparisons[verdict].format(
            entity=stating.label(winner.entity_id), property=stating.property_label(winner.property_id)
        )
        parts: list[Part] = [sentence_case(said), stating.statement(winner), stating.statement(loser)]
        return Plan("answered", parts, [winner.entity_id, loser.entity_id])
    return None


def measure(stating: Stating, relation: Relation) -> tuple[str, tuple[float, ...]]:
    """Its scale, and its value on that. Entities are counted."""
    facts = stating.distinct(relation)
    kind, text = facts[0].kind, facts[0].text or ""
    if kind is Kind.ENTITY:
        return "count", (stating.count(relation),) if relation.total > 1 else ()
    if len(facts) == 1 and kind is Kind.DATE:
        return "date", date_parts(text)
    if len(facts) == 1 and (number := re.fullmatch(r"([+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)\s*([^\d万亿]*)", text)):
        return f"in {facts[0].qualifier if kind is Kind.QUANTITY else number[2]}", (float(number[1]),)
    return "", ()
