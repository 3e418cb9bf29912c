"""Makes knowledge bases and cases that the selector was never fitted on.

usage: python -m benchmarks.unseen FOLDER KDCONV_DIALOGUES… --laureates NOBEL_JSON

A KdConv case is a question whose reply cites facts and no abstract. The laureates' questions are model-written.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from xopen import xopen

LAUREATES = 60
# A question, and the path to its answer in a laureate's record. Where the record has none, it is to be declined.
QUESTIONS: list[tuple[str, tuple[str | int, ...]]] = [
    ("In which city was {} born?", ("birth", "place", "city", "en")),
    ("What country was {} born in?", ("birth", "place", "country", "en")),
    ("What year was {} born?", ("birth", "date")),
    ("When did {} die?", ("death", "date")),
    ("Where did {} die?", ("death", "place", "city", "en")),
    ("What is {}'s gender?", ("gender",)),
    ("In which category did {} win the Nobel Prize?", ("nobelPrizes", 0, "category", "en")),
    ("In what year was {} awarded the Nobel Prize?", ("nobelPrizes", 0, "awardYear")),
    ("What was the motivation for {}'s prize?", ("nobelPrizes", 0, "motivation", "en")),
    ("Which institution was {} affiliated with?", ("nobelPrizes", 0, "affiliations", 0, "name", "en")),
    ("Who was {} married to?", ("spouse",)),
    ("How many children did {} have?", ("children",)),
]


def _load(path: Path) -> Any:
    with xopen(path, "rb") as stream:
        return json.load(stream)


def _case(history: list[str], text: str, facts: list[list[str]]) -> dict[str, Any]:
    return {"history": history, "text": text, "answers": [fact[2] for fact in facts], "facts": facts}


def _triples(turn: dict[str, Any]) -> list[list[str]]:
    return [[fact["name"], fact["attrname"], fact["attrvalue"]] for fact in turn.get("attrs", [])]


def kdconv_knowledge(dialogues: list[Any]) -> dict[str, list[list[str]]]:
    graph = defaultdict(list)
    for triple in (triple for dialogue in dialogues for turn in dialogue["messages"] for triple in _triples(turn)):
        graph[triple[0]].append(triple)
    return graph


def kdconv_cases(dialogues: list[Any]) -> Iterator[dict[str, Any]]:
    graph = kdconv_knowledge(dialogues)
    for dialogue in dialogues:
        said = [turn["message"] for turn in dialogue["messages"]]
        for index, reply in enumerate(dialogue["messages"][1:]):
            cited = {(subject, attribute) for subject, attribute, _ in _triples(reply)}
            if said[index].endswith(("？", "?")) and len(cited) == 1 and (asked := cited.pop())[1] != "Information":
                facts = [triple for triple in graph[asked[0]] if triple[1] == asked[1]]
                history = said[:index] if index % 2 == 0 else ["", *said[:index]]
                yield _case(history, said[index], facts)


def laureate_cases(laureates: list[Any], chance: random.Random) -> Iterator[dict[str, Any]]:
    for laureate in chance.sample([record for record in laureates if "knownName" in record], LAUREATES):
        name = laureate["knownName"]["en"]
        for question, path in chance.sample(QUESTIONS, 4):
            value = laureate
            try:
                for step in path:
                    value = value[step]
            except KeyError, IndexError:
                value = None
            facts = [[name, str(path[-1]), value[:4] if path[-1] == "date" else value]] if value else []
            yield _case([], question.format(name), facts)


def _write_cases(path: Path, cases: Iterable[dict[str, Any]], chance: random.Random) -> None:
    lines = [json.dumps({"id": f"{path.stem}-{number}", **case}) + "\n" for number, case in enumerate(cases)]
    chance.shuffle(lines)
    path.write_text("".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("kdconv", type=Path, nargs="+")
    parser.add_argument("--laureates", type=Path, required=True)
    arguments, chance = parser.parse_args(), random.Random(0)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for path in arguments.kdconv:
        dialogues, name = _load(path), path.name.partition(".")[0]
        (arguments.folder / f"{name}.json").write_text(json.dumps(kdconv_knowledge(dialogues)))
        _write_cases(arguments.folder / f"{name}.jsonl", kdconv_cases(dialogues), chance)
    cases = laureate_cases(_load(arguments.laureates)["laureates"], chance)
    _write_cases(arguments.folder / "laureates.jsonl", cases, chance)


if __name__ == "__main__":
    main()
