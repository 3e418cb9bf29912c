import gzip
from collections import defaultdict
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli import app
from kb.importers import read_paths
from kb.importers.inputs import Options
from kb.lookup import reading
from kb.records import Kind
from kb.sources import load_source, unreported


class Base:
    """A knowledge base, filled from files and read in plain values."""

    def __init__(self, database):
        self.database = database

    def write(self, name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        data = content.encode() if isinstance(content, str) else content
        path.write_bytes(gzip.compress(data) if path.suffix == ".gz" and isinstance(content, str) else data)
        return path

    def load(self, name, content=None, **options):
        path = Path(name) if content is None else self.write(name, content)
        return load_source(self.database, name, read_paths([path], unreported, Options(**options)), unreported)

    def entities(self, name):
        with reading(self.database) as knowledge:
            return knowledge.find(name)

    def facts(self, name, language="en"):
        """By property. A link is "→ its label", a date "@1867", and an amount "#3 kg"."""
        found = defaultdict(list)
        with reading(self.database) as knowledge:
            for fact in knowledge.facts([knowledge.find(name)[0].id]):
                shown = {
                    Kind.ENTITY: fact.value_id and f"→ {knowledge.entity(fact.value_id).label(language)}",
                    Kind.TEXT: fact.text,
                    Kind.DATE: f"@{fact.text}",
                    Kind.QUANTITY: f"#{fact.text} {fact.qualifier}".strip(),
                }
                found[knowledge.entity(fact.property_id).label(language)].append(shown[fact.kind])
        return {prop: values if len(values) > 1 else values[0] for prop, values in found.items()}

    def pointing_to(self, name, most=10):
        """By property: the subjects, and how many there are in all."""
        with reading(self.database) as knowledge:
            return {
                knowledge.entity(relation.property_id).label("en"): (
                    [knowledge.entity(end).label("en") for end in relation.far_ends()],
                    relation.total,
                )
                for relation in knowledge.relations([knowledge.find(name)[0].id], most)
                if relation.backwards
            }

    def passages(self, name):
        with reading(self.database) as knowledge:
            return [passage.text for passage in knowledge.passages([knowledge.find(name)[0].id])]

    def version(self):
        with reading(self.database) as knowledge:
            return knowledge.version


@pytest.fixture
def base(database):
    return Base(database)


@pytest.fixture
def kb():
    """Runs `twinsay kb …`, and returns what it printed."""

    def run(*arguments):
        result = CliRunner().invoke(app, ["kb", *arguments], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run
