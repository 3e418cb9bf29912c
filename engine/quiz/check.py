"""Holds a drafted question against its fact. Its words are closed, so it can add no name, number or other fact."""

import re
from typing import NamedTuple

from engine.answer.language.grammar import SLOT
from engine.answer.language.meaning import roots, slotted_words
from engine.quiz.brief import Brief
from engine.quiz.pronouns import without_pronoun
from engine.quiz.shapes import in_past, shape, sound_questions

_LIGHT = roots(["year date time receive"])
_SINGULAR = {"are": "is", "were": "was", "do": "does"}
_PLURAL = re.compile(rf"\b(?:are|were|do)(?= {SLOT}\b(?!'))")


class Checked(NamedTuple):
    frame: str  # the question, with X for its entity
    fault: str | None = None


def check_question(draft: str, brief: Brief) -> Checked:
    draft = " ".join(draft.replace("’", "'").split())
    if not draft.endswith(("?", "？")):
        return Checked(draft, "it is no question")
    frames = _framed(draft, brief.name) or without_pronoun(draft)
    if not frames:
        return Checked(draft, "it leaves out its subject")
    sound = sound_questions(brief)
    present = {shape(question) for question in sound}
    past = {shape(in_past(question)) for question in sound}
    for frame in frames:
        singular = _PLURAL.sub(lambda verb: _SINGULAR[verb[0]], frame) if brief.name.endswith("s") else frame
        if shape(singular) in present | past or _dates_its_event(frame, brief):
            return Checked(_in_tense(frame, brief, past - present))
    allowed = {word for question in sound for word in slotted_words(f"{question} {in_past(question)} what which s")}
    if added := [word for word in slotted_words(frames[0]) if word not in allowed]:
        return Checked(frames[0], f"it adds {' '.join(added)!r}")
    return Checked(frames[0], "it asks for something else, or badly")


def plain_question(brief: Brief) -> str:
    """For when no draft passes."""
    first = sound_questions(brief)[0]
    return in_past(first) if brief.tense != "present" else first


def _dates_its_event(frame: str, brief: Brief) -> bool:
    """The model may make a verb of an unforeseen date's label, as "was X hired" of "hire date"."""
    event = re.fullmatch(rf"(?:In what year|When) (?:was|did) {SLOT} ([\w ]+)\?", frame)
    if not event or brief.wanted != "year" or brief.patterns:
        return False
    return roots([event[1]]) - _LIGHT == roots([brief.property]) - _LIGHT != frozenset()


def _framed(draft: str, name: str) -> list[str]:
    body = re.escape(name.replace("’", "'").removeprefix("the ")).replace(r"\ ", " ?")
    pattern = rf"(?:\bthe )?[《“\"]?(?<![A-Za-z0-9]){body}(?![A-Za-z0-9])[》”\"]?"
    found = list(re.finditer(pattern, draft, re.IGNORECASE))
    # A name can be a word of the question too, as in "Which country is Country from?".
    frames = [f"{draft[: match.start()]}{SLOT}{draft[match.end() :]}" for match in found]
    return [re.sub(rf"{SLOT}'(?!s)", f"{SLOT}'s", frame) for frame in frames]


def _in_tense(frame: str, brief: Brief, turned: set[str]) -> str:
    """The model is not told who is dead, nor which country is no more. `turned` are present shapes put in the past."""
    if brief.tense == "past":
        return in_past(frame)
    if brief.tense == "present" and shape(frame) in turned:
        return re.sub(r"\b(?:was|were|did)\b", lambda verb: {"was": "is", "were": "are"}.get(verb[0], "does"), frame)
    return frame
