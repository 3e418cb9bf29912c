"""`twinsay console` and `twinsay console-link`."""

from typing import Annotated

import typer

from bot.diagnostics import start_logging
from bot.installation import open_database


def console(context: typer.Context) -> None:
    """Serve the operators' console without the Telegram bot, until stopped."""
    from bot.console import alone

    start_logging(context.obj)
    alone.run(context.obj)


def console_link(
    context: typer.Context,
    name: Annotated[str | None, typer.Option(help="Set a new password for this account.")] = None,
    reviewer: Annotated[bool, typer.Option("--reviewer", help="Make a reviewer, not an operator.")] = False,
) -> None:
    """Print a one-time link that signs its opener in to the console."""
    from bot.console.accounts import Access, printed_link

    role = Access.REVIEWER if reviewer else Access.OPERATOR
    with open_database(context.obj) as database:
        print(printed_link(database, context.obj, context.obj.console_port, role, name))
