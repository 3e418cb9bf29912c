"""`twinsay kb set` and its companions."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from sqlalchemy import Connection

from bot.installation import open_database
from bot.oversight.changes import recording
from kb.corrections import Correction, list_corrections, revert, set_fact, unset_fact
from kb.values import with_unit

app = typer.Typer()

EntityName = Annotated[str, typer.Argument(metavar="ENTITY", help="An id, or any of its names.")]
PropertyName = Annotated[str, typer.Argument(metavar="PROPERTY")]


@app.command("set", context_settings={"ignore_unknown_options": True})  # -40 is a value
def set_(
    context: typer.Context,
    entity: EntityName,
    prop: PropertyName,
    values: list[str],
    add: Annotated[bool, typer.Option("--add", help="Keep the values that it has.")] = False,
    new: Annotated[bool, typer.Option("--new", help="Create the entity.")] = False,
) -> None:
    """Correct or add a fact. It outlasts every import."""
    if option := next((value for value in values if value.startswith("--")), None):
        raise typer.BadParameter(f"There is no option {option}.")
    with _recorded(context) as connection:
        made = set_fact(connection, entity, prop, values, add=add, new=new)
    _print(made)


@app.command()
def unset(
    context: typer.Context,
    entity: EntityName,
    prop: PropertyName,
    value: Annotated[str | None, typer.Argument(help="Left out: every value.")] = None,
) -> None:
    """Hide a wrong fact. It stays hidden through every import."""
    with _recorded(context) as connection:
        made = unset_fact(connection, entity, prop, value)
    _print(made)


@app.command("revert")
def revert_(
    context: typer.Context,
    entity: EntityName,
    prop: Annotated[str | None, typer.Argument(metavar="[PROPERTY]")] = None,
) -> None:
    """Undo what `set` and `unset` did to an entity, or to one of its properties."""
    with _recorded(context) as connection:
        revert(connection, entity, prop)
    print(f"Reverted {entity}.")


@app.command()
def corrections(context: typer.Context) -> None:
    """List what `set` and `unset` did."""
    with open_database(context.obj) as database:
        _print(list_corrections(database))


@contextmanager
def _recorded(context: typer.Context) -> Iterator[Connection]:
    with open_database(context.obj) as database, database.write() as connection, recording(connection, "command line"):
        yield connection


def _print(made: list[Correction]) -> None:
    for correction in made:
        value = with_unit(correction.text, correction.kind, correction.qualifier) or "whatever the sources say"
        print(f"{'-' if correction.hides else '+'} {correction.subject}, {correction.property}: {value}")
