"""`twinsay quiz`: prints a quiz without playing it."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator
from contextlib import closing
from enum import StrEnum
from typing import Annotated

import typer

from bot.diagnostics import start_logging
from bot.installation import load_engine, open_database
from engine.dialogue import Answerer, Language, language_of
from engine.quiz.messages import MAX_QUESTIONS, QuizQuestion, QuizRequest
from kb.database import Database
from kb.errors import UserError
from kb.lookup import reading
from kb.text import HAN, name_key


class Tongue(StrEnum):
    EN = "en"
    ZH = "zh"


def quiz(
    context: typer.Context,
    entity: Annotated[str, typer.Argument(help="A name or an id, or a kind such as 'chemical elements'.")],
    questions: Annotated[int, typer.Option(min=1, max=MAX_QUESTIONS, help="How many, at most.")] = 10,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object for each question.")] = False,
    language: Annotated[Tongue | None, typer.Option(help="By default, that of the name.")] = None,
    seed: Annotated[int, typer.Option(help="Another seed gives another quiz.")] = 0,
) -> None:
    """Print a quiz and its answers. To play one, send /quiz in `twinsay chat`."""
    start_logging(context.obj)
    with open_database(context.obj) as database, closing(load_engine(context.obj, database)) as engine:
        tongue: Language = _language(database, entity) if language is None else "zh" if language == "zh" else "en"
        asyncio.run(_print(engine, QuizRequest(topic=entity, language=tongue, seed=seed), questions, as_json))


async def unplayed(engine: Answerer, request: QuizRequest, most: int) -> AsyncIterator[QuizQuestion]:
    """Each question in turn, as if the last were answered. With nobody to ask, namesakes give way to the best known."""
    while len(request.asked) < most:
        posed = await engine.pose(request)
        if posed.topic is None:
            others = ", ".join(choice.label for choice in posed.suggestions)
            raise UserError(
                f"The knowledge base has nothing called {request.topic!r}." + f" Try: {others}." * bool(others)
            )
        if posed.outcome == "exhausted":
            if not request.asked:
                raise UserError(
                    f"There is nothing to ask about {posed.topic.title}. `twinsay kb show` lists its facts."
                )
            return
        if posed.outcome == "ambiguous":
            names = "; ".join(f"{choice.label}: {choice.message}" for choice in posed.suggestions)
            print(f"Taking the best known of these. An id chooses another. {names}", file=sys.stderr)
        if posed.question:
            yield posed.question
        asked = (*request.asked, posed.question) if posed.question else request.asked
        request = request.model_copy(update={"topic": posed.topic, "asked": asked})


def as_line(question: QuizQuestion) -> dict[str, object]:
    return {
        "question": question.text,
        "wording": question.wording,
        "fact": question.fact.model_dump(exclude={"source"}),
        "asks": question.asks,
        "answers": question.answers(),
        "choices": list(question.choices),
    }


async def _print(engine: Answerer, request: QuizRequest, most: int, as_json: bool) -> None:
    count = 0
    async for question in unplayed(engine, request, most):
        count += 1
        plain = f"{count}. {question.text}\n   {question.answer}"
        print(json.dumps(as_line(question), ensure_ascii=False) if as_json else plain, flush=True)
    if count < most:
        print(f"The knowledge base has only {count} of the {most} questions.", file=sys.stderr)


def _language(database: Database, name: str) -> Language:
    """An id is in no language, so its entity's label decides."""
    with reading(database) as knowledge:
        found = knowledge.find(name)
    if found and name_key(name) not in map(name_key, found[0].names):
        return "zh" if HAN.search(found[0].label("en")) else "en"
    return language_of(name)
