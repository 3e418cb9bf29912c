import csv
import json
import sys
from typing import Annotated, Literal

import typer

from bot.installation import open_database
from bot.store import log

app = typer.Typer(no_args_is_help=True, help="Read the logged conversations.")


@app.command()
def export(
    context: typer.Context,
    output_format: Annotated[Literal["jsonl", "csv"], typer.Option("--format", help="How to write them.")] = "jsonl",
) -> None:
    """Write every logged turn to standard output, oldest first."""
    with open_database(context.obj) as database, database.read() as connection:
        if output_format == "jsonl":
            for entry in log.entries(connection):
                print(json.dumps(entry, ensure_ascii=False))
        else:
            writer = csv.writer(sys.stdout)
            writer.writerow(log.FIELDS)
            writer.writerows(map(_cell, entry.values()) for entry in log.entries(connection))


def _cell(value: object) -> object:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    # A spreadsheet would run it as a formula.
    if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")):
        return f"'{value}"
    return value
