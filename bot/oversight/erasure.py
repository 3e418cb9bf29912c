"""Copies and erases a person's data, and old turns. Tables are found by their keys, so a new one is not missed."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing
from datetime import datetime, time
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, delete, exists, func, or_, select, update

import bot.tables  # noqa: F401 (puts every table on the metadata)
from bot.console.schema import playground
from bot.oversight import options, standing
from bot.oversight.index import search, upkeep
from bot.oversight.options import Option
from bot.oversight.schema import standings
from bot.quiz.schema import attempts, questions, quizzes
from bot.store import log
from bot.store.people import FORGOTTEN, Role, forgotten
from bot.store.schema import conversations, inbox, metadata, now, offers, outbox, people, ratings, turns
from bot.telegram.events import telegram_id
from kb.database import Database, LongWrite

BATCH = 500
VACUUMED_BYTES = 256 * 2**20  # rewriting a larger file would hold up the bot for seconds


def lines_about(connection: Connection, person_id: int) -> Iterator[bytes]:
    for kind, row in _rows_about(connection, person_id):
        yield json.dumps({"kind": kind, **row}, ensure_ascii=False, default=str).encode(errors="replace") + b"\n"


def _rows_about(connection: Connection, person_id: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """What reviewers said of a reply is about the bot, and is left out."""
    theirs = quizzes.c.person_id == person_id
    answered = select(attempts.c.question_id).where(attempts.c.person_id == person_id)
    wanted = {table: table.c.person_id == person_id for table in _referring_to(people) if table is not turns}
    wanted = {people: people.c.id == person_id, **wanted}
    # An open question would give its answer away.
    wanted[questions] = questions.c.closed_at.is_not(None) & or_(
        questions.c.quiz_id.in_(select(quizzes.c.id).where(theirs)), questions.c.id.in_(answered)
    )
    for table in _referring_to(attempts):
        wanted[table] = table.c.attempt_id.in_(answered.with_only_columns(attempts.c.id))
    for entry in log.entries(connection, turns.c.person_id == person_id):
        # A trace would tell them their variant, and a source the operator's folders.
        facts = [{name: part for name, part in fact.items() if name != "source"} for fact in entry["facts"]]
        yield (
            turns.name,
            {name: entry[name] for name in entry if name not in ("trace", "changed_tokens")} | {"facts": facts},
        )
    for table, condition in wanted.items():
        for row in connection.execute(select(table).where(condition).order_by(table.c.id)).mappings():
            yield table.name, dict(row)


def forget(connection: Connection, person_id: int) -> None:
    """An invitation, a block or a limit stays, under a hash of the account: erasing neither gains nor loses one."""
    account = connection.execute(select(people.c.account).where(people.c.id == person_id)).scalar_one()
    held = standing.of(connection, account)
    limited = standing.allowance_and_use(connection, account, held)
    rated = connection.scalars(select(ratings.c.turn_id).where(ratings.c.person_id == person_id)).all()
    while erase_turns(connection, turns.c.person_id == person_id):
        pass
    for table in _referring_to(people):
        _delete(connection, table, table.c.person_id == person_id)
    for start in range(0, len(rated), BATCH):
        upkeep.refresh(connection, rated[start : start + BATCH])
    _forget_chat(connection, account)
    if held and (held.role != Role.GUEST or held.blocked or limited):
        nameless = {"name": "", "language": None, "informed": False, "created_at": datetime.combine(now(), time())}
        hashed = account if account.startswith(FORGOTTEN) else forgotten(account)
        connection.execute(update(people).where(people.c.id == person_id).values(account=hashed, **nameless))
        kept = {"blocked": bool(held.blocked), "allowance": held.allowance, "spent": limited[1] if limited else 0}
        standing.change(connection, person_id, forgotten_at=now(), **kept)
    else:
        connection.execute(delete(people).where(people.c.id == person_id))
    search.merge(connection)
    options.count_up(connection, Option.ERASURES)


def erase_turns(connection: Connection, condition: ColumnElement[bool]) -> bool:
    """A batch of them, with all that was made of them. False once there are none."""
    batch = connection.execute(select(turns.c.id, turns.c.conversation_id).where(condition).limit(BATCH)).all()
    if batch:
        turn_ids, conversation_ids = zip(*batch, strict=True)
        upkeep.remove(connection, turn_ids)
        _delete(connection, turns, turns.c.id.in_(turn_ids))
        is_used = exists().where(turns.c.conversation_id == conversations.c.id)
        _delete(connection, conversations, conversations.c.id.in_(set(conversation_ids)) & ~is_used)
    return bool(batch)


def expire(connection: Connection, before: datetime) -> bool:
    """A batch of what is older. False once there is nothing. Review cards are what people asked to keep."""
    # Ids rise with time, so only the oldest need be looked at.
    oldest = select(turns.c.id).order_by(turns.c.id).limit(BATCH).correlate(None)
    erased = erase_turns(connection, turns.c.id.in_(oldest) & (turns.c.created_at < before))
    for table in (quizzes, playground, offers):
        if old := connection.scalars(select(table.c.id).where(table.c.created_at < before).limit(BATCH)).all():
            _delete(connection, table, table.c.id.in_(old))
            erased = True
    if erased:
        options.count_up(connection, Option.ERASURES)
    return erased


def drop_spent_hashes(connection: Connection) -> None:
    """Of forgotten guests, who were kept only for the day's allowance."""
    idle = select(standings.c.person_id).where(
        standings.c.forgotten_at < datetime.combine(now(), time()),
        ~standings.c.blocked,
        standings.c.allowance.is_(None),
    )
    guests = select(people.c.id).where(people.c.account.startswith(FORGOTTEN), people.c.role == Role.GUEST)
    _delete(connection, people, people.c.id.in_(connection.scalars(guests.where(people.c.id.in_(idle))).all()))


