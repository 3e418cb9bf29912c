"""The knowledge that a new installation starts with. CREDITS.md says where it comes from."""

import time
from pathlib import Path

from sqlalchemy import select

from kb.database import Database
from kb.schema import SourceState, sources
from kb.sources import Progress, Superseded, load_source

STARTER = "starter"
PATIENCE_SECONDS = 30


def load_starter_once(database: Database, progress: Progress) -> None:
    """Only where there has never been any knowledge, so that once removed it stays removed."""
    if _has_had_knowledge(database):
        return
    from kb.importers import read_file  # slow to import, and needed once

    try:
        load_source(database, STARTER, read_file(Path(__file__).with_name("starter.ttl.gz"), progress), progress)
    except Superseded:  # by a process that started at the same moment
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not _has_had_knowledge(database) and time.monotonic() < deadline:
            time.sleep(0.1)
        load_starter_once(database, progress)


def _has_had_knowledge(database: Database) -> bool:
    was_live = sources.c.state.in_([SourceState.LIVE, SourceState.RETIRED])
    with database.read() as connection:
        return bool(connection.scalar(select(sources.c.id).where(was_live).limit(1)))
