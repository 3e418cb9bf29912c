"""The shapes that a sound question can take, with X for its entity. A small model's draft must have one of them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from engine.answer.language.grammar import PREPOSITIONS, SLOT
from engine.answer.language.meaning import slotted_words
from engine.quiz.brief import Brief, Wanted

_GROUP = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")
_PREPOSITION = "|".join(sorted(PREPOSITIONS | {"into", "under", "about"}))
_PARTICIPLE = r"(?:\w+ed|made|built|sold|held|led|known|written|drawn|found|born|won|run|set|taught|kept|grown|sung)"
_PAST = {"is": "was", "are": "were", "does": "did", "do": "did"}

# P is the property's label.
_NOUN: dict[Wanted, str] = {
    "person": "Who is (the/a/an) P (of/for/in) X",
    "thing": "What is (the/a/an) P (of/for/in) X | Which K is (the/a/an) P of X | Which P (is X in/does X have)"
    " | Which P (does X belong to/does X use/is X associated with/is X part of/is X located in/did X receive)",
    "year": "(In what year/When) (was/is) the P (of/for) X",
    "number": "What is the P (of/for) X",
}
_NOUN["either"] = f"{_NOUN['thing']} | {_NOUN['person']}"
_CHINESE: dict[Wanted, str] = {
    "person": "X的P(是/有)谁 | 谁是X的P",
    "thing": "X(的/)P(是什么/有哪些/是哪个/是哪个K) | X(有/是/属于)(什么/哪些/哪个/哪种)P[的]",
    "year": "X的P是[在](哪一年/哪年/什么时候)",
    "number": "X(的/)P(是/有)多少",
}
_CHINESE_PERSON = re.compile(r"[人者员师长手家]$|导演|主[演唱编任席]|经理")
_CHINESE_PLACE = re.compile(r"(?:地[点区址]?|位置)$")


def sound_questions(brief: Brief) -> list[str]:
    """The plainest comes first."""
    asker = {"person": "Who", "either": "(What/Who)"}.get(brief.wanted, "What")
    found = []
    for pattern in brief.patterns or _by_label(brief).split(" | "):
        for kind in brief.kinds or [""]:
            # The label goes in last, since it may hold brackets and capitals of its own.
            for text in _expanded(re.sub(r"\bW\b", asker, pattern)):
                if kind or "K" not in text:
                    filled = re.sub(r"(?<![A-Za-z])K(?![A-Za-z])", kind, text)
                    found.append(re.sub(r"(?<![A-Za-z])P(?![A-Za-z])", lambda _: brief.property, filled))
    mark = "？" if brief.language == "zh" else "?"
    return [" ".join(text.split()) + mark for text in dict.fromkeys(found)]


def _by_label(brief: Brief) -> str:
    """For a property that nobody foresaw, the grammar of its label decides."""
    label, wanted = brief.property.lower(), brief.wanted
    if brief.language == "zh":
        if wanted in ("thing", "either") and _CHINESE_PLACE.search(label):
            return "X的P(是/在)哪里"
        return _CHINESE[wanted if wanted != "either" else "person" if _CHINESE_PERSON.search(label) else "thing"]
    if not re.fullmatch(r"[a-z][a-z /'-]*", label):
        return _NOUN[wanted].split(" | ")[0]
    asks = {"year": "(In what year/When)"}.get(wanted, "(W/Which K)")
    if by := re.fullmatch(rf"(?:is |was )?({_PARTICIPLE}) by", label):
        return f"Who (was/is) X {by[1]} by | (Who/Which K) {by[1]} X" + f" | What is X {by[1]} by" * (
            wanted != "person"
        )
    if dated := wanted == "year" and re.fullmatch(
        rf"(?:date |year )?({_PARTICIPLE})(?: (?:on|in|at|date|year))?", label
    ):
        return f"{asks} was X {dated[1]}"
    if wanted == "year" and "year" in label.split():
        return _NOUN["number"]
    if has := re.fullmatch(r"has (.+)", label):
        return f"Which {has[1]} does X have | W is (the/a/an) {has[1]} of X"
    if verb := re.fullmatch(rf"(\w+[^s])s ({_PREPOSITION})", label):
        return f"{'(Who/What)' if wanted == 'either' else asks} does X {verb[1]} {verb[2]}"
    if stated := re.fullmatch(rf"(?:is |was )?({_PARTICIPLE}\b.*?) ?({_PREPOSITION})?", label):
        if stated[2]:
            return f"{asks} is X {stated[1]} {stated[2]}" + f" | Where is X {stated[1]}" * (stated[2] in ("in", "at"))
    elif role := re.fullmatch(rf"(?:is )?(.+) ({_PREPOSITION})", label):
        return f"{asks} is X (the/a/an/) {role[1]} {role[2]}"
    if counted := wanted == "number" and re.fullmatch(r"(?:number of )?([a-z ]+[^su]s(?: of [a-z ]+)?)", label):
        return f"How many {counted[1]} does X have | {_NOUN['number']}"
    return _NOUN[wanted] + " | What are the P (of/for/in) X" * label.endswith("s")


@lru_cache(maxsize=4096)
def _expanded(pattern: str) -> tuple[str, ...]:
    """An optional part is left out first."""

    def each(text: str) -> Iterator[str]:
        if not (group := _GROUP.search(text)):
            yield text
            return
        for option in ["", *group[2].split("/")] if group[1] is None else group[1].split("/"):
            yield from each(text[: group.start()] + option + text[group.end() :])

    return tuple(dict.fromkeys(each(pattern)))


def shape(frame: str) -> str:
    """The same for two questions that differ only in ways that leave both sound."""
    text = " ".join(slotted_words(frame))
    text = re.sub(r"^(\w+ )?which\b", r"\1what", text).replace("whom", "who")
    text = re.sub(r"^(\w+ )?what person\b", r"\1who", text).replace(" 了", " 过")
    text = re.sub(rf"^({_PREPOSITION}) (wh.*)", r"\2 \1", text)
    text = re.sub(r"^(what year .*) in$", r"\1", text)
    text = re.sub(r"^what (is|was) the name of the ", r"what \1 the ", text)
    return re.sub(rf"\b(is|was|are|were) {SLOT} s (.+)", rf"\1 the \2 of {SLOT}", text)


def in_past(frame: str) -> str:
    return re.sub(r"\b(?:is|are|does|do)\b", lambda verb: _PAST[verb[0]], frame, count=1)
