"""What an experiment shows: each measure for each variant, and how far the treatment is from the control."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Float, case, cast, func, literal, select

from bot.oversight import statistics
from bot.oversight.experiments import Experiment
from bot.oversight.index import search
from bot.oversight.index.schema import subjects, summaries
from bot.oversight.review import queue
from bot.oversight.review.labels import majority
from bot.oversight.schema import items, votes
from bot.oversight.statistics import Estimate, Moments

LONG_CONVERSATION = 10  # rounds
PLOTTED_PEOPLE = 400
SAMPLED_FROM = 100_000  # of the newest turns

Unit = Literal["number", "seconds", "share"]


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
    ("Coherence, 0 to 2", "number", "coherence", 2, float),
    ("Informativeness, 0 to 2", "number", "informativeness", 2, float),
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
    reviewed = select(items.c.id, summaries.c.variant, summaries.c.person_id).join(
        summaries, summaries.c.id == items.c.turn_id
    )
    reviewed = reviewed.where(items.c.id.in_(select(votes.c.item_id).where(votes.c.criterion == "verdict")))
    reviewed = reviewed.where(summaries.c.experiment_id == experiment.id, items.c.sampled if only_sampled else True)
    whose = reviewed.subquery()
    alike = (votes.c.criterion, votes.c.ballots, whose.c.variant, whose.c.person_id)
    counted = select(*alike, func.count()).join(whose, whose.c.id == votes.c.item_id).group_by(*alike)
    decided: defaultdict[tuple[str, str], list[tuple[int, str, int]]] = defaultdict(list)
    for criterion, ballots, variant, person_id, count in connection.execute(counted):
        if label := majority(ballots):
            decided[criterion, variant].append((person_id, label, count))
    return [
        _of_ratios(name, unit, [_by_person(decided[criterion, v], score) for v in experiment.variants], most)
        for name, unit, criterion, most, score in _LABELS
    ]


def points(connection: Connection, experiment: Experiment, variant: str) -> list[tuple[int, int]]:
    """Seconds and rounds, for Figure 5 of the paper: of the people who came first, where there are too many."""
    theirs = subjects.c.experiment_id == experiment.id, subjects.c.variant == variant
    query = select(subjects.c.engaged, subjects.c.turns).where(*theirs).order_by(subjects.c.person_id)
    return [(seconds, rounds) for seconds, rounds in connection.execute(query.limit(PLOTTED_PEOPLE))]


def send_to_review(connection: Connection, experiment: Experiment, size: int, random: Random) -> int:
    """The variants are drawn together and come in no order, so that a reviewer cannot tell them apart."""
    turn_ids = search.find(connection, search.Filter(experiment=experiment.id), SAMPLED_FROM)
    return queue.add_sample(connection, turn_ids, size, random)


def _moments(y: ColumnElement[Any], x: ColumnElement[Any]) -> list[ColumnElement[Any]]:
    return [func.sum(term) for term in (case((x > 0, 1), else_=0), y, x, y * y, x * x, x * y)]


def _by_person(decided: Sequence[tuple[int, str, int]], score: Callable[[str], float]) -> Moments:
    totals: dict[int, tuple[float, float]] = {}
    for person_id, label, count in decided:
        scored, counted = totals.get(person_id, (0, 0))
        totals[person_id] = scored + score(label) * count, counted + count
    return Moments.of(totals.values())


def _of_ratios(name: str, unit: Unit, sums: Sequence[Moments], most: float = float("inf")) -> Measure:
    return _measure(name, unit, [statistics.ratio(one, most) for one in sums], statistics.difference_of_ratios)


def _measure(
    name: str, unit: Unit, estimates: list[Estimate | None], subtract: Callable[[Estimate, Estimate], Estimate]
) -> Measure:
    control, treated = estimates[0], estimates[-1]
    return Measure(name, unit, estimates, subtract(treated, control) if control and treated else None)
