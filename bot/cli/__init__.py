"""The `twinsay` command. Results go to standard output, progress and logs to standard error."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import ask, chat, console, evaluate, knowledge, logs, operations, quiz, run, train
from bot.settings import load_settings
from engine.remote.wire import EngineUnavailable
from kb.errors import UserError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(run.run)
app.command()(chat.chat)
app.command()(ask.ask)
app.command()(quiz.quiz)
app.command()(console.console)
app.command()(console.console_link)
app.command()(run.owner_link)
app.command()(operations.doctor)
app.command()(operations.backup)
app.command()(operations.restore)
app.command()(operations.move)
app.command()(train.train)
app.add_typer(evaluate.app, name="eval")
app.add_typer(knowledge.app, name="kb")
app.add_typer(logs.app, name="logs")


@app.callback()
def configure(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(help="The installation's data folder.")] = None,
    model: Annotated[str | None, typer.Option(help="A Hugging Face name or a folder.")] = None,
    decoding: Annotated[str | None, typer.Option(help="counterfactual, paper, plain, cad or adacad.")] = None,
) -> None:
    """A Telegram bot that answers from your knowledge base, on a local language model."""
    context.obj = load_settings(home=home, model=model, decoding=decoding)


def main() -> None:
    try:
        app()
    except (UserError, EngineUnavailable) as error:
        sys.exit(f"twinsay: {error}")
