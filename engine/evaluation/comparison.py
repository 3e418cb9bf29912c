"""Each system's figures, with their intervals, and how far they are from its baseline's."""

from collections.abc import Sequence
from statistics import median
from typing import Any, NamedTuple

from engine.evaluation import overlap
from engine.evaluation.answers import Results
from engine.evaluation.cases import Case
from engine.evaluation.intervals import Estimate, Sums, estimate, means, ratio, resampled
from engine.evaluation.replying import Result
from engine.evaluation.scoring import figures, tally
from engine.evaluation.systems import System, baseline_of


class Row(NamedTuple):
    system: System
    cases: int
    figures: dict[str, Estimate | None]
    totals: dict[str, float | None]  # these are no means over cases, and have no interval
    baseline: int | None  # the number of its row, from 1
    differences: dict[str, Estimate | None]

    def as_json(self) -> dict[str, Any]:
        known = {name: found for name, found in self.figures.items() if found}
        return {
            **self.system.model_dump(),
            "cases": self.cases,
            **{name: found and found.value for name, found in self.figures.items()},
            **self.totals,
            "intervals": {name: [found.low, found.high] for name, found in known.items()},
            "baseline": self.baseline,
            "differences": {name: found._asdict() for name, found in self.differences.items() if found},
        }


def compare(cases: Sequence[Case], results: Results) -> list[Row]:
    """Systems that no case could be put to are left out."""
    replied = {
        system: pairs
        for system, own in results.items()
        if (pairs := [(case, result) for case, result in zip(cases, own, strict=True) if result])
    }
    systems, drawn = list(replied), {system: _drawn(pairs) for system, pairs in replied.items()}
    rows = []
    for system, pairs in replied.items():
        own, baseline = drawn[system], baseline_of(system, systems)
        differences = {}
        if baseline:
            differences = {name: estimate(values - drawn[baseline][name]) for name, values in own.items()}
            differences["wrong_relative"] = estimate(ratio(own["wrong"], drawn[baseline]["wrong"]) - 1)
        # A later system of the same model finds the case planned, and its prompt cached.
        is_timed = system.knowledge == "selected" and system == next(s for s in results if s.model == system.model)
        totals = _totals([result for _, result in pairs], is_timed)
        found = {name: estimate(values) for name, values in own.items()}
        rows.append(
            Row(system, len(pairs), found, totals, systems.index(baseline) + 1 if baseline else None, differences)
        )
    return rows


def _drawn(pairs: list[tuple[Case, Result]]) -> dict[str, Sums]:
    """Each figure, on the cases as they are and on every resample."""
    verdicts = tally([result.verdict for _, result in pairs])
    return figures(resampled(verdicts)) | means([_measures(*pair) for pair in pairs])


def _measures(case: Case, result: Result) -> dict[str, float | None]:
    """None where one does not apply to this case."""
    reply, knowledge = result.reply, " ".join(part for fact in case.facts for part in fact)
    measures: dict[str, float | None] = {
        "answered": reply.outcome == "answered",
        "own_words": reply.wording == "model" if reply.outcome == "answered" else None,
        "changed": reply.changed_tokens > 0,
    }
    if overlap.is_installed():
        measures["bleu"] = overlap.bleu(reply.text, case.reference) if case.reference else None
        measures["knowledge_f1"] = overlap.knowledge_f1(reply.text, knowledge) if knowledge else None
    return measures


def _totals(results: list[Result], is_timed: bool) -> dict[str, float | None]:
    texts = [result.reply.text for result in results]
    totals = {f"distinct_{n}": overlap.distinct(texts, n) for n in (1, 2) if overlap.is_installed()}
    return totals | {"median_seconds": round(median(one.reply.seconds for one in results), 2) if is_timed else None}
