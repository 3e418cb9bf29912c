"""The time from a start to the first reply, and resident memory as the turns go by.

usage: python -m benchmarks.speed.memory HOME CASES
"""

import subprocess
import sys
from pathlib import Path
from time import perf_counter

import psutil

EVERY = 500


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    command = [str(Path(sys.executable).with_name("twinsay")), "--home", sys.argv[1], "ask", "--batch", sys.argv[2]]
    started, most = perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as twinsay:
        process = psutil.Process(twinsay.pid)
        for turn, _ in enumerate(twinsay.stdout or (), start=1):
            resident = process.memory_info().rss
            most = max(most, resident)
            if turn == 1:
                print(f"first reply after {perf_counter() - started:.1f} s")
            if turn == 1 or turn % EVERY == 0:
                print(f"turn {turn}: {resident / 1e6:.0f} MB, at most {most / 1e6:.0f} MB so far", flush=True)


if __name__ == "__main__":
    main()
