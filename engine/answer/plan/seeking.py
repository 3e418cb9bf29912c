"""A question that seeks entities by their values: "who works in Finance?", "what is the cheapest pizza?"."""

import re
from collections import defaultdict
from collections.abc import Collection

from engine.answer.language import forms
from engine.answer.language.grammar import NEGATIONS, PRONOUN, content, root, spaced, wanted
from engine.answer.language.meaning import roots
from engine.answer.language.phrases import sentence_case
from engine.answer.plan.compare import measure
from engine.answer.plan.conditions import Condition, conditions
from engine.answer.plan.direct import answer_directly, wants_overview
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Part, Plan
from engine.answer.select.verdict import Verdict
from kb.model import Relation
from kb.text import Word, folded_words, sentences, words

MAX_TIED = 3
MAX_REMEMBERED = 5
MAX_WORDS = 30
MAX_DESCRIBED = 100
# They ask for a list, or stand for whatever is in it.
_IDLE = roots(
    [
        "list show find all few example many number people person employee staff member item product thing option",
        "work use contain exist offer sell available menu famous got 列出 举例 人员 员工 产品 使用 含 著名",
    ]
)
# A superlative: whether it asks for the highest, and the topics that it means where no property is named.
_SUPERLATIVES = {
    r"cheapest|least expensive|最便宜": (False, ("price",)),
    r"most expensive|priciest|dearest|最贵": (True, ("price",)),
    r"heaviest|最重": (True, ("weight",)),
    r"lightest|最轻": (False, ("weight",)),
    r"oldest|earliest|最早|最老|最年长": (False, ("birth-date", "founding", "release", "start-date")),
    r"youngest|newest|latest|最晚|最新|最年轻": (True, ("birth-date", "founding", "release", "start-date")),
    r"longest|最长": (True, ("length", "running-time")),
    r"shortest|最短": (False, ("length", "running-time", "height")),
    r"largest|biggest|最大": (True, ("area", "population")),
    r"smallest|最小": (False, ("area", "population")),
    r"highest|tallest|最高": (True, ("height", "elevation")),
    r"most|greatest|最多": (True, ()),
    r"lowest|least|fewest|最低|最少": (False, ()),
}
_ENDS = {"date": ("earliest", "latest"), "count": ("fewest", "most")}


def seek(inquiry: Inquiry, question: str, verdict: Verdict) -> Plan | None:
    """Every word must be accounted for, or a condition might be dropped and the list be wrong."""
    found = words(question)
    if len(found) > MAX_WORDS or PRONOUN.search(question):
        return None
    said = [word.folded for word in found]
    met = conditions(inquiry.view, said)
    rest = [word for at, word in enumerate(said) if not any(at in condition.span for condition in met)]
    holders = [entity for entity in met[0].facts if all(entity in c.facts for c in met)] if met else []
    if _is_settled(question, verdict, met):
        return None
    if not forms.seeks(question):
        return _of_the_one(inquiry, question, found, met, holders)
    explained = _IDLE.union(*(condition.meaning.vocabulary for condition in met))
    for pattern, (highest, topics) in _SUPERLATIVES.items():
        if superlative := re.search(rf"(?<![a-z])(?:{pattern})(?![a-z])", spaced(rest)):
            left = {root(word) for word in content(rest)} - roots([superlative[0]])
            return _foremost(inquiry, holders if met else None, left, explained, highest, topics)
    if not holders or not _fit(inquiry, question, said, met, holders):
        return None
    if (left := {root(word) for word in content(rest)} - explained) and not _describes_all(inquiry, left, holders):
        return _of_the_one(inquiry, question, found, met, holders)
    told = max(reversed(met), key=lambda condition: condition.is_stated)
    statement = inquiry.stating.shared(holders, [c.facts for c in (told, *met)], _as_said(question, found, told))
    count = [inquiry.phrases.count.format(count=len(holders))] if forms.asks_to_count(question) else []
    return Plan("answered", [*count, statement], holders[:MAX_REMEMBERED])


def _is_settled(question: str, verdict: Verdict, met: list[Condition]) -> bool:
    """The selector has accounted for the whole question, and the conditions narrow it no further."""
    option, several = verdict.option, forms.asks_for_several(question)
    if not option or option.unexplained:
        return False
    if not option.relation:
        return wants_overview(option) and not several
    if option.reading.mention:
        return not (option.relation.backwards and len(met) > 1)
    return not several or (len(met) == 1 and met[0].is_link)


