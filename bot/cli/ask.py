"""`twinsay ask`: one reply, or one for each line of a file."""

import asyncio
import json
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from tqdm import tqdm

from bot.diagnostics import start_logging
from bot.installation import load_engine, open_database
from engine.dialogue import Answerer, exchanges
from engine.evaluation.cases import Asked
from engine.evaluation.files import read_lines
from kb.database import Database
from kb.errors import UserError


def ask(
    context: typer.Context,
    question: Annotated[str | None, typer.Argument(help="In English or Chinese.")] = None,
    batch: Annotated[Path | None, typer.Option(help='JSON lines of {"id", "history", "text"}.')] = None,
) -> None:
    """Answer one question, or a file of them."""
    from bot.conversation import turn

    if (question is None) == (batch is None):
        raise UserError('Give either a question, as in: twinsay ask "What is the capital of Kenya?", or --batch FILE.')
    # All of them, so that a bad line is reported before any model is loaded.
    cases = [case for _, case in read_lines(batch, Asked)] if batch else []
    start_logging(context.obj)
    with open_database(context.obj) as database, closing(load_engine(context.obj, database)) as engine:
        if question is None:
            asyncio.run(_answer_cases(database, engine, cases))
        else:
            print(asyncio.run(turn.ask(database, engine, question)).text)


async def _answer_cases(database: Database, engine: Answerer, cases: list[Asked]) -> None:
    from bot.conversation import turn

    for case in tqdm(cases, unit="case", delay=1, mininterval=1, leave=False):
        reply = await turn.ask(database, engine, case.text, exchanges(case.history))
        fields = reply.model_dump(include={"text", "outcome", "wording", "changed_tokens", "seconds"})
        facts = [fact.model_dump(exclude={"source"}) for fact in reply.facts]
        print(json.dumps({"id": case.id, **fields, "facts": facts}, ensure_ascii=False), flush=True)
