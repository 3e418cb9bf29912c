"""Finds the questions in a message, and sets aside what the user merely stated."""

import re
from dataclasses import dataclass

from engine.answer.language.grammar import AUXILIARIES, PRONOUN, QUESTION_WORDS, content
from engine.dialogue import language_of
from kb.text import folded_words, sentences

MAX_QUESTIONS = 2
MAX_QUESTION_CHARS = 300

_WH = "|".join(sorted(QUESTION_WORDS))
_OPENS = re.compile(rf"\b(?:{_WH})\b|^\W*(?:{'|'.join(sorted(AUXILIARIES))}|tell|name|list|describe|give)\b", re.I)
_OPEN_ZH = re.compile(r"[谁誰啥哪]|[几幾][点點个個岁]|多[少久长長大高重钱錢远]|什[么麼]|怎[么麼样樣]|如何")
_ASKS_ZH = re.compile(
    rf"{_OPEN_ZH.pattern}|[吗嗎呢]|(.)[不没沒]\1|[不没沒][？?。！]*$|告[诉訴]我|[给給]我|[帮幫]我|介[绍紹]一下|查一下"
)
_CLAUSE = re.compile(r"(?<=[，；;!！?？。])\s*|(?<=[^\d\x00-\x7f],)")
_SECOND_QUESTION = re.compile(rf"(?:,? and|;) (?=(?:{_WH})\b)|(?<=[a-z]\?)\s+(?=(?:and )?(?:{_WH})\b)", re.I)
_SHARED_MIDDLE = re.compile(r"(when|where|how|why) (.{1,200}?),? and (when|where|how|why)\W*", re.I)
_SHARED_ENDING = re.compile(r"^(when|where|how|why) and (when|where|how|why) (.+)", re.I)


@dataclass(frozen=True)
class Message:
    questions: list[str]
    stated: str  # what came before them


def parse(text: str) -> Message:
    text = " ".join(text.split())
    parts, asks = (_chinese if language_of(text) == "zh" else _english)(text)
    asked = [index for index, asking in enumerate(asks) if asking][-MAX_QUESTIONS:] or [len(parts) - 1]
    stated = " ".join(part for index, part in enumerate(parts[: asked[-1]]) if index not in asked)
    return Message([parts[index][-MAX_QUESTION_CHARS:] for index in asked], stated)


def _english(text: str) -> tuple[list[str], list[bool]]:
    if shared := _SHARED_ENDING.match(text):
        return [f"{shared[1]} {shared[3]}", f"{shared[2]} {shared[3]}"], [True, True]
    if shared := _SHARED_MIDDLE.fullmatch(text):
        return [f"{shared[1]} {shared[2]}?", f"{shared[3]} {shared[2]}?"], [True, True]
    parts: list[str] = []
    for sentence in sentences(text) or [text]:
        for part in _SECOND_QUESTION.split(sentence) if _OPENS.search(sentence) else [sentence]:
            if parts and not _starts_anew(parts[-1], part):
                parts[-1] += f" {part}"
            else:
                parts.append(part)
    return parts, [bool(_OPENS.search(part)) or part.endswith("?") for part in parts]


def _starts_anew(before: str, part: str) -> bool:
    """A full stop may be within a name, as in "Who directed Kill Bill Vol. Two?"."""
    opening = re.sub(r"(?i)^(?:and|so|but|now|also|then)\W+", "", part)
    return not before.endswith(".") or bool(_OPENS.match(opening) or PRONOUN.search(part) or opening.startswith("I "))


def _chinese(text: str) -> tuple[list[str], list[bool]]:
    parts: list[str] = []
    asks: list[bool] = []
    for clause in filter(None, _CLAUSE.split(text)):
        asking = bool(_ASKS_ZH.search(clause)) or clause.endswith(("？", "?"))
        # "它的电话，你知道吗？" is one question, and so is "门票多少钱，这个我不知道？".
        if parts and asking and _is_empty(clause) and parts[-1].endswith(("，", ",")):
            parts[-1], asks[-1] = parts[-1] + clause, True
        else:
            parts.append(clause)
            asks.append(asking)
    # Before the last question, "是吗，" and "这么便宜呢，" are remarks.
    last = max((index for index, asking in enumerate(asks) if asking), default=0)
    for index, part in enumerate(parts[:last]):
        asks[index] &= not _is_empty(part) and bool(part.endswith(("？", "?")) or _OPEN_ZH.search(part))
    return parts, asks


def _is_empty(clause: str) -> bool:
    return not content(folded_words(PRONOUN.sub("", clause))) and not re.search("在哪|在什么|是谁", clause)