def _fit(inquiry: Inquiry, question: str, said: list[str], met: list[Condition], holders: list[int]) -> bool:
    """ "Who?" is not met by a city, nor "what's the currency?" by a list of currencies."""
    profile = inquiry.view.profiles[holders[0]]
    if wanted(said) == "person" and profile.kinds and not profile.is_person:
        return False
    return len(met) > 1 or met[0].is_stated or not met[0].is_link or forms.asks_for_several(question)


def _describes_all(inquiry: Inquiry, said: set[str], holders: list[int]) -> bool:
    """A table may say only in each row's abstract that it is about "a chemical element"."""
    openings: dict[int, str] = {}
    for passage in inquiry.view.knowledge.passages(holders[:MAX_DESCRIBED]):
        openings.setdefault(passage.entity_id, "".join(sentences(passage.text)[:1]))
    return len(openings) == len(holders) and all(
        said <= roots([text]) and not NEGATIONS.intersection(folded_words(text)) for text in openings.values()
    )


def _as_said(question: str, found: list[Word], condition: Condition) -> str:
    return question[found[condition.span[0]].start : found[condition.span[-1]].end]


def _of_the_one(
    inquiry: Inquiry, question: str, found: list[Word], met: list[Condition], holders: list[int]
) -> Plan | None:
    """ "What is the CFO's phone number?" is about whoever that is."""
    if len(met) != 1 or len(holders) != 1 or met[0].is_link:
        return None
    value = _as_said(question, found, met[0])
    asked = re.sub(rf"(?i:\b(?:the|our) ){re.escape(value)}|^{re.escape(value)}(?=的)", "\0", question, count=1)
    named = asked.replace("\0", inquiry.stating.label(holders[0]))
    verdict = inquiry.decide(named, holders[0])
    if asked == question or not (verdict.option and verdict.relation) or verdict.option.unexplained:
        return None
    plan = answer_directly(inquiry, named, verdict)
    plan.parts.insert(0, inquiry.stating.shared(holders, [met[0].facts], value))
    plan.question = named
    return plan if plan.outcome == "answered" else None


def _foremost(
    inquiry: Inquiry,
    among: Collection[int] | None,
    said: set[str],
    explained: frozenset[str],
    highest: bool,
    topics: tuple[str, ...],
) -> Plan | None:
    meanings, stating = inquiry.view.meanings, inquiry.stating
    named = [prop for prop, m in meanings.of_property.items() if any(name <= said for name in m.name_roots)]
    usual = [prop for topic in topics for prop in sorted(meanings.with_topic(topic))]
    for prop in dict.fromkeys(named + usual):
        ranked = _ranked(inquiry, prop, among)
        if said <= explained | meanings.of_property[prop].vocabulary and len(ranked) == 1:
            ((scale, by_size),) = ranked.items()
            winners = by_size[max(by_size) if highest else min(by_size)]
            if len(winners) > MAX_TIED or len(by_size) < 2:
                return None
            verdict = stating.phrases.extremes[_ENDS.get(scale, ("lowest", "highest"))[highest]].format(
                entities=stating.phrases.listed([stating.label(winner.entity_id) for winner in winners]),
                property=stating.property_label(prop),
            )
            parts: list[Part] = [sentence_case(verdict), *map(stating.statement, winners)]
            return Plan("answered", parts, [winner.entity_id for winner in winners])
    return None


def _ranked(
    inquiry: Inquiry, prop: int, among: Collection[int] | None
) -> dict[str, dict[tuple[float, ...], list[Relation]]]:
    """By scale, and then by size. Several scales, such as two currencies, can't be ranked together."""
    relations: dict[int, Relation] = {}
    wanted_ones = None if among is None else set(among)
    for fact in inquiry.view.catalogue.by_property.get(prop, ()):
        if wanted_ones is None or fact.subject_id in wanted_ones:
            relation = relations.setdefault(fact.subject_id, Relation(fact.subject_id, prop, False))
            relation.facts.append(fact)
            relation.total += 1
    ranked: defaultdict[str, defaultdict[tuple[float, ...], list[Relation]]] = defaultdict(lambda: defaultdict(list))
    for relation in relations.values():
        scale, size = measure(inquiry.stating, relation)
        ranked[scale][size or (1,)].append(relation)
    return {scale: by_size for scale, by_size in ranked.items() if "" not in ranked}
