"""The knowledge that a new installation starts with. CREDITS.md says where it comes from."""

from pathlib import Path

from sqlalchemy import select

from kb.database import Database
from kb.schema import SourceState, sources
from kb.sources import Progress, load_source

STARTER = "starter"


def load_starter_once(database: Database, progress: Progress) -> None:
    """Only where there has never been any knowledge, so that once removed it stays removed."""
    was_live = sources.c.state.in_([SourceState.LIVE, SourceState.RETIRED])
    with database.read() as connection:
        if connection.scalar(select(sources.c.id).where(was_live).limit(1)):
            return
    from kb.importers import read_file  # slow to import, and needed once

    load_source(database, STARTER, read_file(Path(__file__).with_name("starter.ttl.gz"), progress), progress)
