"""`twinsay kb`: load, inspect, correct and remove knowledge. Each command imports what only it needs."""

import sys
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import corrections
from bot.installation import open_database
from bot.progress import import_progress
from kb.errors import UserError
from kb.lookup import Knowledge, reading
from kb.model import Entity, Fact
from kb.schema import CORRECTIONS, WIKIMEDIA
from kb.sources import Report, live_sources, load_source, remove_source
from kb.starter import STARTER
from kb.text import terms
from kb.values import language_of

MAX_REMARKS = 20

app = typer.Typer(no_args_is_help=True, help="Load, inspect, correct and remove knowledge.")
app.add_typer(corrections.app)


@app.command("import")
def import_(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or archives.")],
    name: Annotated[str | None, typer.Option(help="Make them one source, of this name.")] = None,
    name_column: Annotated[str | None, typer.Option(help="The column or field that names each row.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Such as big5 or cp1251.")] = None,
) -> None:
    """Load spreadsheets, JSON, notes or graphs. Importing a source again replaces what it brought."""
    from kb.importers import group_sources, read_paths
    from kb.importers.inputs import Options

    if name == WIKIMEDIA:
        raise UserError(f"The source {WIKIMEDIA!r} is what `twinsay kb add` brings. Choose another name.")
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise UserError(f"There is no encoding {encoding!r}.") from None
    groups = group_sources(paths, name)
    with open_database(context.obj) as database:
        for source, files in groups.items():
            with import_progress() as progress:
                report = load_source(
                    database, source, read_paths(files, progress, Options(encoding, name_column)), progress
                )
            print(_summary(source, report))
        if any(source.name == STARTER for source in live_sources(database)):
            print(f"The starter knowledge is loaded too. To answer without it: twinsay kb remove {STARTER}")


@app.command()
def add(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(help="Names, or Wikidata ids such as Q7259.")],
    expand: Annotated[bool, typer.Option("--expand", help="Also bring what it links to, in full.")] = False,
    steps: Annotated[int, typer.Option(min=1, max=3, help="With --expand: how many links away to go.")] = 1,
    most: Annotated[int, typer.Option(min=1, max=1000, help="With --expand: how many entities at most.")] = 50,
) -> None:
    """Bring entities from Wikidata and Wikipedia, and keep them fresh. The names are sent to Wikimedia."""
    from kb.wikimedia.api import Api
    from kb.wikimedia.topics import add_topic

    with closing(Api(context.obj.wikimedia)) as api, open_database(context.obj) as database:
        for name in names:
            with import_progress() as progress:
                added = add_topic(database, api, name, steps=steps if expand else 0, most=most, progress=progress)
            about = ", ".join(filter(None, (added.item, added.description)))
            print(f"Added {added.label} ({about}): {_counts(added.entities, added.facts, added.abstracts)}.")
            if expand:
                print(f"  bounded by --steps {steps} and --most {most}")
            for namesake in added.namesakes:
                print(f"  also of that name: {namesake}")


@app.command()
def refresh(context: typer.Context) -> None:
    """Fetch again now what `add` brought. A running bot does so weekly."""
    from kb.wikimedia.topics import refresh_topics

    with open_database(context.obj) as database:
        refreshed, due = refresh_topics(database, context.obj.wikimedia, timedelta(0))
    print(f"Refreshed {refreshed} of {due}.")
    raise typer.Exit(refreshed < due)


@app.command()
def show(context: typer.Context, name: Annotated[str, typer.Argument(help="An id, or any of its names.")]) -> None:
    """Print an entity with its facts."""
    with open_database(context.obj) as database, reading(database) as knowledge:
        found = knowledge.find(name)
        if not found:
            raise UserError(f"Nothing in the knowledge base is called {name!r}. Try `twinsay kb search`.")
        print("\n\n".join(_describe(knowledge, entity, language_of(name) or "en") for entity in found))


@app.command()
def search(
    context: typer.Context,
    words: Annotated[list[str], typer.Argument(help="A name or its beginning, or words of a passage.")],
    most: Annotated[int, typer.Option(min=1, help="How many to list.")] = 20,
) -> None:
    """List the entities that these words find."""
    text = " ".join(words)
    language = language_of(text) or "en"
    with open_database(context.obj) as database, reading(database) as knowledge:
        found = [entity.id for entity in knowledge.find(text)]
        found += knowledge.starting_with(text, most) + knowledge.search(terms(text), most)
        if not found:
            raise UserError(f"Nothing in the knowledge base matches {text!r}.")
        for entity in list(knowledge.entities(found).values())[:most]:
            print(f"{entity.label(language)} <{entity.key}> {entity.description(language)}".strip())


