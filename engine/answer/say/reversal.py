"""Tells "Paris is the capital of France" from "France is the capital of Paris"."""

from itertools import pairwise

from engine.answer.language.grammar import COPULAS, PREPOSITIONS, root, word_set
from engine.answer.language.meaning import Meaning, roots
from kb.text import HAN, folded_words

SUBJECT, VALUE = "S", "V"
_HAVING = word_set("has have had holds held uses")
# After these, "the continent of Asia" is Asia itself.
_APPOSING = _HAVING | word_set("in on at from to into within under with by")


def is_reversed(words: list[str], label: str, meaning: Meaning) -> bool:
    """`words` is a sentence with S for each of the fact's subjects, and V for each of its values."""
    ends = [index for index, word in enumerate(words) if word in (SUBJECT, VALUE)]
    switches = [index for before, index in pairwise(ends) if words[before] != words[index]]
    if len(switches) != 1:  # subjects and values are mixed up
        return True
    if meaning.topic and meaning.topic.mutual:
        return False
    second = switches[0]
    first = ends[ends.index(second) - 1]
    judge = _chinese_owner if HAN.search(label) else _english_owner
    return words[judge(words, first, second, folded_words(label), meaning)] != SUBJECT


def _english_owner(words: list[str], first: int, second: int, label: list[str], meaning: Meaning) -> int:
    """Which of the two the sentence makes the subject of the property."""
    between, last = words[first + 1 : second], label[-1]
    if "by" in between:
        return second if meaning.topic and meaning.topic.doer else first
    noun = roots([" ".join(label), *(meaning.topic.names if meaning.topic else meaning.names)])
    if last not in PREPOSITIONS or last == "of":
        for end in (first, second):
            if _possesses(words, end, noun):
                return first + second - end if last == "of" else end
    acts = last == "by" or (meaning.topic and meaning.topic.agent)
    # "V directed S". With neither a verb nor an owner, the sentence follows the order of the fact.
    return second if acts and not (COPULAS | _HAVING).intersection(between) else first


def _possesses(words: list[str], end: int, noun: frozenset[str]) -> bool:
    """As in "the capital of E" and "E's capital", but not "has a capital of E" or "is on the continent of E"."""
    if words[end + 1 : end + 2] == ["s"]:
        return True
    start = end
    while (
        start
        and words[start - 1] not in COPULAS
        and not (words[start - 1].isupper() and words[start - 1] != words[end])
    ):
        start -= 1
    phrase = words[start:end]
    keys = [index for index, word in enumerate(phrase) if root(word) in noun]
    if not keys or not {"of", "in", "for", "to", "within"}.intersection(phrase[keys[0] :]):
        return False
    is_opened = phrase[0] in ("the", "a", "an", "one") or not start
    lead = phrase[: keys[0]]
    is_noun = bool(lead) or not (phrase[0].endswith("ed") or phrase[0] == "born")
    return is_opened or (is_noun and not _APPOSING.intersection(lead))


def _chinese_owner(words: list[str], first: int, second: int, label: list[str], meaning: Meaning) -> int:
    between, after = "".join(words[first + 1 : second]), "".join(words[second + 1 :])
    if meaning.topic and meaning.topic.doer and ("由" in between or "作者" in between):
        return second
    if "由" in between or "".join(label) in between:
        return first
    if after.startswith("的") and after[1:]:
        return second
    return second if meaning.topic and meaning.topic.agent and not between.startswith(("的", "是")) else first
