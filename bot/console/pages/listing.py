"""What several pages read."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Row, Select, select
from starlette.exceptions import HTTPException

from bot.console.visit import Visit
from bot.oversight.index import upkeep
from bot.store.log import thumbs
from bot.store.schema import people, turns

AnyRow = Row[*tuple[Any, ...]]

INDEXED_FOR_A_PAGE = 200
TURNS = select(turns, people.c.name, people.c.account, thumbs("ups", 1), thumbs("downs", -1)).join(people)


@contextmanager
def fresh(visit: Visit) -> Iterator[Connection]:
    """Reads with the latest turns indexed. A long backlog is left to the job, and the page says so."""
    with visit.database.read() as connection:
        visit.request.state.indexing = upkeep.backlog(connection) > INDEXED_FOR_A_PAGE
    if not visit.request.state.indexing:
        upkeep.catch_up(visit.database, INDEXED_FOR_A_PAGE)
    with visit.database.read() as connection:
        yield connection


def turns_newest_first(connection: Connection, ids: Collection[int]) -> Sequence[AnyRow]:
    return connection.execute(TURNS.where(turns.c.id.in_(ids)).order_by(turns.c.id.desc())).all()


def one(connection: Connection, query: Select[*tuple[Any, ...]]) -> AnyRow:
    if (row := connection.execute(query).first()) is None:
        raise HTTPException(404)
    return row