@app.command()
def sources(context: typer.Context) -> None:
    """List what has been imported."""
    from kb.wikimedia.topics import list_topics

    with open_database(context.obj) as database:
        for source in live_sources(database):
            print(f"{source.name}: {_counts(source.entities, source.facts)}, {source.imported_at:%Y-%m-%d}")
            for topic in list_topics(database) if source.name == WIKIMEDIA else ():
                print(f"  {topic.item} {topic.label}, {topic.fetched_at:%Y-%m-%d}")


@app.command()
def remove(context: typer.Context, source: Annotated[str, typer.Argument(help="As `kb sources` lists it.")]) -> None:
    """Remove a source and all that it brought, or one topic that `add` brought."""
    from kb.wikimedia.topics import remove_topics

    with open_database(context.obj) as database:
        names = [] if source == WIKIMEDIA else [source, str(Path(source).resolve())]
        if not (any(remove_source(database, name) for name in names) or remove_topics(database, source)):
            raise UserError(f"There is no source {source!r}. `twinsay kb sources` lists them.")
    print(f"Removed {source}.")


@app.command()
def export(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(help="Such as all.jsonl or all.jsonl.gz. Left out: standard output.")
    ] = None,
) -> None:
    """Write all knowledge, as corrected, in a form that `import` reads back whole."""
    from kb.export import export_lines, export_to

    with open_database(context.obj) as database:
        if file:
            export_to(database, file)
        else:
            sys.stdout.buffer.writelines(line.encode() for line in export_lines(database))


def _counts(entities: int, facts: int, passages: int = 0) -> str:
    counts = [(entities, "entity", "entities"), (facts, "fact", "facts"), (passages, "passage", "passages")]
    return ", ".join(f"{n:,} {one if n == 1 else many}" for n, one, many in counts[: 3 if passages else 2])


def _summary(source: str, report: Report) -> str:
    verb = "Replaced" if report.replaced else "Imported"
    lines = [
        f"{verb} {source}: {_counts(report.entities, report.facts, report.passages)}.",
        *report.remarks[:MAX_REMARKS],
    ]
    if len(report.remarks) > MAX_REMARKS:
        lines.append(f"and {len(report.remarks) - MAX_REMARKS:,} more such lines")
    lines += [f"skipped {count:,}: {reason}" for reason, count in report.skipped.most_common()]
    if report.waiting:
        lines.append(
            f"held back {report.waiting:,}: facts with a bare id for a name, until another source has its label"
            " (for Wikidata's ids, `twinsay kb add` fetches them)"
        )
    return "\n  ".join(lines)


def _describe(knowledge: Knowledge, entity: Entity, language: str) -> str:
    label = entity.label(language)
    lines = [f"{label} <{entity.key}>".strip(), entity.description(language)]
    if others := [name for name in dict.fromkeys(entity.names) if name != label]:
        lines.append(f"also called: {', '.join(others)}")
    lines += [passage.text for passage in knowledge.passages([entity.id])]
    facts, every_fact = knowledge.facts([entity.id]), knowledge.facts([entity.id], waiting=True)
    knowledge.entities([part for fact in every_fact for part in (fact.property_id, fact.value_id) if part])  # at once
    lines += dict.fromkeys(_fact_line(knowledge, fact, language) for fact in facts)
    given = set(facts)
    if waiting := [fact for fact in every_fact if fact not in given]:
        lines.append(f"and {len(waiting):,} held back, whose property or value no source names:")
        lines += [f"  {_fact_line(knowledge, fact, language)}" for fact in waiting]
    return "\n".join(filter(None, lines)).replace("\n", "\n  ")


def _fact_line(knowledge: Knowledge, fact: Fact, language: str) -> str:
    def called(part: int) -> str:
        entity = knowledge.entity(part)
        return entity.label(language) or f"<{entity.key}>"

    value = fact.written if fact.value_id is None else called(fact.value_id)
    mark = " (corrected)" if fact.source == CORRECTIONS else ""
    return f"{called(fact.property_id)}: {value}{mark}"
