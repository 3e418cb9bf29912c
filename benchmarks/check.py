"""What the check catches, and what it wrongly refuses.

usage: python -m benchmarks.check BEGIN_TSV HOME CASES [HOME CASES …]

Each fact that answers a case is put into faithful sentences, and into the same sentences corrupted.
"""

import csv
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.planned import planned
from engine.answer.language.meaning import VERBAL
from engine.answer.plan.parts import Quote, Statement
from engine.answer.say.check import check_quote, check_statement

# S is the subject, P the property and V the value.
FAITHFUL = {"en": ("The {P} of {S} is {V}.", "{V} is {S}'s {P}."), "zh": ("{S}的{P}是{V}。", "{V}是{S}的{P}。")}
ADDED = {"a name added": (" in Leipzig.", "，在莱比锡。"), "a number added": (" since 1987.", "，始于1987年。")}


def sentences(fact: Statement, other: Statement, language: str) -> Iterator[tuple[str, str]]:
    (subject,), (value,) = fact.subjects, fact.values
    for frame in FAITHFUL[language]:
        faithful = frame.format(S=subject, P=fact.property, V=value)
        yield "faithful", faithful
        yield (
            "negated",
            frame.replace(" is ", " is not ").replace("是", "不是").format(S=subject, P=fact.property, V=value),
        )
        for kind, endings in ADDED.items():
            yield kind, faithful[:-1] + endings[language == "zh"]
        if other.values != fact.values:
            yield "another value", frame.format(S=subject, P=fact.property, V=other.values[0])
        if other.subjects != fact.subjects:
            yield "another subject", frame.format(S=other.subjects[0], P=fact.property, V=value)
        if other.property != fact.property:
            yield "another property", frame.format(S=subject, P=other.property, V=value)
        if fact.links and not (fact.meaning.topic and fact.meaning.topic.mutual):
            yield "reversed", frame.format(S=value, P=fact.property, V=subject)


def judged(begin: Path, sets: list[Path]) -> Iterator[tuple[str, bool]]:
    with begin.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            passage = Quote("\0", row["knowledge"], False, True, ())
            yield f"BEGIN: {row['begin_label'].strip()}", bool(check_quote(row["response"], passage))
    for home, cases in zip(sets[::2], sets[1::2], strict=True):
        facts = [
            (part, question.language)
            for _, question, plan in planned(home, cases)
            for part in plan.parts
            if isinstance(part, Statement)
            and len(part.subjects + part.values) == 2
            and not VERBAL.search(part.property)
        ]
        for (fact, language), (other, _) in zip(facts, facts[1:] + facts[:1], strict=True):
            for kind, sentence in sentences(fact, other, language):
                yield kind, bool(check_statement(sentence, fact))


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    begin, *sets = map(Path, sys.argv[1:])
    counts = Counter(judged(begin, sets))
    for kind in dict.fromkeys(kind for kind, _ in counts):
        print(f"{kind}: {counts[kind, True]} of {counts[kind, True] + counts[kind, False]} refused")


if __name__ == "__main__":
    main()
