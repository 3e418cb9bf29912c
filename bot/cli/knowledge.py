"""`twinsay kb`: load, inspect and remove knowledge."""

from pathlib import Path
from typing import Annotated

import typer

from bot.installation import open_database
from bot.progress import import_progress
from kb.errors import UserError
from kb.importers import read_file
from kb.lookup import Knowledge, reading
from kb.model import Entity
from kb.sources import live_sources, load_source, remove_source
from kb.starter import STARTER
from kb.text import HAN

app = typer.Typer(no_args_is_help=True, help="Load, inspect and remove knowledge.")


@app.command("import")
def import_(context: typer.Context, files: list[Path]) -> None:
    """Load files. Importing one again replaces what it brought."""
    with open_database(context.obj) as database:
        for path in files:
            with import_progress() as progress:
                report = load_source(database, str(path.resolve()), read_file(path, progress), progress)
            verb = "Replaced" if report.replaced else "Imported"
            print(f"{verb} {path}: {report.entities:,} entities, {report.facts:,} facts.")
            for reason, count in report.skipped.most_common():
                print(f"  skipped {count:,}: {reason}")
        if any(source.name == STARTER for source in live_sources(database)):
            print(f"The starter knowledge is loaded too. To answer without it: twinsay kb remove {STARTER}")


@app.command()
def show(context: typer.Context, name: Annotated[str, typer.Argument(help="An id, or any of its names.")]) -> None:
    """Print an entity with its facts."""
    with open_database(context.obj) as database, reading(database) as knowledge:
        found = knowledge.find(name)
        if not found:
            raise UserError(f"Nothing in the knowledge base is called {name!r}.")
        print("\n\n".join(_describe(knowledge, entity, "zh" if HAN.search(name) else "en") for entity in found))


@app.command()
def sources(context: typer.Context) -> None:
    """List what has been imported."""
    with open_database(context.obj) as database:
        for source in live_sources(database):
            print(f"{source.name}: {source.entities:,} entities, {source.facts:,} facts, {source.imported_at:%Y-%m-%d}")


@app.command()
def remove(context: typer.Context, source: Annotated[str, typer.Argument(help="As `kb sources` lists it.")]) -> None:
    """Remove a source and all that it brought."""
    with open_database(context.obj) as database:
        if not (remove_source(database, source) or remove_source(database, str(Path(source).resolve()))):
            raise UserError(f"There is no source {source!r}. `twinsay kb sources` lists them.")
    print(f"Removed {source}.")


def _describe(knowledge: Knowledge, entity: Entity, language: str) -> str:
    label = entity.label(language)
    lines = [f"{label} <{entity.key}>", entity.description(language)]
    if others := [name for name in dict.fromkeys(entity.names) if name != label]:
        lines.append(f"also called: {', '.join(others)}")
    lines += [passage.text for passage in knowledge.passages([entity.id])]
    for fact in knowledge.facts([entity.id]):
        value = fact.text if fact.value_id is None else knowledge.entity(fact.value_id).label(language)
        lines.append(f"{knowledge.entity(fact.property_id).label(language)}: {value}")
    return "\n  ".join(filter(None, lines))
