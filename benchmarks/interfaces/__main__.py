"""Times every command and every action of the bot, on a copy of an installation.

python -m benchmarks.interfaces HOME [--only commands|actions] [--seed N]
"""

import argparse
import asyncio
import shutil
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.interfaces.actions import time_actions
from benchmarks.interfaces.commands import time_commands
from benchmarks.interfaces.inputs import Inputs, draw


async def print_actions(home: Path, inputs: Inputs) -> None:
    times = defaultdict(list)
    async for name, seconds in time_actions(home, inputs):
        times[name].append(seconds)
    for name, own in times.items():
        print(f"{median(own):7.2f} s  {name}" + f" (the median of {len(own)}; at most {max(own):.2f})" * (len(own) > 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path, help="an installation on SQLite")
    parser.add_argument("--only", choices=["commands", "actions"])
    parser.add_argument("--seed", type=int, default=0, help="draws the questions and topics")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        home = shutil.copytree(arguments.home, Path(folder, "home"))
        inputs = draw(home, arguments.seed)
        for name, seconds in time_commands(home, inputs) if arguments.only != "actions" else ():
            print(f"{seconds:7.2f} s  twinsay {name}", flush=True)
        if arguments.only != "commands":
            asyncio.run(print_actions(home, inputs))


if __name__ == "__main__":
    main()
