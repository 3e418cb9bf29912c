"""A question that seeks entities by their values: "who works in Finance?", "what is the cheapest pizza?"."""

import re
from collections.abc import Collection

from engine.answer.language import forms
from engine.answer.language.grammar import NEGATIONS, PRONOUN, content, root, wanted
from engine.answer.language.meaning import roots
from engine.answer.plan.conditions import Condition, conditions, group_in
from engine.answer.plan.direct import answer_directly, wants_overview
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Plan
from engine.answer.plan.ranking import MAX_REMEMBERED, Ranking, bound_in, superlative_in
from engine.answer.select.verdict import Verdict
from kb.text import Word, folded_words, sentences, words

MAX_WORDS = 30
MAX_DESCRIBED = 100
# They ask for a list, or stand for whatever is in it.
_IDLE = roots(
    [
        "list show find all few example many number people person employee staff member item product thing option",
        "anything something anyone",
        "work use contain exist offer sell available menu famous got take run 列出 举例 人员 员工 产品 使用 含 著名",
    ]
)


def seek(inquiry: Inquiry, question: str, verdict: Verdict) -> Plan | None:
    """Every word must be accounted for, or a condition might be dropped and the list be wrong."""
    bound = bound_in(question)
    found = [word for word in words(question) if not (bound and word.start in bound.span)]
    if len(found) > MAX_WORDS or PRONOUN.search(question):
        return None
    said = [word.folded for word in found]
    met = conditions(inquiry.view, said)
    if not bound and _is_settled(question, verdict, met):
        return None
    taken = {at for condition in met for at in condition.span}
    group = group_in(inquiry.view, said, taken)
    rest = [word for at, word in enumerate(said) if at not in taken and not (group and at in group.span)]
    sets: list[Collection[int]] = [*(condition.facts for condition in met), *([group.members] if group else [])]
    holders = [entity for entity in sets[0] if all(entity in one for one in sets)] if sets else []
    if not forms.seeks(question):
        return None if bound else _of_the_one(inquiry, question, found, met, holders)
    explained = _IDLE.union(*(condition.meaning.vocabulary for condition in met))
    left = {root(word) for word in content(rest)}
    ranking = Ranking(inquiry, holders if sets else None, explained)
    if bound:
        return ranking.within(bound, left, forms.asks_to_count(question))
    if superlative := superlative_in(rest):
        return ranking.foremost(superlative)
    left = {word for word in left - explained if f"{word}est" not in explained}  # "near", of "nearest trail"
    if not holders or not (group or _fit(inquiry, question, said, met, holders)):
        return None
    if left and not _describes_all(inquiry, left, holders):
        return _of_the_one(inquiry, question, found, met, holders)
    count = [inquiry.phrases.count.format(count=len(holders))] if forms.asks_to_count(question) else []
    if not met:
        whole = group and not left and forms.asks_for_several(question) and inquiry.stating.members(group.members)
        return Plan("answered", [*count, whole], holders[:MAX_REMEMBERED]) if whole else None
    told = max(reversed(met), key=lambda condition: condition.is_stated)
    statement = inquiry.stating.shared(holders, [c.facts for c in (told, *met)], _as_said(question, found, told))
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
