import sys
from typing import Annotated

import typer

from bot.installation import open_database
from bot.store import log

app = typer.Typer(no_args_is_help=True, help="Read the logged conversations.")


@app.command()
def export(
    context: typer.Context,
    output_format: Annotated[log.Format, typer.Option("--format", help="How to write them.")] = "jsonl",
) -> None:
    """Write every logged turn to standard output, oldest first."""
    with open_database(context.obj) as database, database.read() as connection:
        sys.stdout.writelines(log.lines(log.entries(connection), output_format))
