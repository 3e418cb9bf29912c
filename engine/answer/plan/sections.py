"""Finds the paragraph of a note that a question is about, by its heading or its meaning."""

from engine.answer.catalogue import Section
from engine.answer.language.grammar import content, rarity, root, wanted
from engine.answer.language.meaning import roots
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Part, Plan
from engine.answer.plan.passages import MAX_SENTENCE_CHARS
from engine.dialogue import Choice
from kb.text import HAN, folded_words, sentences

# Cosines. A paragraph that is merely on the subject reaches the second, so it is offered and not given.
ANSWER_ABOVE = 0.82
OFFER_ABOVE = 0.74
MAX_PARAGRAPHS = 2
_ABOUT_A_HEADING = roots(["policy rule allowed information info details work time hours 规定 政策 规则 时间 信息"])


def by_heading(inquiry: Inquiry, question: str) -> Plan | None:
    """ "What is the cancellation policy?" asks for all that stands under "Cancellation"."""
    said = {root(word) for word in content(folded_words(question))}
    found = [s for s in inquiry.view.catalogue.sections if s.roots and s.roots <= said <= s.roots | _ABOUT_A_HEADING]
    if len({section.passage.entity_id for section in found}) != 1 or wanted(folded_words(question)) == "person":
        return None
    return _quoting(inquiry, found[:MAX_PARAGRAPHS])


def by_meaning(inquiry: Inquiry, question: str, entity: int | None = None) -> Plan | None:
    closest = inquiry.view.catalogue.closest_section(question, entity)
    if not closest:
        return None
    closeness, section = closest
    words = folded_words(question)
    said, held = {root(word) for word in content(words)}, roots([section.passage.text])
    rarest = max((word for word in content(words) if not HAN.match(word)), key=rarity, default="")
    if closeness < OFFER_ABOVE and (entity is not None or root(rarest) not in held):
        return None
    shared = said & held - section.roots
    if closeness >= ANSWER_ABOVE and shared and wanted(words) != "amount":
        return _quoting(inquiry, [section])
    text = inquiry.phrases.nearest_note.format(heading=section.heading)
    return Plan("clarify", [text], choices=[Choice(label=section.heading, message=section.heading)])


def _quoting(inquiry: Inquiry, sections: list[Section]) -> Plan:
    parts: list[Part] = []
    for passage in (section.passage for section in sections):
        kept = sentences(passage.text)
        while len(kept) > 1 and sum(map(len, kept)) > MAX_SENTENCE_CHARS:
            kept.pop()
        parts.append(inquiry.stating.quote(passage._replace(text=inquiry.phrases.space.join(kept))))
    return Plan("answered", parts, [sections[0].passage.entity_id])
