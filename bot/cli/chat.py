from contextlib import closing

import typer

from bot.diagnostics import start_logging
from bot.installation import load_engine, open_database


def chat(context: typer.Context) -> None:
    """Talk to the bot in this terminal. Ctrl-D leaves."""
    from bot.terminal import converse

    start_logging(context.obj)
    with open_database(context.obj) as database, closing(load_engine(context.obj, database)) as engine:
        converse(database, engine)
