"""Judges quizzes from their printed lines and a Wikidata dump. It shares no code with what made them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from anyascii import anyascii
from pyoxigraph import Literal, RdfFormat, parse
from xopen import xopen

Line = dict[str, Any]  # as `twinsay quiz --json` prints it

HUMAN, WOMAN, MAN = "Q5", "Q6581072", "Q6581097"
GENDERS = {WOMAN: "feminine", "Q1052281": "feminine", MAN: "masculine", "Q2449503": "masculine"}
PRONOUNS = {
    **dict.fromkeys(("she", "her", "hers"), "feminine"),
    **dict.fromkeys(("he", "him", "his"), "masculine"),
    **dict.fromkeys(("it", "its"), "neutral"),
    **dict.fromkeys(("they", "them", "their"), "other"),
}
DULL = {"instance of", "subclass of", "sex or gender"}


def _last(iri: str) -> str:
    return re.split("[/#]", iri)[-1]


def _plain(text: str) -> str:
    return f" {' '.join(re.findall('[a-z0-9]+', anyascii(text).lower()))} "


class Graph:
    def __init__(self, dump: Path) -> None:
        self.facts: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self.labels: dict[str, str] = {}
        with xopen(dump, "rb") as file:
            for triple in parse(file, RdfFormat.N_TRIPLES):
                subject, prop, value = _last(triple.subject.value), _last(triple.predicate.value), triple.object
                if not isinstance(value, Literal):
                    self.facts[subject][prop].add(_last(value.value))
                elif prop == "label" and value.language == "en":
                    self.labels[subject] = value.value
                elif prop.startswith("P"):
                    self.facts[subject][prop].add(value.value)
        self._properties = {label: key for key, label in self.labels.items() if key.startswith("P")}
        self._named: defaultdict[str, set[str]] = defaultdict(set)
        for key, label in self.labels.items():
            self._named[label].add(key)

    def values(self, subject: str, prop: str) -> set[str]:
        return self.facts[subject][self._properties.get(prop, prop)]

    def named(self, label: str) -> set[str]:
        return self._named[label]

    def gender(self, entity: str) -> str:
        """As in the paper, what has none is neutral."""
        genders = {GENDERS.get(value, "other") for value in self.values(entity, "P21")}
        return "neutral" if not genders else genders.pop() if len(genders) == 1 else "other"

    def can_be_it(self, entity: str) -> bool:
        return bool(kinds := self.values(entity, "P31")) and HUMAN not in kinds


def audit(graph: Graph, topic: str, lines: Sequence[Line]) -> Iterator[tuple[Line, Counter[str]]]:
    """What is so of each question."""
    reached, pairs, spent, mentioned, seen = {topic}, set[frozenset[str]](), set[tuple[str, str]](), list[str](), ""
    for line in lines:
        fact, backwards = line["fact"], line["asks"] == "subject"
        subject, prop, value = (
            _last(fact["subject_id"]),
            fact["property"],
            _last(fact["value_id"] or "") or fact["value"],
        )
        given, answer = (value, subject) if backwards else (subject, value)
        name = re.sub(r" \(.*\)$", "", fact["value" if backwards else "subject"])
        unnamed = _plain(line["question"]).replace(_plain(name), " ")
        pronouns = [PRONOUNS[word] for word in unnamed.split() if word in PRONOUNS]
        gender = graph.gender(given)
        last = next((entity for entity in reversed(mentioned) if graph.gender(entity) == gender), None)
        seen += _plain(line["question"])
        wrong = [choice for choice in line["choices"] if choice not in line["answers"]]
        true = graph.values(subject, prop)
        offered = [graph.named(choice) for choice in wrong]
        kinds = graph.values(answer, "P31")
        is_year = not fact["value_id"] and re.match(r"-?\d{4}", value)
        found = {
            "questions": True,
            "relevant": given in reached and prop not in DULL,
            "invented": not any(value == held or (is_year and held.startswith(value)) for held in true),
            "repeated": frozenset((subject, value, prop)) in pairs or bool({(subject, prop), (given, prop)} & spent),
            "given away": _plain(value[:4] if is_year else line["answers"][0]) in seen,
            "with a pronoun": bool(pronouns),
            "without its subject": not pronouns and _plain(name) not in _plain(line["question"]),
            "wrong gender": any(p != gender or (p == "neutral" and not graph.can_be_it(given)) for p in pronouns),
            "ambiguous": bool(pronouns) and last != given,
            "in the model's words": line["wording"] == "model",
            "with choices": bool(wrong),
            "with four choices": len(wrong) == 3,
            "true but offered": any(
                any(value in graph.values(e, prop) for e in entities) if backwards else entities & true
                for entities in offered
            )
            or (bool(wrong) and len(wrong) != len(line["choices"]) - 1),
            "a choice shares no class with the answer": bool(kinds)
            and any(not any(kinds & graph.values(e, "P31") for e in entities) for entities in offered),
        }
        yield line, Counter({key: int(holds) for key, holds in found.items()})
        pairs.add(frozenset((subject, value, prop)))
        spent |= {(subject, prop), (given, prop)}
        mentioned += [given, *([answer] if fact["value_id"] else [])]
        reached.add(answer)
        seen += _plain(line["answers"][0])
