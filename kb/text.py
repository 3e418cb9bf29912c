"""How names and passages are compared: whatever the case, accents, spacing or Chinese script."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import opencc
import snowballstemmer
from anyascii import anyascii

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002fa1f"
HAN = re.compile(f"[{_HAN}]")
_LETTER = rf"(?:[^\W_{_HAN}]|[\u0300-\u036f])"
# "C++" and "C#" are not "C".
_WORD = re.compile(rf"[{_HAN}]|{_LETTER}+(?:(?:\+\+|#)(?!\w))?|&")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:(?:\+\+|#)(?!\w))?|&")
_SENTENCE_END = re.compile(
    rf"(?<=[。！？])(?![”」）])\s*|(?<=[a-z0-9)\"”][.!?])(?<!\b[A-Z][a-z]\.)\s+(?=[A-Z\"“{_HAN}])|\n+"
)
_HEADINGS = re.compile(r"(?:[^.:()。，\n]{1,60}: )+")


class Word(NamedTuple):
    folded: str
    start: int
    end: int


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


@lru_cache(maxsize=1 << 15)
def _fold(word: str) -> str:
    if word == "&":
        return "and"
    if HAN.match(word):
        return str(_simplifier().convert(unicodedata.normalize("NFKC", word)))
    return re.sub(r"[^a-z0-9+#]", "", anyascii(word).lower()) or word.casefold()


def words(text: str) -> list[Word]:
    """Each Han character is a word."""
    return [Word(_fold(match[0]), *match.span()) for match in _WORD.finditer(text)]


def folded_words(text: str) -> list[str]:
    if text.isascii() and "&" not in text:
        return _ASCII_WORD.findall(text.lower())
    return [_fold(word) for word in _WORD.findall(text)]


def name_key(text: str) -> str:
    return "".join(folded_words(text))


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))


def terms(text: str) -> list[str]:
    """What passages are searched by: stems, and pairs of neighbouring Han characters."""
    found = words(text)
    pairs = [
        a.folded + b.folded for a, b in pairwise(found) if a.end == b.start and HAN.match(a[0]) and HAN.match(b[0])
    ]
    return [stem(word.folded) for word in found if not HAN.match(word.folded)] + pairs


def sentences(text: str) -> list[str]:
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]


def headings(passage: str) -> str:
    """Those that a note's passage opens with, as in "Travel: Meals: "."""
    return found[0] if (found := _HEADINGS.match(passage)) else ""
