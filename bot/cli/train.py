"""`twinsay train`: the quiz paper's own question generator."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.installation import open_database
from kb.errors import UserError
from kb.lookup import reading


def train(
    context: typer.Context,
    dialogues: Annotated[list[Path], typer.Argument(help="Files or folders in KGConv's format.")],
    out: Annotated[Path, typer.Option(help="A new folder for the model.")],
    history: Annotated[
        Literal["hybrid", "questions-answers", "questions", "triples", "none"],
        typer.Option("--context", help="What it sees of the earlier turns."),
    ] = "hybrid",
    graph: Annotated[bool, typer.Option(help="Whether it sees the input graph.")] = True,
    question_only: Annotated[bool, typer.Option("--question-only", help="It writes no triple first.")] = False,
    base: Annotated[str, typer.Option(help="The T5 model to start from.")] = "google-t5/t5-small",
    epochs: Annotated[float, typer.Option(min=0.001, help="At most so many passes over the data.")] = 10,
    minutes: Annotated[float, typer.Option(min=0.01, help="At most so long.")] = 45,
) -> None:
    """Fine-tune T5 to choose a fact and ask for it. Labels come from the knowledge base."""
    from engine.training.kgconv import corpus, read_dialogues
    from engine.training.tasks import Setup

    with open_database(context.obj) as database, reading(database) as knowledge:
        read = read_dialogues(dialogues, knowledge)
    training, validation, test = corpus(read, "train"), corpus(read, "validation"), corpus(read, "test")
    if not training:
        raise UserError("Every one of these dialogues is held out by its root entity. Bring more of them.")
    _make_empty(out)
    print(f"Turns: {len(training)} to train on, {len(validation)} to validate, {len(test)} held out.", file=sys.stderr)

    from engine.training.fitting import fit
    from engine.training.record import Record

    planned = Record(setup=Setup(context=history, graph=graph, question_only=question_only), base=base)
    print(fit(planned, training, validation, out, epochs, minutes).model_dump_json())
    print(f"To word quizzes with it, set TWINSAY_QUIZ_GENERATOR={out.resolve()}", file=sys.stderr)


def _make_empty(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise UserError(f"{folder} is not empty. Give --out a new folder.")
    except OSError as error:
        raise UserError(f"Can't make the folder {folder}: {error.strerror}.") from None
