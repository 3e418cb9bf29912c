"""A question whose entity is not named: a passage holds the answer, or the entity goes without saying."""

from engine.answer.language.grammar import SLOT, content, root
from engine.answer.link.readings import Reading
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Part, Plan
from engine.answer.plan.passages import best_sentence, sentences_of
from kb.model import Passage, Relation
from kb.text import folded_words, name_key, terms

MAX_HOLDERS = 3
SEARCHED_ENTITIES = 5
MIN_WORDING = 0.4


def by_search(inquiry: Inquiry, question: str, named: Reading | None = None) -> Plan | None:
    """A sentence of any abstract. Where the question does name an entity, the sentence must too."""
    view, language = inquiry.view, inquiry.phrases.language
    words = named.words if named else folded_words(question)
    name = "".join(word.folded for word in named.mention.words) if named and named.mention else ""
    if len(content(words)) < (1 if named else 2):
        return None
    searched = view.knowledge.search(terms(question), SEARCHED_ENTITIES)
    found = [sentence for sentence in sentences_of(view, searched, language) if name in name_key(sentence.text)]
    if not (sentence := best_sentence(view, found, words)):
        return None
    if not named and inquiry.dialogue and _could_follow_up(inquiry, words, sentence, found):
        sentence = best_sentence(view, sentences_of(view, inquiry.latest_topics()[:1], language), words)
    return Plan("answered", [inquiry.stating.quote(sentence)], [sentence.entity_id]) if sentence else None


def _could_follow_up(inquiry: Inquiry, words: list[str], best: Passage, found: list[Passage]) -> bool:
    """It names a property, or another entity's sentence fits it too. Then it could be put about anything."""
    if any(map(str.isdigit, words)):  # "which element has the number 26?" looks for a new one
        return False
    said = {root(word) for word in content(words)}
    labels = (label for meaning in inquiry.view.meanings.of_property.values() for label in meaning.label_roots)
    others = [sentence for sentence in found if sentence.entity_id != best.entity_id]
    return any(label <= said for label in labels) or bool(best_sentence(inquiry.view, others, words))


def by_property(inquiry: Inquiry, question: str) -> Plan | None:
    """ "Opening hours?" where few things have any."""
    view, words = inquiry.view, folded_words(question)
    fit = view.meanings.fit([question.replace(SLOT, SLOT.lower())])[0]
    rows = {prop: meaning.row for prop, meaning in view.meanings.of_property.items()}
    prop = max(rows, key=lambda p: fit.wording[rows[p]].max() + fit.sense[rows[p]].max(), default=None)
    if prop is None or fit.wording[rows[prop]].max() < MIN_WORDING:
        return None
    if any(root(word) not in view.meanings.of_property[prop].vocabulary for word in content(words)):
        return None
    facts = view.catalogue.by_property.get(prop, [])
    holders = list(dict.fromkeys(fact.subject_id for fact in facts))
    if not 0 < len(holders) <= MAX_HOLDERS:
        return None
    owned = [[fact for fact in facts if fact.subject_id == holder] for holder in holders]
    relations = [Relation(own[0].subject_id, prop, False, own, len(own)) for own in owned]
    parts: list[Part] = [*map(inquiry.stating.statement, relations)]
    return Plan("answered", parts, holders)
