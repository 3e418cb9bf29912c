"""Reads from word order which end of a property X is at. "Who influenced X" is not "who did X influence"."""

from collections.abc import Iterator

from engine.answer.language.grammar import COPULAS, PREPOSITIONS, SLOT, content, root, word_set
from engine.answer.language.meaning import Meaning
from kb.text import HAN, folded_words

_ARTICLES = word_set("a an the one")
_AGENT_ENDINGS = ("er", "or", "ers", "ors", "ist", "ant", "ect")
_IRREGULAR_PAST = word_set("wrote written won made sang sung built led shot")


def reads_backwards(words: list[str], meaning: Meaning) -> bool | None:
    """True where X is the property's value, False where it is the subject, and None where the order doesn't say."""
    if SLOT not in words or (meaning.topic and meaning.topic.mutual):
        return None
    words = [word for word in words if word not in _ARTICLES]
    at, rooted = words.index(SLOT), [root(word) for word in words]
    for name in _names(meaning):
        if HAN.match(name[0]):
            found = _chinese("".join(words), "".join(name))
        else:
            keys = {root(word) for word in content(name)}
            places = [index for index, word in enumerate(rooted) if word in keys]
            said = keys and (keys <= {*rooted} or (name[-1] in PREPOSITIONS and root(name[0]) in rooted))
            found = _english(words, at, places, name) if said and places else None
        if found is not None:
            return found
    return _by_verb(words, at, meaning) if meaning.topic and meaning.topic.agent else None


def _names(meaning: Meaning) -> Iterator[list[str]]:
    """Labels first. Among aliases only phrases such as "born in": a noun there may well name the other end."""
    labels = [*meaning.labels, *(meaning.topic.names[:1] if meaning.topic else ())]
    yield from filter(None, map(folded_words, labels))
    yield from (name for name in map(folded_words, meaning.names) if name[1:] and name[-1] in PREPOSITIONS)


def _english(words: list[str], at: int, places: list[int], name: list[str]) -> bool | None:
    first, last = places[0], places[-1]
    before, after = words[at - 1] if at else "", words[at + 1 : first]
    owned = (last < at and words[last + 1 : at] == ["of"]) or (at < first and after[:1] == ["s"])
    if name[-1] == "by":
        return _does_it(words, at, last)
    if name[-1] in PREPOSITIONS:
        if first < at and before == name[-1]:
            return True
        return owned if at < first and (owned or name[-1] in words[last:] or words[0] == name[-1]) else None
    if owned:
        return False
    is_one = at < first and "of" in words[last + 1 : last + 2] and before not in PREPOSITIONS
    return True if is_one and {before, *after} & COPULAS and not content(after) else None


def _by_verb(words: list[str], at: int, meaning: Meaning) -> bool | None:
    verbs = [
        index
        for index, word in enumerate(words)
        if root(word) in meaning.vocabulary
        and not word.endswith(_AGENT_ENDINGS)
        and (word.endswith("ed") or word in _IRREGULAR_PAST or (index == at + 1 and "did" in words[:at]))
    ]
    return _does_it(words, at, verbs[-1]) if verbs else None


def _does_it(words: list[str], at: int, verb: int) -> bool | None:
    if verb < at:
        return words[at - 1] == "by"
    if "by" in words[verb:] or words[0] == "by" or words[at + 1] == "s":
        return False
    passive = COPULAS.intersection(words[:verb]) and words[verb].endswith(("ed", "en", "de", "t")) and verb - at <= 2
    return None if passive and not {"who", "that"} & {*words[1:at]} and words[-1] != words[verb] else True


def _chinese(text: str, name: str) -> bool | None:
    if f"{SLOT}的{name}" in text or f"{SLOT}{name}是" in text:
        return False
    _, _, after = text.partition(f"{SLOT}是")
    return True if f"{name}是{SLOT}" in text or f"的{name}" in after else None
