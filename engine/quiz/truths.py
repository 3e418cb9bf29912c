"""The far end of a fact as an answer: its names, whether anyone could give it, and whether it was given away."""

import re
from itertools import permutations

from rapidfuzz.distance import Prefix

from engine.answer.language.grammar import FUNCTION_WORDS, word_set
from engine.answer.plan.stating import date_parts, spoken_date
from engine.answer.view import View
from engine.dialogue import Language
from engine.quiz.brief import bare
from engine.quiz.messages import Truth
from engine.quiz.spelling import GENERIC
from kb.model import Fact
from kb.records import Kind
from kb.text import HAN, folded_words, name_key
from kb.values import Habits, readings

MAX_ANSWER_CHARS = 70
MAX_TEXT_WORDS = 5
MAX_TEXT_HAN = 24
MAX_FIGURES_CHARS = 40
MIN_ALIAS_CHARS = 4  # a shorter one turns up in other words by chance

_CODE = re.compile(
    r"://|www\.|@|[{}\[\]<>\\^#=|]|^[QP]\d+$|^\w+:\S|\d{3,4}-\d{6,}|\b[A-Z]+[-_]?\d{3,}|(?:\d[a-z]\d+ ){2}"
)
_NO_VALUE = word_set("unknown none na null other tbd true false yes no") | {"无", "未知", "不详", "暂无", "其他"}
_PRICE_OR_TIME = re.compile(r"\d元|\d[:：]\d\d")
_LIST = re.compile(r"、|》《| / |(?<=[^\x00-\x7f])/")
_IDLE = FUNCTION_WORDS | GENERIC | {"city", "island", "islands", "republic", "kingdom", "province", "county", "state"}
# Those that differ too much from their country's name to be told by their first letters, in both directions.
_PAIRS = """france:french spain:spanish poland:polish denmark:danish finland:finnish ireland:irish wales:welsh
    england:english scotland:scottish"""
_ADJECTIVES = {a: b for pair in _PAIRS.split() for a, b in permutations(pair.split(":"))}
_FIGURES = re.compile(r"(?:约|about )?[$€£¥]?[\d.,:：]+ ?[^\d\s]{0,7}(?: ?[-–~至到] ?[\d.,:：]+ ?[^\d\s]{0,7})?")


def truth_of(view: View, fact: Fact, backwards: bool, language: Language) -> Truth:
    if (end := fact.subject_id if backwards else fact.value_id) is not None:
        entity = view.knowledge.entity(end)
        return Truth(form="name", names=tuple(dict.fromkeys([entity.label(language), *entity.names])), entity=end)
    text = fact.text or ""
    dated = [value.text for value in readings(bare(text), Habits()) if value.kind is Kind.DATE]
    if fact.kind is Kind.DATE or (fact.kind is Kind.TEXT and len(dated) == 1):
        iso = text if fact.kind is Kind.DATE else dated[0]
        return Truth(form="date", names=(iso, spoken_date(iso, language), str(abs(date_parts(iso)[0]))))
    if fact.kind is Kind.QUANTITY:
        return Truth(form="number", names=(fact.written,))
    if _FIGURES.fullmatch(text) or (_PRICE_OR_TIME.search(text) and len(text) <= MAX_FIGURES_CHARS):
        return Truth(form="number", names=(text,))
    listed = [item.strip("《》 ") for item in _LIST.split(text.removesuffix("等"))]
    return Truth(form="name", names=tuple(dict.fromkeys(filter(None, [text, *listed]))))


def shown(truth: Truth, language: Language) -> str:
    """A date is asked for by its year."""
    return spoken_date(str(date_parts(truth.names[0])[0]), language) if truth.form == "date" else truth.names[0]


def can_be_given(truth: Truth) -> bool:
    """Not a code, a blank or a paragraph."""
    text = truth.names[0]
    if len(text) > MAX_ANSWER_CHARS or not name_key(text) or (truth.form != "number" and _CODE.search(text)):
        return False
    if truth.entity is not None or truth.form != "name":
        return not text.startswith(("Wikimedia ", "list of "))
    short = len(text) <= MAX_TEXT_HAN if HAN.search(text) else len(text.split()) <= MAX_TEXT_WORDS
    return short and name_key(text) not in _NO_VALUE and not re.search("[，。；;]", text)


def _telling(label: str) -> list[str]:
    return [] if HAN.search(label) else [word for word in folded_words(bare(label)) if word not in _IDLE]


class Seen:
    """All that the players have read."""

    def __init__(self, *texts: str) -> None:
        self._keys = [name_key(text) for text in texts]
        self._spaced = [f" {' '.join(folded_words(text))} " for text in texts]
        self._words = {word for text in texts for word in folded_words(text)}

    def gives_away(self, truth: Truth) -> bool:
        """By any of its names, or by all the words of its label, as "Italy" does for "Italian"."""
        label, *others = truth.names[::-1] if truth.form == "date" else truth.names
        names = [label, bare(label), *(name for name in others if len(name) >= MIN_ALIAS_CHARS or HAN.search(name))]
        if any(map(self.holds, names)):
            return True
        if language := re.fullmatch("(.+)语", label):
            return self.holds(language[1] if len(language[1]) > 1 else f"{language[1]}国")
        return bool(words := _telling(label)) and all(map(self._has_word_like, words))

    def hints_at(self, truth: Truth) -> bool:
        """By one word of its label, as "Kenya" does for "Kenyan shilling"."""
        label = truth.names[0]
        return self.holds(label[:3]) if HAN.match(label) else any(map(self._has_word_like, _telling(label)))

    def _has_word_like(self, word: str) -> bool:
        if word in self._words or not word.isalpha():
            return word in self._words
        forms = {f"{word}s", f"{word}es", _ADJECTIVES.get(word)} if len(word) > 2 else set()
        shared = ((Prefix.similarity(word, seen), min(len(word), len(seen))) for seen in self._words)
        return bool(forms & self._words) or any(common >= max(4, shorter - 2) for common, shorter in shared)

    def holds(self, name: str) -> bool:
        if HAN.search(name):
            return any(name_key(name) in key for key in self._keys)
        return any(f" {' '.join(folded_words(name))} " in text for text in self._spaced)
