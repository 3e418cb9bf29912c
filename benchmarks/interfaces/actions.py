"""Each action in Telegram, from its update to the bot's response, through a real `twinsay run`."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from functools import partial
from pathlib import Path
from time import perf_counter

from benchmarks.interfaces.inputs import Inputs
from benchmarks.rig import rigged
from bot.conversation.words import WORDS
from bot.store import people
from bot.store.people import Role, Sender
from tests.bot_api import Chatter

PAUSE_SECONDS = 2.0  # between actions, so that the times hold none of the bot's own pacing
PATIENCE_SECONDS = 300.0

Action = tuple[str, Callable[[], Awaitable[object]]]


async def time_actions(home: Path, inputs: Inputs) -> AsyncIterator[tuple[str, float]]:
    """Their person is number 1, who has the longest log in an installation that `benchmarks.console` has filled."""
    async with rigged("sqlite", home) as rig:
        with rig.database.write() as connection:
            people.grant(connection, Sender("telegram:1"), Role.OWNER)
        yield "twinsay run, until it is ready", await _timed(partial(rig.start_bot, real_engine=True))
        for name, action in _actions(Chatter(rig.api, 1), Chatter(rig.api, 1, group=-100), inputs):
            await asyncio.sleep(PAUSE_SECONDS)
            yield name, await _timed(action)


async def _timed(action: Callable[[], Awaitable[object]]) -> float:
    started = perf_counter()
    await action()
    return perf_counter() - started


def _actions(person: Chatter, in_group: Chatter, inputs: Inputs) -> Iterator[Action]:
    async def succeed(chatter: Chatter, text: str) -> None:
        if (await chatter.ask(text, PATIENCE_SECONDS)).get("text") in {words.apology for words in WORDS.values()}:
            raise RuntimeError(f"The bot failed at {text}")

    def says(text: str, name: str = "", chatter: Chatter = person) -> Action:
        return name or text, partial(succeed, chatter, text)

    yield from map(says, ("/start", "/help", "/new"))
    yield says(inputs.questions[0], "the first question")
    yield from (says(question, "a question") for question in inputs.questions[1:-2])
    yield says(f"Tell me about {inputs.topics[0]}", "an overview")
    answer = next(sent for sent in reversed(person.chat.from_bot) if "👍" in str(sent.get("reply_markup")))
    yield from ((f"the button {label}", partial(person.press, answer, label)) for label in ("👍", "Why?"))
    yield from map(says, ("/why", "/cancel", "/invite"))
    yield says(f"/ask {inputs.questions[-1]}", "/ask, in a group", in_group)
    yield "an inline card", partial(person.type_inline, inputs.topics[1][:5])
    yield "an inline question", partial(person.type_inline, inputs.questions[-2])
    for topic in inputs.topics[2:5]:
        yield says(f"/quiz {topic}", "/quiz")
        yield says("/hint")
        yield says("Zanzibar", "a quiz answer")
        yield from map(says, ("/skip", "/appeal", "/choices", "/stop"))
    yield says("/leaderboard", chatter=in_group)
    yield from map(says, ("/stats", "/review", "/stop", "/remind 8pm Berlin", "/anki", "/export", "/forget"))
    yield says("/forget yes")
