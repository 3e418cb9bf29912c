"""Has the model word one part of a plan. What fails the check is stated plainly instead."""

import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from engine.answer.language.meaning import VERBAL
from engine.answer.language.phrases import Phrases, sentence_case
from engine.answer.plan.parts import Listing, Part, Quote, Statement
from engine.answer.say.check import check_quote, check_statement
from engine.answer.say.prompts import EXAMPLES, knowledge_line, prompts
from engine.decoding.chat_model import ChatModel
from engine.decoding.copying import completion
from engine.decoding.rules import Decoding
from engine.dialogue import Exchange

MAX_WORDED_CHARS = 600  # a longer value is given as it is stored
ECHOED_CHARS = 80
_ONE_NOUN = re.compile(r"(?:\w+ )?\w*[^\Ws]")


@dataclass(frozen=True)
class Said:
    text: str
    by_model: bool
    attempts: list[dict[str, Any]]


def say(
    model: ChatModel,
    decoding: Decoding,
    phrases: Phrases,
    part: Statement | Quote,
    question: str,
    history: Sequence[Exchange],
    checked: bool,
) -> Said:
    """A refused sentence has often echoed the user's words, so a second attempt puts the question in the fact's own."""
    plain = plainly(phrases, part)
    attempts: list[dict[str, Any]] = []
    tries = [(question, history)] + ([(part.plain_question, ())] if isinstance(part, Statement) else [])
    is_flag = isinstance(part, Statement) and part.flag() is not None  # "the vegan of X is no" is no sentence
    for asked, before in tries if len(plain) <= MAX_WORDED_CHARS and not is_flag else ():
        both = prompts(EXAMPLES[phrases.language], knowledge_line(phrases, part), asked, before, decoding)
        complete = None if attempts else _copying(phrases, part)
        written = model.write(*both, decoding.rule, _likely(phrases, part, asked), complete=complete)
        fault = check(written.text, part) if written.finished else "it runs on"
        attempts.append(asdict(written) | {"fault": fault})
        if not fault or not checked:
            return Said(phrases.sentence(written.text), True, attempts)
    return Said(plain, False, attempts)


def check(reply: str, part: Statement | Quote) -> str | None:
    return check_statement(reply, part) if isinstance(part, Statement) else check_quote(reply, part)


def plainly(phrases: Phrases, part: Part) -> str:
    if isinstance(part, str | Listing):
        return part if isinstance(part, str) else part.text
    if isinstance(part, Statement):
        subject, value = phrases.listed(part.subjects), phrases.listed(part.values)
        by_noun = phrases.fact_backwards if part.backwards else phrases.fact
        pattern = phrases.fact_by_verb if VERBAL.search(part.property) or part.flag() is not None else by_noun
        if pattern == phrases.fact and part.links and len(part.values) == 1 and _ONE_NOUN.fullmatch(part.property):
            pattern = phrases.fact_of_one
        if part.backwards and part.meaning.topic and part.meaning.topic.key == "kind":
            pattern = phrases.examples
        if subject.endswith("s"):
            pattern = pattern.replace("{subject}'s", "{subject}'")
        return sentence_case(phrases.sentence(pattern.format(subject=subject, property=part.property, value=value)))
    if part.subject in part.text and not part.is_description:
        return phrases.sentence(part.text)
    return sentence_case(phrases.sentence(phrases.described.format(entity=part.subject, description=part.text)))


def _copying(phrases: Phrases, part: Statement | Quote) -> Callable[[str], str]:
    if isinstance(part, Quote):
        return partial(completion, spans=[part.text], context=part.subject)
    # A long list is copied as one, so that no item is dropped.
    sides = (side if len(side) <= 2 else [phrases.listed(side)] for side in (part.subjects, part.values))
    return partial(completion, spans=[text.rstrip(".。") for side in sides for text in side], context=part.property)


def _likely(phrases: Phrases, part: Statement | Quote, question: str) -> list[str]:
    if isinstance(part, Quote):
        return [phrases.sentence(part.text), f"{part.subject}{phrases.space}{phrases.sentence(part.text)}"]
    subject, value = phrases.listed(part.subjects), phrases.sentence(phrases.listed(part.values))
    if phrases.language == "zh":
        return [f"{subject}的{part.property}是{value}"]
    echo = question[-ECHOED_CHARS:].rstrip("?. ")  # an English reply tends to repeat a stretch of its question
    return [f"The {part.property} of {subject} is {value}", f"{subject} is {value}", f"{echo} is {value}"]
