"""Holds the model's words against their evidence. Each function returns the fault that it finds, or None.

The vocabulary is closed: a reply may use its evidence's words, the words by which its property is known, and a few
that carry no claim. So an invented name or number fails, whatever its script or letter case.
"""

import re
import unicodedata

from engine.answer.grammar import LINKING_WORDS, NEGATIONS, root, word_set
from engine.answer.plan import Quote, Statement
from engine.answer.reversal import SUBJECT, VALUE, is_reversed
from kb.text import HAN, folded_words

_NEUTRAL = LINKING_WORDS | word_set(
    """include includes including such like known called named located name uses use under into within\n    包括等个位可以约大概左右需要名叫具体详细"""
)
_MARKS = {"\0": [SUBJECT], "\1": [VALUE]}
# A list may be joined otherwise, and a colon may become a verb.
_LOOSE = {",": "(?:[,;、和]|and)", ";": "[,;]", ":": "[:是为]?", "?": r"\??"}
_PRONOUNS = word_set("he his she her they their 他她它")


def check_statement(reply: str, statement: Statement) -> str | None:
    if reply.rstrip().endswith(("?", "？")):
        return "it asks instead of answering"
    rest = _plain(reply)
    # Longest first, so that "York" is not found within "New York".
    ends = [(text, side) for side, texts in (("\0", statement.subjects), ("\1", statement.values)) for text in texts]
    for text, side in sorted(ends, key=lambda end: -len(end[0])):
        rest, found = _whole(_plain(text).rstrip(".。")).subn(side, rest, count=1)
        if not found:
            return f"it leaves out {text!r}"
    words = folded_words(re.sub("[\0\1]", " ", rest))
    if NEGATIONS.intersection(words) - {*folded_words(statement.property)}:
        return "it negates"
    allowed = statement.meaning.sayable | statement.kinds | {root(word) for word in folded_words(statement.property)}
    if strange := [word for word in words if word not in _NEUTRAL and root(word) not in allowed]:
        return f"it adds {' '.join(strange)!r}"
    marked = [w for part in re.split("([\0\1])", rest) for w in _MARKS.get(part) or folded_words(part)]
    if statement.links and is_reversed(marked, statement.property, statement.meaning):
        return "it reverses the relation"
    return None


def check_quote(reply: str, quote: Quote) -> str | None:
    """The reply may shorten its evidence, but neither adds to it nor reorders it."""
    evidence = folded_words(quote.text)
    named = _whole(_plain(quote.subject)).sub(" ", _plain(reply), count=1) if _lacks_name(quote) else reply
    words = folded_words(named)
    if [word for word in words if word in NEGATIONS] != [word for word in evidence if word in NEGATIONS]:
        return "it changes a negation"
    if not quote.may_be_past and {"was", "were"}.intersection(words):
        return "it changes the tense"
    claimed = [word for word in words if word not in LINKING_WORDS]
    held = [word for word in evidence if word not in LINKING_WORDS]
    if held[:1] and held[0] in _PRONOUNS and claimed[:1] != held[:1]:
        held = held[1:]
    if claimed != held[: len(claimed)]:
        return "it departs from the passage"
    if len(claimed) < len(held) and not _ends_a_sentence(quote.text, len(held) - len(claimed)):
        return "it stops short"
    return None if claimed else "it says nothing"


def _lacks_name(quote: Quote) -> bool:
    return not _whole(_plain(quote.subject)).search(_plain(quote.text))


def _ends_a_sentence(text: str, words_left: int) -> bool:
    tails = (folded_words(text[stop.end() :]) for stop in re.finditer(r"[.!?]\s|[。！？]", text))
    return any(sum(word not in LINKING_WORDS for word in tail) == words_left for tail in tails)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def _whole(text: str) -> re.Pattern[str]:
    """Matches the text, spaced as it may be, but not as part of a longer word or number."""
    body = " ?".join(
        _LOOSE.get(piece, re.escape(piece)) for piece in re.findall(r"\d+:\d+|\b\d{1,3}(?:,\d{3})+(?![\d-])|\S", text)
    )
    starts_open, ends_open = (bool(re.match(r"\w", edge) and not HAN.match(edge)) for edge in (text[:1], text[-1:]))
    return re.compile(("(?<![a-z0-9])(?<!\\d[.,])" * starts_open) + body + ("(?![a-z0-9]|[.,]\\d)" * ends_open))
