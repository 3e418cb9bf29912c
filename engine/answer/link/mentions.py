"""Finds the stretches of a text that name entities."""

from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_lowercase

from engine.answer.language.grammar import FUNCTION_WORDS, NAME_FOLLOWER, rarity
from kb.lookup import Knowledge
from kb.model import Match
from kb.schema import Naming
from kb.text import HAN, Word, folded_words, words

MAX_NAME_WORDS = 14
MAX_HAN_NAME = 28
MIN_TYPO_LETTERS = 5
MAX_TYPO_SPANS = 4


@dataclass(frozen=True)
class Mention:
    words: tuple[Word, ...]
    matches: tuple[Match, ...]
    capitalised: bool = False  # where the sentence did not call for it; or in quotes or title marks, or pointed at
    misspelt: bool = False

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    @property
    def strength(self) -> float:
        """How unlikely these words are to be here other than as a name."""
        whole = self.matches[0].naming is not Naming.PART
        return sum(rarity(word.folded) for word in self.words) * (1 if whole else 0.7) + 0.5 * self.capitalised

    def overlaps(self, other: Mention) -> bool:
        return self.start < other.end and other.start < self.end

    def within(self, other: Mention) -> bool:
        return other.start <= self.start and self.end <= other.end and len(self.words) < len(other.words)


def mentions(knowledge: Knowledge, text: str, *, typos: bool = False) -> list[Mention]:
    """Every candidate, overlapping ones too, the strongest first."""
    found = words(text)
    spans = [
        (span, _keys(span))
        for span in _spans(found)
        if not all(word.folded in FUNCTION_WORDS for word in span) or _capitalised(text, span)
    ]
    named = knowledge.named({key for _, keys in spans for key in keys})
    result = [
        Mention(span, tuple(named[key]), _capitalised(text, span))
        for span, keys in spans
        if (key := next((key for key in keys if key in named), None))
    ]
    if typos:
        result += _misspelt(knowledge, text, found, result)
    return sorted(result, key=lambda mention: -mention.strength)


def apart(candidates: list[Mention]) -> list[Mention]:
    """The strongest that do not overlap, in the order of the text."""
    kept: list[Mention] = []
    for mention in candidates:
        if not any(mention.overlaps(other) for other in kept):
            kept.append(mention)
    return sorted(kept, key=lambda mention: mention.start)


def _key(span: tuple[Word, ...]) -> str:
    return "".join(word.folded for word in span)


def _keys(span: tuple[Word, ...]) -> list[str]:
    """As typed, without a middle name, and without the s of a plural or a possessive."""
    keys = [_key(span)]
    middle = span[1].folded if len(span) == 3 and span[1].folded.isascii() else ""
    if middle.isalpha() and middle not in FUNCTION_WORDS and (rarity(middle) == 1 or len(middle) == 1):
        keys.append(_key(span[::2]))
    if keys[0].endswith("s") and len(span[-1].folded) > 3 and max(rarity(word.folded) for word in span) > 0.3:
        keys += [keys[0][:-1], keys[0].removesuffix("ies") + "y"]
    return keys


def _spans(found: list[Word]) -> Iterator[tuple[Word, ...]]:
    for start, first in enumerate(found):
        longest = MAX_HAN_NAME if HAN.match(first.folded) else MAX_NAME_WORDS
        for end in range(start + 1, min(len(found), start + longest) + 1):
            yield tuple(found[start:end])


def _capitalised(text: str, span: tuple[Word, ...]) -> bool:
    if text[: span[0].start].endswith(("《", "“", '"')) and text.startswith(("》", "”", '"'), span[-1].end):
        return True
    if len(span) > 1 and NAME_FOLLOWER.match(text, span[-1].end):
        return True
    first = text[span[0].start : span[0].end]
    opens_sentence = text[max(0, span[0].start - 2) : span[0].start].strip() in ("", ".", "?", "!")
    if text.isupper() or first == "I" or not first[0].isupper() or text[span[-1].start].islower():
        return False
    return not opens_sentence or len(span) > 1 or (first.isupper() and len(first) > 1)


def _misspelt(knowledge: Knowledge, text: str, found: list[Word], exact: list[Mention]) -> Iterator[Mention]:
    """Names one slip away from a few words, of which one is rare or capitalised, and part of no known name."""
    placed = {word for mention in exact if mention.matches[0].naming is not Naming.PART for word in mention.words}
    loose = [word for word in found if word not in placed and word.folded.isascii() and word.folded.isalpha()]
    suspects = {word for word in loose if rarity(word.folded) == 1 or _capitalised(text, (word,))}
    spans = [
        span
        for span in _spans(found)
        if len(span) <= 4
        and len(_key(span)) >= MIN_TYPO_LETTERS
        and suspects.intersection(span)
        and not FUNCTION_WORDS.intersection([span[0].folded, span[-1].folded])
    ]
    for span in sorted(spans, key=lambda span: -min(rarity(word.folded) for word in span) * len(span))[:MAX_TYPO_SPANS]:
        variants = {
            _key(span[:index]) + variant + _key(span[index + 1 :])
            for index, word in enumerate(span)
            if word in suspects
            for variant in _slips(word.folded[:40])
        }
        close = {m.entity_id: m for matches in knowledge.named(variants).values() for m in matches}
        near = [
            close[entity.id]
            for entity in knowledge.entities(close).values()
            if any(_fits(folded_words(name), span, variants, close[entity.id]) for name in entity.names)
        ]
        if near:
            yield Mention(span, tuple(sorted(near, key=lambda m: -m.weight)), _capitalised(text, span), misspelt=True)


def _fits(name: list[str], span: tuple[Word, ...], variants: set[str], match: Match) -> bool:
    """The slip is within a word, and leaves its first letter: "LePage" is not "L. Page"."""
    name = name[-1:] if match.naming is Naming.PART else name
    return "".join(name) in variants and [word[0] for word in name] == [word.folded[0] for word in span]


def _slips(word: str) -> set[str]:
    """One letter dropped, added, changed or swapped with the next."""
    cuts = [(word[:index], word[index:]) for index in range(len(word) + 1)]
    changed = {
        head + letter + tail[skip:] for head, tail in cuts for letter in ("", *ascii_lowercase) for skip in (0, 1)
    }
    return (changed | {head + tail[1::-1] + tail[2:] for head, tail in cuts}) - {word}
