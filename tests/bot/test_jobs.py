from datetime import timedelta

from sqlalchemy import select, update

from bot.jobs import running_jobs
from bot.settings import Settings
from bot.store import inbox, invitations, schema
from bot.store.people import Role
from tests.bot_api import eventually


async def test_old_ids_and_expired_links_are_pruned_at_start(database, monkeypatch):
    monkeypatch.setitem(invitations.LIFETIME, Role.OWNER, timedelta(seconds=-1))
    with database.write() as connection:
        inbox.add(connection, 1)
        inbox.add(connection, 2, lane="old but still waiting")
        connection.execute(update(schema.inbox).values(created_at=schema.now() - 2 * inbox.MEMORY))
        inbox.add(connection, 3)
        invitations.issue(connection, Role.OWNER)
        invitations.issue(connection, Role.MEMBER)

    def left(column):
        with database.read() as connection:
            return set(connection.scalars(select(column)))

    with running_jobs(database, Settings().wikimedia):
        await eventually(lambda: left(schema.invitations.c.role) == {Role.MEMBER})
    assert left(schema.inbox.c.update_id) == {2, 3}
