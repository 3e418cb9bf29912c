"""The commands that talk to Telegram. They import its library themselves, so that the others start without it."""

import asyncio
import logging
import sys

import typer

from bot.cli.chat import chat
from bot.diagnostics import start_logging
from bot.installation import open_database
from bot.settings import Settings
from kb.errors import UserError

logger = logging.getLogger(__name__)

HOW_TO_GET_A_TOKEN = """\
There is no Telegram token yet. To put the bot on Telegram:

  1. Send /newbot to @BotFather (https://t.me/BotFather). It gives you a token.
  2. Put TWINSAY_TELEGRAM_TOKEN=<the token> in the environment, or in a file named .env in this folder.
  3. Run this again.

Meanwhile, here is the same conversation in your terminal. Ctrl-D leaves.
"""


def run(context: typer.Context) -> None:
    """Run the bot until it is stopped. With no Telegram token, talk to it here."""
    settings: Settings = context.obj
    if not settings.telegram_token:
        print(HOW_TO_GET_A_TOKEN, file=sys.stderr)
        chat(context)
        return

    from bot import app

    start_logging(settings, as_service=True)
    try:
        app.run(settings)
    except UserError:
        raise
    except Exception:
        # Through the log, which takes the token out of the traceback.
        logger.exception("Stopped by an unexpected error.")
        raise typer.Exit(1) from None


def owner_link(context: typer.Context) -> None:
    """Print a one-time link that makes its opener the bot's owner."""
    from bot.ownership import owner_invitation
    from bot.telegram.client import identify

    settings: Settings = context.obj
    username = asyncio.run(identify(settings)) if settings.telegram_token else None
    with open_database(settings) as database:
        print(owner_invitation(database, username))
