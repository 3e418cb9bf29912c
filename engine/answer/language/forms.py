"""Shapes of question that are more than one entity and one property."""

import re
from collections.abc import Iterator

from engine.answer.language.grammar import AUXILIARIES, NEGATIONS, QUESTION_WORDS, SLOT, spaced
from engine.answer.link.mentions import Mention
from kb.text import folded_words

_MORE = re.compile(
    r"(?:(?:can you |please |ok )*(?:tell me |say )?(?:more|something else)|what else(?: do you know)?|anything else"
    r"|go on|continue)(?: about .+)?(?: please)?"
    r"|请?(?:再|多)+[说讲介绍]+(?:一?[点些下]|说|讲).*|还有呢|还有别的吗|继续|然后呢"
)
_ELLIPTICAL = re.compile(
    rf"(?:(?:and|what about|how about|now|ok|so|then)(?: (?:of|in|for|about))? )+{SLOT}(?: then)?|那?么?{SLOT}的?呢"
)
_REQUEST = re.compile(r"^\w+ (?:you|u|i|we|there)\b|\bor\b|还是|是不是.*[多贵]|多少|什么|[哪谁几啥]|知道")
_OPEN_ENDED = re.compile(
    r"^i (?:really )?(?:love|like|adore|admire|am interested in)|^我[很最]?(?:喜欢|爱)|^wh.*\b(?:famous|known) for$"
)
_COUNTING = re.compile(r"\bhow many\b|\bnumber of\b|(?:多少|几)[个种位部本首]")
_SEEKING = re.compile(
    r"^(?!(?:where|when|why|how(?! many)|and|what about|is|was|are|were|do|does|did|has|have|can|will)\b)[a-z]"
    r"|^(?:is there|are there|do (?:you|we) (?:have|sell|know)|can you)\b"
    r"|哪[些个位]|谁|有什么|多少[个种位人]|几[个种位]|列[出举]|最"
)
_SEVERAL = re.compile(
    r"\b(?:list|name|some|any|few|all|many|examples?|are|were|which)\b|^\w+s$|^what \w+s do\b|哪些|有什么|多少|几|列"
)
_AGE = re.compile(
    rf"(?:how old (?:is|was) {SLOT}(?: now)?"
    rf"|(?:how old was {SLOT} when \w+|at what age did {SLOT}) (?:died?|pass\w* away))"
    rf"|how long did {SLOT} live|what (?:is|was) {SLOT} s age"
    rf"|那?{SLOT}(?:活了多[少久]|享年|[去逝]世时多[少大])[岁年纪多少]*[呢啊呀]?"
)
_BARE = re.compile(r"(?:and |but )?(when|where|why|how|for what)\W*", re.I)
_YEAR = re.compile(r"(?<!\d)\d{3,4}(?!\d)年?")
# "Which city is the capital of X?" takes one step.
_ONLY_ITS_KIND = re.compile(rf"(?:which|what) (?:\w+ ){{1,4}}(?:is|was|are|were|as) {SLOT}\W*", re.I)
_NESTED = (
    re.compile(rf"\b(?:the|a) (?:(?!the |of )\w+ ){{1,3}}of {SLOT}\b"),
    re.compile(rf"\b{SLOT}['’]s \w+"),
    re.compile(rf"\b{SLOT}['’]s \w+(?: of)? \w+"),
    *(re.compile(rf"{SLOT}的[^\W的]{{{length}}}") for length in (2, 3, 4)),
)


def _said(text: str) -> str:
    return spaced(folded_words(text))


def asks_for_more(question: str) -> bool:
    return bool(_MORE.fullmatch(_said(question)))


def is_elliptical(frame_words: list[str]) -> bool:
    """ "And of X?" puts the last question again."""
    return bool(_ELLIPTICAL.fullmatch(spaced(frame_words)))


def opens_elliptically(question: str) -> bool:
    return bool(re.fullmatch(r"(?:and|what about|how about) .+|.{1,8}呢", _said(question)))


def is_open_ended(message: str) -> bool:
    """ "I love Paris" and "what is she famous for?" are well met by an overview."""
    return bool(_OPEN_ENDED.search(_said(message)))


def asks_to_count(question: str) -> bool:
    return bool(_COUNTING.search(_said(question)))


def seeks(question: str) -> bool:
    """It could be asking which entities meet a condition."""
    return bool(_SEEKING.search(_said(question)))


def asks_for_several(question: str) -> bool:
    return bool(_SEVERAL.search(_said(question)))


def asks_which_ones(question: str) -> bool:
    """ "Which trails are easy?" is about all trails, whichever one was just discussed."""
    return bool(re.match(r"(?:which|what) \w+[^\Ws]s (?:are|have|do)\b", _said(question)))


def asks_for_age(frame_words: list[str]) -> bool:
    return bool(_AGE.fullmatch(spaced(frame_words)))


def is_bare(question: str) -> bool:
    return bool(_BARE.fullmatch(question))


def asked_again(question: str, before: str) -> str | None:
    """A bare "where?" after "when did she die?" is "where did she die?"."""
    bare = _BARE.fullmatch(question)
    clause = re.match(rf"(?:(?:when|where|why|how) )?((?:{'|'.join(AUXILIARIES)}) .+)", before, re.I)
    return f"{bare[1]} {clause[1][0].lower()}{clause[1][1:]}" if bare and clause else None


def asks_to_confirm(question: str) -> bool:
    """A yes-or-no question, or a "why" that takes something for granted."""
    words = folded_words(question)
    opens = words[:1] == ["why"] or (words and words[0] in AUXILIARIES and not QUESTION_WORDS.intersection(words))
    return bool(opens or re.search("[是在于].+吗$|是不是|是否", spaced(words))) and not _REQUEST.search(spaced(words))


def takes_yes(question: str) -> bool:
    words = folded_words(question.replace("是不是", "是").replace("是否", "是"))
    return words[0] != "why" and not NEGATIONS.intersection(words)


def claims(question: str, names: list[Mention]) -> Iterator[tuple[str, str, Mention | None]]:
    """Each thing that the question may be putting forward as a value, and the open question that would give it."""
    chinese = not question.isascii() and not re.search(r"\b(?:is|was|are|were|does|did)\b", question, re.I)
    for year in list(_YEAR.finditer(question))[:1]:
        opened = question[: year.start()] + ("哪一年" if chinese else "what year") + question[year.end() :]
        yield year[0], opened, None
    for name in reversed(names[:4]):
        opened = question[: name.start] + ("什么" if chinese else "what") + question[name.end :]
        yield question[name.start : name.end], re.sub(r"(?i)^why ", "", opened), name


def nested(frame: str) -> Iterator[tuple[str, str, str]]:
    """Each way to read "where was the director of X born": what stands before the inner question, it, and the rest."""
    for pattern in _NESTED:
        if (match := pattern.search(frame)) and not _ONLY_ITS_KIND.fullmatch(frame.replace(match[0], SLOT)):
            yield frame[: match.start()], match[0], frame[match.end() :]
