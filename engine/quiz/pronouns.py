"""The two checks of Faille et al. (section 6.2), and the step that uses a pronoun wherever it passes both."""

import re
from collections.abc import Sequence

from engine.answer.language.grammar import SLOT
from engine.dialogue import Language
from engine.quiz.messages import Category, Mentions, Referent

MAX_REACH = 3  # turns; what was last asked about before that is named again

CATEGORY_OF: dict[str, Category] = {
    **dict.fromkeys(("she", "her", "hers", "她"), "female"),
    **dict.fromkeys(("he", "him", "his", "他"), "male"),
    **dict.fromkeys(("it", "its", "它"), "thing"),
    **dict.fromkeys(("they", "them", "their", "theirs"), "non-binary"),
}
PRONOUN = re.compile(r"\b(?:she|hers?|he|him|his|its?|they|them|theirs?)\b|(?<![其吉])[他她它]", re.IGNORECASE)

# What else a reader could take each pronoun for. The paper counts whatever has no gender as neutral.
_RIVALS: dict[Category, set[Category]] = {
    "female": {"female", "non-binary", "person", "unknown"},
    "male": {"male", "non-binary", "person", "unknown"},
    "non-binary": {"female", "male", "non-binary", "person", "unknown"},
    "thing": {"thing", "no one", "non-binary", "person", "unknown"},
}
# As subject, object and possessive, and in Chinese. Someone non-binary is named: "they" would change the verb.
_FORMS: dict[Category, tuple[str, str, str, str]] = {
    "female": ("she", "her", "her", "她"),
    "male": ("he", "him", "his", "他"),
    "thing": ("it", "it", "its", "它"),
}
_OF_SLOT = re.compile(rf"\b(is|was|are|were) the (?!name of)((?:(?! the | an? | in | by ).)+) of {SLOT}\?$")
_AFTER_AUXILIARY = re.compile(rf"(?:^|\b(?:is|was|does|did|has|had|can) ){SLOT}\b")


def has_right_gender(pronoun: str, referent: Referent) -> bool:
    return CATEGORY_OF[pronoun.lower()] == referent.category


def is_ambiguous(pronoun: str, referent: Referent, turns: Sequence[Mentions]) -> bool:
    """Stricter than the paper, which only wants the referent to be the last of its gender.

    No rival may stand in the turn that last mentioned it, or since. An answer, once revealed, outranks its choices,
    but stays in mind for one turn only.
    """
    reach = turns_back(referent, turns)
    is_in_mind = 0 < reach <= MAX_REACH and (reach == 1 or turns[-reach].subject == referent)
    if not is_in_mind:
        return True
    seen: list[Referent | None] = []
    for turn in turns[-reach:]:
        seen += [turn.subject, turn.answer, *(() if turn.answer == referent else turn.others)]
    rivals = _RIVALS[CATEGORY_OF[pronoun.lower()]]
    return any(other and other != referent and other.category in rivals for other in seen)


def turns_back(referent: Referent, turns: Sequence[Mentions]) -> int:
    """1 if the last turn mentioned it, and 0 if none did."""
    return next((back for back, turn in enumerate(turns[::-1], 1) if referent in (turn.subject, turn.answer)), 0)


def with_pronoun(frame: str, referent: Referent, turns: Sequence[Mentions], language: Language) -> str | None:
    """The question with a pronoun for its X, if one is safe."""
    if referent.category not in _FORMS:
        return None
    subject, object_, possessive, chinese = _FORMS[referent.category]
    if language == "zh":
        pronoun, text = chinese, frame.replace(SLOT, chinese)
    elif f"{SLOT}'s" in frame:
        pronoun, text = possessive, frame.replace(f"{SLOT}'s", possessive)
    elif _OF_SLOT.search(frame):
        pronoun, text = possessive, _OF_SLOT.sub(rf"\1 {possessive} \2?", frame)
    elif re.search(rf"\b(?:of|are|were|do) {SLOT}\b", frame):  # "a tributary of it", "where were it formed"
        return None
    else:
        pronoun = subject if _AFTER_AUXILIARY.search(frame) else object_
        text = re.sub(rf"\b{SLOT}\b", pronoun, frame)
    if not has_right_gender(pronoun, referent) or is_ambiguous(pronoun, referent, turns):
        return None
    return text[0].upper() + text[1:]


def without_pronoun(draft: str) -> list[str]:
    """The draft with X for its pronoun, which has yet to pass the checks. "Her" can be read in two ways."""
    found = PRONOUN.search(draft)
    if not found:
        return []
    slots = {"his": ["'s"], "its": ["'s"], "their": ["'s"], "her": ["", "'s"]}.get(found[0].lower(), [""])
    return [f"{draft[: found.start()]}{SLOT}{ending}{draft[found.end() :]}" for ending in slots]
