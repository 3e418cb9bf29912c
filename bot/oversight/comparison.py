"""What an experiment shows: each measure for each variant, and how far the treatment is from the control."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Float, case, cast, func, literal, select

from bot.oversight import statistics
from bot.oversight.experiments import Experiment
from bot.oversight.index.schema import subjects, summaries
from bot.oversight.review.labels import majority
from bot.oversight.schema import items, votes
from bot.oversight.statistics import Estimate, Moments

LONG_CONVERSATION = 10  # rounds
PLOTTED_PEOPLE = 400

Unit = Literal["number", "seconds", "share"]
_Decided = dict[tuple[str, str], list[Counter[str]]]  # by criterion and variant: how often each unit got each label


class Measure(NamedTuple):
    name: str
    unit: Unit
    estimates: list[Estimate | None]  # in the order of the variants
    difference: Estimate | None  # the last variant's, less the first's


# Each one's name, unit, criterion, greatest value, and the score of a majority's label.
_LABELS: tuple[tuple[str, Unit, str, float, Callable[[str], float]], ...] = (
    ("Factual", "share", "verdict", 1, "factual".__eq__),
    ("Generic", "share", "verdict", 1, "generic".__eq__),
    ("Spurious", "share", "verdict", 1, "spurious".__eq__),
    ("Coherence", "number", "coherence", 2, float),
    ("Informativeness", "number", "informativeness", 2, float),
    ("Inconsistency", "share", "inconsistency", 1, float),
    ("Hallucination", "share", "hallucination", 1, float),
)


def involvement(connection: Connection, experiment: Experiment) -> tuple[list[Measure], list[dict[str, int]]]:
    """Table 4 of the paper, with ratings. Then each variant's people, turns, and greatest rounds and seconds."""
    rounds, seconds, ups, downs = (cast(subjects.c[name], Float) for name in ("turns", "engaged", "ups", "downs"))
    one = literal(1)
    sums = [
        *_moments(rounds, one),
        *_moments(seconds, one),
        *_moments(ups, ups + downs),
        func.sum(case((rounds > LONG_CONVERSATION, 1), else_=0)),
        *map(func.max, (rounds, seconds)),
    ]
    query = select(subjects.c.variant, *sums).where(subjects.c.experiment_id == experiment.id)
    found = {variant: row for variant, *row in connection.execute(query.group_by(subjects.c.variant))}
    rows = [found.get(variant, [0] * len(sums)) for variant in experiment.variants]
    shares = [statistics.share(row[18], row[0]) for row in rows]
    measures = [
        _of_ratios("Rounds a person", "number", [Moments(*row[:6]) for row in rows]),
        _of_ratios("Time a person", "seconds", [Moments(*row[6:12]) for row in rows]),
        _measure(f"People past {LONG_CONVERSATION} rounds", "share", shares, statistics.difference_of_shares),
        _of_ratios("Thumbs up, of ratings", "share", [Moments(*row[12:18]) for row in rows], 1),
    ]
    sizes = [{"people": row[0], "turns": row[1], "most_rounds": row[19], "most_seconds": row[20]} for row in rows]
    return measures, [{name: int(size) for name, size in of_variant.items()} for of_variant in sizes]


def labels(connection: Connection, experiment: Experiment, only_sampled: bool) -> list[Measure]:
    """By majority vote. The queue puts failures first, so only a random sample speaks for a variant's replies."""
    wanted = [summaries.c.experiment_id == experiment.id, *[items.c.sampled] * only_sampled]
    return _label_measures(_decided(connection, summaries.c.person_id, *wanted), experiment.variants)


def sampled_labels(connection: Connection) -> tuple[list[str], list[Measure]]:
    """Table 2 of the paper: the variants that have labelled samples, and their measures. The reply is the unit."""
    decided = _decided(connection, None, items.c.sampled)
    variants = sorted({variant for _, variant in decided} - {""})
    return variants, _label_measures(decided, variants) if variants else []


def _decided(connection: Connection, person: ColumnElement[int] | None, *wanted: ColumnElement[bool]) -> _Decided:
    alike = [votes.c.criterion, summaries.c.variant, votes.c.ballots, *([] if person is None else [person])]
    voted = votes.join(items).join(summaries, summaries.c.id == items.c.turn_id)
    counted = select(func.count(), *alike).select_from(voted).where(votes.c.criterion != "fine", *wanted)
    totals: defaultdict[tuple[str, str], defaultdict[object, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for count, criterion, variant, ballots, *whose in connection.execute(counted.group_by(*alike)):
        if label := majority(ballots):
            for unit in whose or ((ballots, n) for n in range(count)):
                totals[criterion, variant][unit][label] += count if whose else 1
    return {key: list(by_unit.values()) for key, by_unit in totals.items()}


def _label_measures(decided: _Decided, variants: Sequence[str]) -> list[Measure]:
    return [
        _of_ratios(name, unit, [_scored(decided.get((criterion, v), []), score) for v in variants], most)
        for name, unit, criterion, most, score in _LABELS
    ]


def points(connection: Connection, experiment: Experiment, variant: str) -> list[tuple[int, int]]:
    """Seconds and rounds, for Figure 5 of the paper: of the people who came first, where there are too many."""
    theirs = subjects.c.experiment_id == experiment.id, subjects.c.variant == variant
    query = select(subjects.c.engaged, subjects.c.turns).where(*theirs).order_by(subjects.c.person_id)
    return [(seconds, rounds) for seconds, rounds in connection.execute(query.limit(PLOTTED_PEOPLE))]


def _moments(y: ColumnElement[Any], x: ColumnElement[Any]) -> list[ColumnElement[Any]]:
    return [func.sum(term) for term in (case((x > 0, 1), else_=0), y, x, y * y, x * x, x * y)]


def _scored(units: Sequence[Counter[str]], score: Callable[[str], float]) -> Moments:
    return Moments.of((sum(score(label) * count for label, count in unit.items()), unit.total()) for unit in units)


def _of_ratios(name: str, unit: Unit, sums: Sequence[Moments], most: float = float("inf")) -> Measure:
    return _measure(name, unit, [statistics.ratio(one, most) for one in sums], statistics.difference_of_ratios)


def _measure(
    name: str, unit: Unit, estimates: list[Estimate | None], subtract: Callable[[Estimate, Estimate], Estimate]
) -> Measure:
    control, treated = estimates[0], estimates[-1]
    return Measure(name, unit, estimates, subtract(treated, control) if control and treated else None)
