from sqlalchemy import Connection
from starlette.exceptions import HTTPException
from starlette.responses import Response

from bot.console import charts
from bot.console.pages.listing import fresh
from bot.console.pages.results import sample_replies
from bot.console.visit import Page, Visit
from bot.oversight import comparison, experiments
from bot.oversight.experiments import DECODINGS, Experiment
from bot.oversight.index.search import Filter

_COLOURS = ("amber", "blue")


def _list(visit: Visit) -> Response:
    with visit.database.read() as connection:
        return visit.render("experiments", experiments=experiments.every(connection), decodings=DECODINGS)


def _start(visit: Visit) -> Response:
    with visit.database.write() as connection:
        variants = [visit.text("control"), visit.text("treatment")]
        experiment_id = experiments.start(connection, visit.text("name")[:100], variants)
    return visit.go(f"/experiments/{experiment_id}", "Started.")


def _chosen(visit: Visit, connection: Connection) -> Experiment:
    if not (found := [one for one in experiments.every(connection) if one.id == visit.id()]):
        raise HTTPException(404)
    return found[0]


def _show(visit: Visit) -> Response:
    only_sampled = visit.text("labels") == "sampled"
    with fresh(visit) as connection:
        experiment = _chosen(visit, connection)
        involvement, sizes = comparison.involvement(connection, experiment)
        labels = comparison.labels(connection, experiment, only_sampled)
        groups = list(zip(experiment.variants, _COLOURS, strict=True))
        plot = charts.scatter({group: comparison.points(connection, experiment, group[0]) for group in groups})
    return visit.render(
        "experiment",
        experiment=experiment,
        involvement=involvement,
        sizes=sizes,
        labels=labels,
        only_sampled=only_sampled,
        plot=plot,
        plotted=comparison.PLOTTED_PEOPLE,
    )


def _end(visit: Visit) -> Response:
    with visit.database.write() as connection:
        if not _chosen(visit, connection).ended_at:
            experiments.end(connection)
    return visit.go(notice="Ended. Everyone gets the configured decoder again.")


def _sample(visit: Visit) -> Response:
    with visit.database.read() as connection:
        experiment = _chosen(visit, connection)
    count = sample_replies(visit, Filter(experiment=experiment.id))
    return visit.go(notice=f"Drew {count:,} for review.")


PAGES = (
    Page("/experiments", _list, {"start": _start}),
    Page("/experiments/{id:int}", _show, {"end": _end, "sample": _sample}),
)