def scrub(database: Database) -> None:
    """After an erasure, clears SQLite's files of what it left in the search index, in pages and in the log."""
    with database.read() as connection:
        erasures = options.get(connection, Option.ERASURES)
    if not erasures:
        return
    if database.is_sqlite:
        writer, merging = LongWrite(database), True
        while merging:
            with writer.step() as connection:
                merging = search.merge(connection)
        if not _rewrite_files(database):
            return
    with database.write() as connection:
        options.take(connection, Option.ERASURES, erasures)


def _rewrite_files(database: Database) -> bool:
    """False where a reader still needs the log."""
    with closing(database.engine.raw_connection()) as pooled:
        sqlite = pooled.driver_connection
        assert isinstance(sqlite, sqlite3.Connection)
        (size,) = sqlite.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
        if size <= VACUUMED_BYTES:
            sqlite.execute("VACUUM")
        pooled.detach()  # its short patience must not reach anyone else
        sqlite.execute("PRAGMA busy_timeout=500")  # writers wait for as long as this does
        return not sqlite.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def _forget_chat(connection: Connection, account: str) -> None:
    """A private chat has its person's address."""
    for table in metadata.sorted_tables:
        if "chat" in table.c and account.removeprefix("telegram:")[:1] != "-":
            _delete(connection, table, table.c.chat == account)
    if (chat_id := telegram_id(account)) and chat_id > 0:
        for table in (outbox, offers):
            _delete(connection, table, table.c.chat_id == chat_id)
    # The oldest in the private chat may be the request itself, which is erased as it is answered.
    in_hand = select(func.min(inbox.c.id)).where(inbox.c.lane == f"{chat_id}/0").correlate(None).scalar_subquery()
    waiting = update(inbox).where(inbox.c.lane.is_not(None), inbox.c.account == account)
    waiting = waiting.where(inbox.c.claimed_by.is_(None), inbox.c.id != func.coalesce(in_hand, 0))
    connection.execute(waiting.values(lane=None, account=None, payload=None, fingerprint=None))


def _referring_to(parent: Table) -> Collection[Table]:
    return [table for table in metadata.sorted_tables if any(key.references(parent) for key in table.foreign_keys)]


def _delete(connection: Connection, table: Table, condition: ColumnElement[bool]) -> None:
    """With every row that depends on these."""
    for child in _referring_to(table):
        for key in child.foreign_keys:
            if key.references(table):
                _delete(connection, child, key.parent.in_(select(key.column).where(condition).correlate(None)))
    connection.execute(delete(table).where(condition))
