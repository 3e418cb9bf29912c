""" "Compare X and Y": what is known of both, property by property."""

import re

from engine.answer.link.mentions import apart
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Listing, Plan
from engine.answer.select.verdict import Verdict
from kb.model import Relation
from kb.records import INSTANCE_OF

MAX_PROPERTIES = 6
MAX_VALUES = 2  # of one entity's property; longer lists don't read side by side
_CONTRASTING = re.compile(
    r"(?:(?:please |can you )?compare|(?:what(?:['’]s| is| are) the )?differences? between) (?:the )?"
    r"\0 (?:and|with|to|vs\.?) (?:the )?\0|\0 (?:vs\.?|versus) \0"
    r"|请?(?:比较|对比)(?:一下)?\0[和与跟]\0|\0[和与跟]\0有什么(?:区别|不同)",
    re.I,
)


def contrast(inquiry: Inquiry, question: str, verdict: Verdict) -> Plan | None:
    names = apart(verdict.selection.named)
    for first, second in ((a, b) for a in names for b in names if a.end < b.start):
        frame = f"{question[: first.start]}\0{question[first.end : second.start]}\0{question[second.end :]}"
        if _CONTRASTING.fullmatch(frame.rstrip("?？.。 ")):
            entities = [max(name.matches, key=lambda match: match.weight).entity_id for name in (first, second)]
            left, right = (_short_relations(inquiry, entity) for entity in entities)
            topics = inquiry.view.meanings.of_property
            shared = sorted((prop for prop in left if prop in right), key=lambda prop: not topics[prop].topic)
            rows = [inquiry.stating.with_values([left[prop], right[prop]]) for prop in shared[:MAX_PROPERTIES]]
            if not rows:
                return Plan("declined", [inquiry.phrases.cannot_compare])
            cited = tuple(fact for row in rows for fact in row.evidence)
            return Plan("answered", [Listing("\n".join(row.text for row in rows), cited)], entities)
    return None


def _short_relations(inquiry: Inquiry, entity: int) -> dict[int, Relation]:
    own = {relation.property_id: relation for relation in inquiry.view.relations([entity]) if not relation.backwards}
    return {
        prop: one for prop, one in own.items() if prop not in INSTANCE_OF and inquiry.stating.count(one) <= MAX_VALUES
    }
