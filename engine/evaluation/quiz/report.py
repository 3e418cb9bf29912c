"""The paper's tables, with a row for each system."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from engine.evaluation.intervals import Estimate, estimate, means
from engine.evaluation.quiz.running import Results, System
from engine.evaluation.quiz.scoring import PARTS, PRONOUNS, QUESTIONS, TRIPLES, Scorer, pronoun_in
from engine.evaluation.tables import LEGEND, difference, table, title, with_interval
from engine.training.kgconv import Instance
from engine.training.tasks import triple_key

_WITH_INTERVALS = ("relevant", "gleu", "best_gleu", "own_words", "wrong_gender", "ambiguous")
_COMPARED = ("relevant", "gleu", "best_gleu")


class Row(NamedTuple):
    system: System
    figures: dict[str, Estimate | None]
    differences: dict[str, Estimate | None]  # from the first row
    pronouns: dict[str, int]
    distinct_triples: int
    pronominalised_triples: int

    def as_json(self) -> dict[str, Any]:
        return {
            **self.system.model_dump(),
            **{name: found and found.value for name, found in self.figures.items()},
            "pronouns": self.pronouns,
            "distinct_triples": self.distinct_triples,
            "pronominalised_triples": self.pronominalised_triples,
            "intervals": {name: [found.low, found.high] for name, found in self.figures.items() if found},
            "differences": {name: found._asdict() for name, found in self.differences.items() if found},
        }


def compare(scorer: Scorer, instances: Sequence[Instance], results: Results) -> list[Row]:
    levels = sorted({instance.level for instance in instances})
    drawn, rows = [], list[Row]()
    for system, own in results.items():
        measures = [scorer.measures(*pair) for pair in zip(instances, own, strict=True)]
        for instance, found in zip(instances, measures, strict=True):
            found |= {f"relevant_K+{n}": found["relevant"] if n == instance.level else None for n in levels}
        drawn.append(means(measures))
        differences = {name: estimate(drawn[-1][name] - drawn[0][name]) for name in _COMPARED if rows}
        written = [(triple_key(posed.triple or ""), pronoun_in(posed)) for posed in own if posed]
        rows.append(
            Row(
                system,
                {name: estimate(values) for name, values in drawn[-1].items()},
                differences,
                dict(Counter(pronoun for _, pronoun in written if pronoun).most_common()),
                len({key for key, _ in written if any(key)}),
                len({key for key, pronoun in written if any(key) and pronoun}),
            )
        )
    return rows


def quiz_tables(rows: Sequence[Row], turns: int) -> str:
    def cells(row: Row, names: Sequence[str]) -> dict[str, str]:
        return {"system": row.system.name()} | {title(name): _cell(name, row.figures[name]) for name in names}

    levels = [name for name in rows[0].figures if "K+" in name]
    parts = {
        f"Triples (Table 3), in {turns} turns": [cells(row, ("posed", *TRIPLES)) for row in rows],
        "By distractors, and the unknown parts (Table 7)": [cells(row, (*levels, *PARTS)) for row in rows],
        "Questions (Table 4 and section 6.3)": [cells(row, QUESTIONS) for row in rows],
        "Pronouns (Table 5)": [cells(row, PRONOUNS) | _counts(row) for row in rows],
        f"Less {rows[0].system.name()}": [
            {"system": row.system.name()} | {title(name): difference(found) for name, found in row.differences.items()}
            for row in rows[1:]
        ],
    }
    return "\n\n".join([*(f"{name}\n\n{table(part)}" for name, part in parts.items() if part), LEGEND])


def _cell(name: str, found: Estimate | None) -> str:
    return with_interval(found) if name in _WITH_INTERVALS or not found else f"{found.value:.3f}"


def _counts(row: Row) -> dict[str, str]:
    return {
        "which": ", ".join(f"{pronoun} {count}" for pronoun, count in row.pronouns.items()),
        "distinct triples": f"{row.pronominalised_triples} of {row.distinct_triples}" if row.distinct_triples else "",
    }
