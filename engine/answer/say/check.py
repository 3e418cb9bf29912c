"""Holds the model's words against their evidence. Each function returns the fault that it finds, or None.

The vocabulary is closed: a reply may use its evidence's words, the words by which its property is known, and a few
that carry no claim. So an invented name or number fails, whatever its script or letter case.
"""

import re
import unicodedata

from engine.answer.language.grammar import LINKING_WORDS, NARROWING, NEGATIONS, PREPOSITIONS, root, word_set
from engine.answer.language.meaning import VERBAL
from engine.answer.plan.parts import Quote, Statement
from engine.answer.say.reversal import SUBJECT, VALUE, is_reversed
from kb.text import HAN, folded_words

_NEUTRAL = LINKING_WORDS | word_set(
    """include includes including such like known called named located name uses use under into within
    包括等个位可以约大概左右需要名叫具体详细"""
)
_RANKS = word_set("executive deputy vice assistant associate acting honorary 副")
_MARKS = {"\0": [SUBJECT], "\1": [VALUE]}
# A list may be joined otherwise, and a colon may become a verb.
_LOOSE = {",": "(?:[,;、和]|and)", ";": "[,;]", ":": "[:是为]?", "?": r"\??"}
_FILLER = word_set("a an the is are was were 是的了")
_OPENING_PRONOUN = re.compile(r"^(?:(?:he|she|it|they)\b|[他她它](?!们))")
_SENTENCE_END = re.compile(r"[.!?](?=\s)|[。！？]")
_NUMBER = re.compile(r"(?:(?<!\w)[-−]|[$€£¥])?\d+(?:[.,:]\d+)*%?")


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
    if dropped := [w for w in folded_words(statement.property) if _narrows(w) and w not in words]:
        return f"it leaves out {dropped[0]!r}"
    stating = (
        statement.meaning.sayable
        | statement.deeds
        | {root(word) for word in folded_words(statement.property) if word not in _FILLER}
    )
    # What an entity is may be said as a noun. "Filmed in" would claim more than that it is a film.
    kinds = {word for word in words if root(word) in statement.kinds and not word.endswith("ed")}
    if strange := [word for word in words if word not in _NEUTRAL | kinds and root(word) not in stating]:
        return f"it adds {' '.join(strange)!r}"
    topic = statement.meaning.topic
    if not (topic and topic.predicate) and not stating & {root(word) for word in words}:
        return "it leaves out the property"
    marked = [w for part in re.split("([\0\1])", rest) for w in _MARKS.get(part) or folded_words(part)]
    if is_reversed(marked, statement.property, statement.meaning):
        return "it reverses the relation"
    if _misplaces_the_property(" ".join(marked), statement.property):
        return "it misplaces the property"
    return None


def _misplaces_the_property(sentence: str, label: str) -> bool:
    """As in "S is a record label under V", "the employer S is V" and "the named after of S is V"."""
    name = re.escape(" ".join(words := folded_words(label)))
    if VERBAL.search(label):
        return bool(re.search(rf"\bthe {name} of\b", sentence))
    is_noun = not PREPOSITIONS.intersection(words)
    return bool(
        re.search(rf"\bthe {name} {SUBJECT}", sentence)
        or (is_noun and re.search(rf"{SUBJECT} (?:is|was) an? {name}\b", sentence))
    )


def check_quote(reply: str, quote: Quote) -> str | None:
    """The reply may name its subject, and drop whole sentences at the end. The rest keeps its words and order."""
    reply, text, name = _plain(reply), _plain(quote.text), _whole(_plain(quote.subject))
    if (opening := name.match(reply)) and not name.search(_SENTENCE_END.split(text)[0]):
        reply, text = reply[opening.end() :], _OPENING_PRONOUN.sub("", text)
    if not quote.may_be_past and {"was", "were"}.intersection(folded_words(reply)):
        return "it changes the tense"
    ends = [stop.end() for stop in _SENTENCE_END.finditer(text)]
    if _claims(reply) not in (_claims(text[:end]) for end in (*ends, len(text))):
        return "it departs from the passage"
    return None


def _narrows(word: str) -> bool:
    return word in _RANKS or bool(NARROWING.fullmatch(word))


def _claims(text: str) -> tuple[list[str], list[str]]:
    return [word for word in folded_words(text) if word not in _FILLER], _NUMBER.findall(text)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def _whole(text: str) -> re.Pattern[str]:
    """Matches the text, spaced as it may be, but not as part of a longer word or number."""
    body = " ?".join(
        _LOOSE.get(piece, re.escape(piece)) for piece in re.findall(r"\d+:\d+|\b\d{1,3}(?:,\d{3})+(?![\d-])|\S", text)
    )
    starts_open, ends_open = (bool(re.match(r"\w", edge) and not HAN.match(edge)) for edge in (text[:1], text[-1:]))
    return re.compile(("(?<![a-z0-9−-])(?<!\\d[.,])" * starts_open) + body + ("(?![a-z0-9]|[.,]\\d)" * ends_open))
