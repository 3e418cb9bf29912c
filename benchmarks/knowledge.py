"""Import time, memory and start-up, on a graph and on one ten times its size. Each figure is from a fresh process.

python benchmarks/knowledge.py world.nt.gz --keep FOLDER
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from xopen import xopen

from bot.settings import Settings

TIMES = 10
HUB_LINKS = 200
START_UPS = 9

_ITEM = re.compile(rb"<http://www\.wikidata\.org/entity/Q\d+>")
_TEXT_END = re.compile(rb'(?="@[\w-]+ \.$)')
_TWINSAY = "from bot.cli import main; main()"
_BULK_LOAD = """
import sys, pyoxigraph, xopen
store = pyoxigraph.Store(sys.argv[2])
store.bulk_load(xopen.xopen(sys.argv[1], "rb", threads=0), pyoxigraph.RdfFormat.N_TRIPLES)
store.flush()
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s | {self.cpu_seconds:.2f} s | {self.megabytes:.0f} MB"


def measure(script: str, *arguments: object) -> Cost:
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-c", script, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {arguments}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)


def write_larger(graph: Path, larger: Path) -> None:
    """Copies every item but the hubs, which so get ten times the links. Every other copy has names of its own."""
    with xopen(graph, "rb") as lines:
        links = Counter(item for line in lines for item in _ITEM.findall(line, 1))
    hubs = {item for item, count in links.items() if count >= HUB_LINKS}
    with xopen(larger, "wb") as output:
        for copy in range(TIMES):

            def rename(match: re.Match[bytes], copy: int = copy) -> bytes:
                return match[0] if not copy or match[0] in hubs else match[0].replace(b"/Q", b"/Q%d000000000" % copy)

            with xopen(graph, "rb") as lines:
                for line in lines:
                    copied = _ITEM.sub(rename, line)
                    if copy % 2 and not copied.startswith(line.partition(b" ")[0]):
                        copied = _TEXT_END.sub(b" %c" % (ord("A") + copy), copied)
                    output.write(copied)


def import_and_start(graph: Path, home: Path, name: str) -> tuple[Cost, Cost]:
    importing = measure(_TWINSAY, "--home", home, "kb", "import", graph)
    return importing, min(measure(_TWINSAY, "--home", home, "kb", "show", name) for _ in range(START_UPS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path, help="N-Triples in the shape of Wikidata's truthy dump")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave larger.nt.gz and both homes")
    parser.add_argument("--show", default="Q7186", help="the entity that start-up is timed with; not a hub")
    options = parser.parse_args()
    if Settings().database_url:
        parser.error("unset TWINSAY_DATABASE_URL, or the graphs would be imported into that database")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch, "kept")
        folder.mkdir(parents=True)
        print("| | Time | CPU time | Peak memory |\n| --- | --- | --- | --- |")
        reference = measure(_BULK_LOAD, options.graph, Path(scratch, "oxigraph"))
        print(f"| pyoxigraph's bulk load | {reference} |", flush=True)
        small, small_start = import_and_start(options.graph, folder / "home", options.show)
        print(f"| Import | {small} |\n| Start-up | {small_start} |", flush=True)
        with ProcessPoolExecutor(1) as pool:  # a child's peak memory counts its parent's
            pool.submit(write_larger, options.graph, folder / "larger.nt.gz").result()
        large, large_start = import_and_start(folder / "larger.nt.gz", folder / "larger-home", options.show)
        print(f"| Import, ten times the graph | {large} |\n| Start-up, ten times the graph | {large_start} |")
    print(
        f"\nThe import takes {small.seconds / reference.seconds:.1f} times the bulk load. Ten times the graph takes"
        f" {large.seconds / small.seconds:.1f} times the time, {large.megabytes / small.megabytes:.2f} times the memory"
        f" and {large_start.seconds / small_start.seconds:.2f} times the start-up."
    )


if __name__ == "__main__":
    main()
