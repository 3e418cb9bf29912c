from collections import Counter
from collections.abc import Callable
from datetime import timedelta

from starlette.responses import Response

from bot.console import charts
from bot.console.charts import Series
from bot.console.pages.listing import fresh
from bot.console.visit import Page, Visit
from bot.oversight import activity, gaps
from bot.oversight.review import queue
from bot.store.schema import now

SPANS = (7, 14, 30, 90, 365)
LISTED_GAPS = 5


def _show(visit: Visit) -> Response:
    span, today = visit.number("days", 1, max(SPANS)) or 30, now().date()
    first = today - timedelta(days=span - 1)
    with fresh(visit) as connection:
        by_day = activity.by_day(connection, first, today)
        people = activity.people_since(connection, first)
        waiting, lacking = queue.counts(connection, visit.me.id), gaps.ranked(connection, LISTED_GAPS)
    days, total = list(by_day), Counter[str]()
    for counts in by_day.values():
        total.update(counts)

    def series(name: str, colour: str, measure: Callable[[Counter[str]], float | None]) -> Series:
        return Series(name, colour, [measure(counts) for counts in by_day.values()])

    def bars(*parts: tuple[str, str, str]) -> charts.Chart:
        return charts.bars(
            days, [Series(name, colour, [c[key] for c in by_day.values()]) for name, colour, key in parts]
        )

    latencies = [
        series("Median", "blue", lambda counts: activity.latency(counts, 0.5)),
        series("95th percentile", "amber", lambda counts: activity.latency(counts, 0.95)),
    ]
    fallbacks = series("Fallbacks", "amber", lambda counts: _share(counts["fell_back"], counts["answered"]))
    drawn = {
        "Turns": bars(*((name.capitalize(), name, name) for name in activity.OUTCOMES)),
        "People": bars(("People", "blue", "people")),
        "Ratings": bars(("Thumbs up", "green", "ups"), ("Thumbs down", "red", "downs")),
        "Fallbacks, of answers": charts.lines(days, [fallbacks], "share"),
        "Latency": charts.lines(days, latencies, "seconds"),
        "Quiz answers": bars(("Right", "green", "quiz_right"), ("Wrong or skipped", "grey", "quiz_wrong")),
    }
    figures = [
        ("Turns", total["turns"], "number"),
        ("People", people, "number"),
        ("Answered", _share(total["answered"], total["turns"] - total["chat"]), "share"),
        ("Thumbs up", _share(total["ups"], total["ups"] + total["downs"]), "share"),
        ("Median latency", activity.latency(total, 0.5), "seconds"),
        ("Quiz answers right", _share(total["quiz_right"], total["quiz_answers"]), "share"),
    ]
    return visit.render("overview", span=span, spans=SPANS, figures=figures, drawn=drawn, waiting=waiting, gaps=lacking)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


PAGES = (Page("/", _show),)
