import asyncio
from threading import Event

import pytest
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from bot.store import inbox, schema
from bot.store.transactions import is_unavailable, read, write


async def test_a_write_that_fails_takes_none_of_its_batch_with_it(database):
    queued = Event()
    writes = [write(database, lambda _: queued.wait()), *(write(database, inbox.add, n) for n in (1, 2, 1, 3))]
    outcomes = asyncio.gather(*writes, return_exceptions=True)
    await asyncio.sleep(0)
    queued.set()

    assert [isinstance(outcome, Exception) for outcome in await outcomes] == [False, False, False, True, False]
    assert await read(database, inbox.known_updates, range(9)) == {1, 2, 3}


async def test_writers_on_separate_connections_take_turns(database):
    def count_on():
        with database.write() as connection:
            inbox.add(connection, connection.scalar(select(func.count()).select_from(schema.inbox)))

    await asyncio.gather(*(asyncio.to_thread(count_on) for _ in range(20)))
    assert await read(database, inbox.known_updates, range(99)) == set(range(20))


async def test_a_wrong_statement_is_no_outage(database):
    with pytest.raises(DBAPIError) as raised:
        await write(database, lambda connection: connection.exec_driver_sql("SELECT * FROM nowhere"))
    assert not is_unavailable(raised.value)
