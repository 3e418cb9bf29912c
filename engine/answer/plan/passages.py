"""Answers from abstracts: what an entity is, what more there is to say, and the sentence that holds an answer."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise

from engine.answer.language.grammar import FUNCTION_WORDS, NARROWING, SLOT, content, rarity, root, wanted
from engine.answer.plan.parts import Part
from engine.answer.plan.stating import Stating
from engine.answer.view import View
from engine.dialogue import Exchange, language_of
from kb.model import Passage, Relation
from kb.records import INSTANCE_OF
from kb.text import HAN, folded_words, headings, name_key, sentences, terms

MAX_QUOTE_CHARS = 110  # a second sentence is added only within this
MAX_SENTENCE_CHARS = 500
MIN_COVERAGE = 0.75
OVERVIEW_FACTS = 2
TELLING = 0.35  # a word's rarity
_FIGURE = re.compile(
    r"\d|\b(?:\w+days?|weeks?|months?|years?|noon|midnight|free|two|three|four|five|six|ten)\b|[年月周天点朝代两三四五十百千免]",
    re.IGNORECASE,
)


def overview(view: View, stating: Stating, entity: int, history: Sequence[Exchange] = ()) -> list[Part]:
    """The first of its abstract, its description and its facts that the history has not given."""
    said = name_key(" ".join(turn.reply for turn in history))
    language = stating.phrases.language
    told = sentences_of(view, [entity], language, headed=False)
    if fresh := [part for part in told if name_key(part.text)[-30:] not in said]:
        fresh = fresh[:2] if sum(len(part.text) for part in fresh[:2]) <= MAX_QUOTE_CHARS else fresh[:1]
        return [stating.quote(fresh[0]._replace(text=stating.phrases.space.join(part.text for part in fresh)))]
    descriptions = view.knowledge.passages([entity], descriptions=True)
    own = [part for part in descriptions if part.language in (language, "") and not history]
    if own and entity not in view.catalogue.of_kind(folded_words(own[0].text)):  # that would tell too little
        return [stating.quote(own[0], is_description=True)]
    dull = view.meanings.with_topic("gender") | (INSTANCE_OF if history else set())
    parts: list[Part] = []
    said += name_key(stating.label(entity))
    topics = view.meanings.of_property
    for relation in sorted(view.relations([entity]), key=lambda r: (r.backwards, not topics[r.property_id].topic)):
        if relation.property_id not in dull and len(parts) < OVERVIEW_FACTS:
            statement = stating.statement(relation)
            if name_key((statement.subjects if relation.backwards else statement.values)[0]) not in said:
                parts.append(statement)
    return parts


def best_sentence(view: View, candidates: list[Passage], words: list[str]) -> Passage | None:
    """The one that holds nearly all that the question says, in itself or in its entity's name."""
    asked = _weighted_terms(words)
    lasting = words[:2] == ["how", "long"]
    if words[:1] == ["how"] and words[1:2] in (["long"], ["many"], ["much"]):
        asked.pop(root(words[1]), None)
    numbers = {term for term in asked if term.isdigit()}

    def coverage(sentence: Passage) -> float:
        text = " ".join([sentence.text, *view.knowledge.entity(sentence.entity_id).labels.values()])
        held = {*terms(text), *map(root, folded_words(text))} & asked.keys()
        if not numbers <= held:
            return 0
        return min(len(held) / len(asked), sum(asked[term] for term in held) / sum(asked.values()))

    if lasting or wanted(words) in ("time", "amount"):
        candidates = [sentence for sentence in candidates if _FIGURE.search(sentence.text)]
    if words[:2] == ["how", "many"]:
        candidates = [sentence for sentence in candidates if _counts(sentence.text, words)]
    best = max(candidates, key=coverage) if asked and candidates else None
    return best if best and coverage(best) >= MIN_COVERAGE else None


def _counts(sentence: str, asked: list[str]) -> bool:
    """ "Its four largest moons" are not all of them."""
    said = folded_words(sentence)
    return any(
        _FIGURE.match(word) and (following in asked or not NARROWING.fullmatch(following))
        for word, following in pairwise([*said, ""])
    )


def _weighted_terms(words: list[str]) -> dict[str, float]:
    weighted = {root(word): 0.2 + rarity(word) for word in content(words) if not HAN.match(word)}
    for is_content, run in groupby(words, lambda w: bool(HAN.match(w)) and w not in FUNCTION_WORDS and w != SLOT):
        if is_content:
            text = "".join(run)
            weighted |= dict.fromkeys(terms(text) or [text], 1.0)
    return weighted


def sentences_of(view: View, entities: Collection[int], language: str, *, headed: bool = True) -> list[Passage]:
    """With `headed`, each keeps the headings that its passage opens with."""
    passages = view.knowledge.passages(entities)
    own = [passage for passage in passages if (passage.language or language_of(passage.text[:200])) == language]
    return [
        passage._replace(text=(headings(passage.text) if at and headed else "") + _shortened(sentence.lstrip("# ")))
        for passage in own or passages
        for at, sentence in enumerate(sentences(passage.text))
        if name_key(sentence)
    ]


def _shortened(sentence: str) -> str:
    return sentence if len(sentence) <= MAX_SENTENCE_CHARS else f"{sentence[:MAX_SENTENCE_CHARS].rsplit(' ', 1)[0]}…"


def note_on(view: View, entity: int, words: list[str]) -> Relation | None:
    """A value that is a sentence, as in a column of notes, and that holds each of the question's telling words."""
    telling = {root(word) for word in content(words) if rarity(word) > TELLING} - view.profiles[entity].described
    for relation in view.relations([entity]) if telling else ():
        text = relation.facts[0].text or ""
        if relation.total == 1 and re.search(r"\w \w.*[.!]$", text) and telling <= {*map(root, folded_words(text))}:
            return relation
    return None
