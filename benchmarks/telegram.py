"""Talks to a real `twinsay run` through the local Bot API server, and times each reply from update to sent message.

python -m benchmarks.telegram /path/to/twinsay [MESSAGE ...]
"""

import argparse
import asyncio
import os
import re
import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.telegram.words import NOTICES
from tests.bot_api import TOKEN, BotApi, Chatter

MESSAGES = (
    "Who was Marie Curie?",
    "Where was she born?",
    "What was her shoe size?",
    "What is the capital of Japan?",
    "And of Kenya?",
    "法国的首都是哪里？",
)
PAUSE_SECONDS = 1.0  # between messages, so that the times hold none of the bot's own pacing
PATIENCE_SECONDS = 300.0


async def measure(executable: Path, messages: Sequence[str], home: str) -> int:
    """Returns the bot's exit status."""
    async with BotApi() as api:
        environment = os.environ | {
            "TWINSAY_HOME": home,
            "TWINSAY_DATABASE_URL": "",
            "TWINSAY_TELEGRAM_API": api.url,
            "TWINSAY_TELEGRAM_TOKEN": TOKEN,
            "TWINSAY_CONSOLE_PORT": "0",
        }
        start = time.perf_counter()
        bot = await asyncio.create_subprocess_exec(
            executable, "run", env=environment, cwd=home, stdout=asyncio.subprocess.PIPE
        )
        try:
            assert bot.stdout
            if code := await _owners_code(bot.stdout):
                owner = Chatter(api, 1)
                await owner.ask(f"/start {code}")
                print(f"{time.perf_counter() - start:6.2f} s  from launch to the owner's welcome")
                await _converse(owner, messages)
        finally:
            with suppress(ProcessLookupError):
                bot.terminate()
            await bot.wait()
        return await bot.wait()


async def _owners_code(output: asyncio.StreamReader) -> str | None:
    async for line in output:
        if link := re.search(r"\?start=(\w+)", line.decode()):
            return link[1]
    return None


async def _converse(owner: Chatter, messages: Sequence[str]) -> None:
    for message in messages:
        await asyncio.sleep(PAUSE_SECONDS)
        start = time.perf_counter()
        reply = await owner.ask(message, PATIENCE_SECONDS)
        if reply["text"] in (notices.not_ready for notices in NOTICES.values()):
            reply = await owner.next_after(reply, PATIENCE_SECONDS)
        print(f"{time.perf_counter() - start:6.2f} s  {message}\n       →  {reply['text']}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("executable", help="the twinsay to run")
    parser.add_argument("messages", nargs="*", default=MESSAGES, help="sent in order, as one conversation")
    arguments = parser.parse_args()
    executable = shutil.which(arguments.executable) or parser.error(f"can't run {arguments.executable}")
    with TemporaryDirectory() as home:
        sys.exit(asyncio.run(measure(Path(executable).absolute(), arguments.messages, home)))


if __name__ == "__main__":
    main()
