"""What the operator asked for. Each topic keeps what was fetched for it; together they are one source."""

import json
import logging
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from threading import Event
from typing import Any

from sqlalchemy import delete, insert, select, update

from kb.database import Database
from kb.errors import UserError
from kb.export import from_json, to_json
from kb.records import WIKIDATA, Abstract, Name, Record, Statement
from kb.schema import WIKIMEDIA, topics
from kb.sources import Progress, live_sources, load_source, now, remove_source, unreported
from kb.text import name_key
from kb.wikimedia.api import Api, Unavailable
from kb.wikimedia.explore import explore, identify
from kb.wikimedia.hosts import Hosts

REFRESH_AFTER = timedelta(days=7)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Topic:
    item: str
    label: str
    steps: int
    most: int
    fetched_at: datetime


@dataclass(frozen=True)
class Added:
    item: str
    label: str
    description: str
    entities: int
    facts: int
    abstracts: int
    namesakes: list[str]


def list_topics(database: Database) -> list[Topic]:
    """The longest unrefreshed first."""
    query = select(*topics.c["item", "label", "steps", "most", "fetched_at"]).order_by(topics.c.fetched_at)
    with database.read() as connection:
        return [Topic(*row) for row in connection.execute(query)]


def add_topic(database: Database, api: Api, name: str, *, steps: int, most: int, progress: Progress) -> Added:
    item, namesakes = identify(api, name)
    item, records = explore(api, item, steps, most, progress)
    key = WIKIDATA + item
    label = next((r.text for r in records if isinstance(r, Name) and r.entity == key), item)
    with database.write() as connection:
        connection.execute(delete(topics).where(topics.c.item == item))
        connection.execute(insert(topics).values(item=item, label=label, steps=steps, most=most, **_fetched(records)))
    _rebuild(database, progress)
    texts = [record for record in records if isinstance(record, Abstract)]
    description = min(
        (t for t in texts if t.entity == key and t.is_description), key=lambda t: t.language, default=None
    )
    subjects = [record.subject for record in records if isinstance(record, Statement)]
    abstracts = sum(not text.is_description for text in texts)
    return Added(
        item, label, description.text if description else "", len({key, *subjects}), len(subjects), abstracts, namesakes
    )


def remove_topics(database: Database, name: str) -> bool:
    """One by its id or label, or all by the source's name."""
    items = [
        t.item for t in list_topics(database) if name == WIKIMEDIA or name_key(name) in map(name_key, (t.item, t.label))
    ]
    if len(items) > 1 and name != WIKIMEDIA:
        raise UserError(f"{name!r} names several topics. Give one of their ids: {', '.join(items)}.")
    if items:
        with database.write() as connection:
            connection.execute(delete(topics).where(topics.c.item.in_(items)))
        _rebuild(database, unreported)
    return bool(items)


def refresh_topics(
    database: Database, hosts: Hosts, older_than: timedelta = REFRESH_AFTER, stopping: Event | None = None
) -> tuple[int, int]:
    """Returns how many were refreshed, of how many due. One that can't be fetched stays as it is, and stays due."""
    due = [topic for topic in list_topics(database) if topic.fetched_at <= now() - older_than]
    refreshed = 0
    if due:
        with closing(Api(hosts, stopping)) as api:
            for topic in due:
                try:
                    _, records = explore(api, topic.item, topic.steps, topic.most, unreported)
                except UserError as error:
                    logger.warning("%s was not refreshed. %s", topic.label, error)
                    if isinstance(error, Unavailable):
                        break
                    continue
                with database.write() as connection:
                    connection.execute(update(topics).where(topics.c.item == topic.item).values(_fetched(records)))
                refreshed += 1
    # Compared by time, so that a rebuild which was interrupted is made up for.
    built = next((source.imported_at for source in live_sources(database) if source.name == WIKIMEDIA), None)
    if any(built is None or topic.fetched_at > built for topic in list_topics(database)):
        _rebuild(database, unreported)
    return refreshed, len(due)


def _fetched(records: list[Record]) -> dict[str, Any]:
    return {"fetched_at": now(), "records": json.dumps([*map(to_json, records)], ensure_ascii=False)}


def _rebuild(database: Database, progress: Progress) -> None:
    if list_topics(database):
        load_source(database, WIKIMEDIA, _newest_records(database), progress)
    else:
        remove_source(database, WIKIMEDIA)


def _newest_records(database: Database) -> Iterator[Record]:
    """Where topics overlap, the one fetched last speaks for an entity's names, facts or abstracts."""
    told: set[tuple[Any, ...]] = set()
    for topic in reversed(list_topics(database)):
        with database.read() as connection:
            stored = connection.scalar(select(topics.c.records).where(topics.c.item == topic.item))
        records = [*map(from_json, json.loads(stored or "[]"))]
        parts = [(type(r), r[0], isinstance(r, Abstract) and r.is_description) for r in records]
        yield from (record for record, part in zip(records, parts, strict=True) if part not in told)
        told.update(parts)
