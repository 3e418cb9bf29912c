"""Finds a name in what a player typed, however loosely it is written, but never a different name."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz.distance import OSA
from wordfreq import zipf_frequency

from engine.answer.language.grammar import FUNCTION_WORDS, word_set
from engine.quiz.brief import bare
from engine.quiz.messages import Truth
from kb.text import HAN, Word, folded_words

ONE_SLIP, TWO_SLIPS = 5, 10  # letters from which a name may have them

_LINKING = word_set("the a an of in for and at de s")
# Words that a name is still itself without.
GENERIC = word_set(
    """university college records language river mount mt lake party fc f c club inc ltd co company corporation group
    award prize dr doctor sir mr mrs ms lord lady saint st music film people ocean national team association"""
)
_HAN_GENERIC = re.compile(
    r"(?<=..)(?:特别行政区|有限公司|[市省县区片族座奖]|大学|公园|公司|景区|博物[馆院]|电影|音乐)$"
)
_ABBREVIATED = {"doctor": "dr", "saint": "st", "mount": "mt", "univ": "university", "uni": "university"}
_NUMERAL = re.compile(r"\d|^[ivx]+$")
_SUFFIXES = word_set("jr sr")


class Found(NamedTuple):
    start: int  # words
    end: int
    exact: bool


def occurrences(text: str, said: list[Word], truth: Truth, given: Collection[str]) -> Iterator[Found]:
    """`given` are the question's own words, which a name can do without, and which alone are no answer."""
    typed = [_ABBREVIATED.get(word.folded, word.folded) for word in said]
    for name in dict.fromkeys([*truth.names, *map(bare, truth.names)]):
        whole = [_ABBREVIATED.get(word, word) for word in folded_words(name)]
        for form in _forms(name, whole, truth.is_person, given) if whole else ():
            for start in range(len(typed)):
                for end in range(start + 1, min(len(typed), start + len(whole) + 2) + 1):
                    span = typed[start:end]
                    if "".join(span) == "".join(form):
                        # "In" is indium, and "US" a country, only where they cannot be the little words.
                        is_little = len(span) == 1 and span[0] in FUNCTION_WORDS and not HAN.match(span[0])
                        as_written = text[said[start].start : said[start].end] == name and start
                        if not is_little or as_written or len(typed) == 1:
                            yield Found(start, end, form is whole)
                    elif _is_close(span, form):
                        yield Found(start, end, False)


def _forms(name: str, whole: list[str], is_person: bool, given: Collection[str]) -> Iterator[list[str]]:
    yield whole
    if HAN.search(name):
        for short in (_HAN_GENERIC.sub("", name), re.split("[·・•]", name)[-1], re.sub("^中国(?=..)", "", name)):
            if short != name and len(short) > 1 and not set(folded_words(short)) <= set(given):
                yield folded_words(short)
        return
    telling = [word for word in whole if word not in _LINKING]
    shorter = [telling, [word for word in telling if word not in GENERIC]]
    shorter.append([word for word in shorter[1] if word not in given or _NUMERAL.search(word)])
    if is_person and 1 < len(whole) <= 5 and not any(_NUMERAL.search(word) or word in ("of", "the") for word in whole):
        parts = [word for word in whole if word not in _SUFFIXES]
        shorter += [[parts[0], parts[-1]], [parts[0][0], parts[-1]], parts[-2:], parts[-1:]] if parts else []
    for form in shorter:
        if form != whole and len("".join(form)) > 2 and set(form) - {*given, *GENERIC, *FUNCTION_WORDS}:
            yield form


def _is_close(span: list[str], form: list[str]) -> bool:
    if HAN.match(form[0]):  # typed by sound, a character is often another that sounds the same
        sounds = len(span) == len(form) > 2 and all(anyascii(a) == anyascii(b) for a, b in zip(span, form, strict=True))
        return sounds and sum(a != b for a, b in zip(span, form, strict=True)) == 1
    if span[0] in _LINKING or span[-1] in _LINKING:
        return False
    span = [word for word in span if word not in _LINKING or word in form]
    if len(span) != len(form):
        return False
    if len(form) > 1 and sorted(span) == sorted(form):
        return True
    slips = [(typed, true) for typed, true in zip(span, form, strict=True) if typed != true]
    letters = len("".join(form))
    allowed = 2 if letters >= TWO_SLIPS else 1 if letters >= ONE_SLIP - 1 else 0
    return all(_is_slip(*pair, len(form) > 1) for pair in slips) and sum(OSA.distance(*p) for p in slips) <= allowed


def _is_slip(typed: str, true: str, in_company: bool) -> bool:
    """A word that exists is no slip for another: "Austria" is not "Australia", nor "chair" "air"."""
    if typed.removesuffix("s") == true.removesuffix("s") and len(true) > 3:
        return typed == f"{true}s" or (true.islower() and zipf_frequency(true, "en", "small") < 4) or in_company
    if _NUMERAL.search(true) or _NUMERAL.search(typed) or len(true) < 4 - in_company:
        return False
    if OSA.distance(typed, true) > (2 if len(true) >= TWO_SLIPS - 2 else 1):
        return False
    if len(true) < ONE_SLIP and not in_company and sorted(typed) != sorted(true) and set(typed) != set(true):
        return False
    return zipf_frequency(typed, "en", "small") < (3.6 if in_company else 1)
