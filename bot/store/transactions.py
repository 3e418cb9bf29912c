"""Runs one short transaction on a thread, so that the event loop never waits for the database."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, exc

from kb.database import Database

P = ParamSpec("P")
T = TypeVar("T")

# The database is down, locked or full: the same work may succeed later.
UNAVAILABLE = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)


async def read(
    database: Database, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    return await asyncio.to_thread(_within, database.read(), lambda connection: work(connection, *args, **kwargs))


async def write(
    database: Database, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    return await asyncio.to_thread(_within, database.write(), lambda connection: work(connection, *args, **kwargs))


def _within(transaction: AbstractContextManager[Connection], work: Callable[[Connection], T]) -> T:
    with transaction as connection:
        return work(connection)
