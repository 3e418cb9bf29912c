"""`twinsay ask`: one reply, or one for each line of a file."""

import asyncio
import json
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from pydantic import BaseModel, JsonValue, ValidationError, field_validator
from tqdm import tqdm

from bot.conversation import turn
from bot.diagnostics import start_logging
from bot.installation import load_engine, open_database
from engine.dialogue import Answerer, exchanges
from kb.database import Database
from kb.errors import UserError


class Case(BaseModel):
    id: JsonValue = None
    history: list[str] = []
    text: str

    @field_validator("history")
    @classmethod
    def _in_pairs(cls, history: list[str]) -> list[str]:
        if len(history) % 2:
            raise ValueError("must alternate user and bot, and end with the bot")
        return history


def ask(
    context: typer.Context,
    question: Annotated[str | None, typer.Argument(help="In English or Chinese.")] = None,
    batch: Annotated[Path | None, typer.Option(help='JSON lines of {"id", "history", "text"}.')] = None,
) -> None:
    """Answer one question, or a file of them."""
    if (question is None) == (batch is None):
        raise UserError('Give either a question, as in: twinsay ask "What is the capital of Kenya?", or --batch FILE.')
    cases = _read_cases(batch) if batch else []
    start_logging(context.obj)
    with open_database(context.obj) as database, closing(load_engine(context.obj, database)) as engine:
        if question is None:
            asyncio.run(_answer_cases(database, engine, cases))
        else:
            print(asyncio.run(turn.ask(database, engine, question)).text)


def _read_cases(path: Path) -> list[Case]:
    """All of them, so that a bad line is reported before any model is loaded."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        raise UserError(f"Can't read {path} as UTF-8 text: {error}.") from None
    cases = []
    for number, line in enumerate(lines, start=1):
        try:
            cases += [Case.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            problem = error.errors()[0]
            raise UserError(": ".join(map(str, [f"{path}, line {number}", *problem["loc"], problem["msg"]]))) from None
    return cases


async def _answer_cases(database: Database, engine: Answerer, cases: list[Case]) -> None:
    for case in tqdm(cases, unit="case", delay=1, mininterval=1, leave=False):
        reply = await turn.ask(database, engine, case.text, exchanges(case.history))
        fields = reply.model_dump(include={"text", "outcome", "wording", "changed_tokens", "seconds"})
        facts = [fact.model_dump(exclude={"source"}) for fact in reply.facts]
        print(json.dumps({"id": case.id, **fields, "facts": facts}, ensure_ascii=False), flush=True)
