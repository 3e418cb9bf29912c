"""Times every page of a real `twinsay console`, and watches its memory during each export.

python -m benchmarks.console FOLDER [--turns 1000000] [--database-url URL]

The first run fills an installation in FOLDER, and later runs reuse it.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

import httpx
import psutil
from pydantic import SecretStr
from sqlalchemy import Connection, func, select

from benchmarks.console.filling import fill
from bot.console import accounts
from bot.console.guards import COOKIE
from bot.console.routes import PAGES
from bot.installation import open_database
from bot.settings import Settings
from bot.store.schema import now, turns
from kb.database import Database
from kb.lookup import Knowledge

REPEATS = 5
SEARCHES = (
    *("q=the", "q=capital+of+Kenya", "q=Curie", "q=nowhere", "q=capital+Curie", "q=的", "q=居里", "q=法国的首都"),
    *("q=the+的", "q=the+is+what+of&outcome=declined&rating=down&variant=plain", "q=know+capital&outcome=answered"),
    *(
        "outcome=chat",
        "rating=down",
        "variant=plain",
        "variant=cad",
        "person=1&variant=plain",
        "person=2",
        "experiment=1",
    ),
)
# These take no time worth telling, or come with no row to show.
UNTIMED = {"/join/{code}", "/playground/files/{id:int}", "/{rest:path}"}
EXPORTS = ("/conversations/export.csv", "/conversations/export.jsonl", "/people/1/data.jsonl", "/knowledge/cases.jsonl")


def addresses(connection: Connection) -> list[str]:
    last = connection.execute(select(func.max(turns.c.id))).scalar_one()
    answered = connection.scalar(select(turns.c.id).where(turns.c.outcome == "answered").limit(1))
    entities = [Knowledge(connection).find(name)[0].id for name in ("Marie Curie", "United States")]
    old = f"since={now().date() - timedelta(days=300)}&until={now().date() - timedelta(days=200)}"
    return [
        *("/", "/?days=365", "/conversations", f"/conversations?before={last // 2}"),
        *(f"/conversations?{query}" for query in (*SEARCHES, old, f"q=the&{old}", f"q=Curie&rating=up&{old}")),
        *("/conversations/1", f"/conversations/1?turn={last // 2}", f"/turns/{last}", f"/turns/{answered}/facts/0"),
        *(
            "/review",
            "/review?risk=2",
            "/review/mine",
            "/review/next",
            "/review/1",
            "/review/appeals",
            "/review/results",
        ),
        *("/knowledge", "/knowledge?q=Curie", "/knowledge?q=法国", "/knowledge/gaps", "/knowledge/gaps?skip=5000"),
        *(f"/knowledge/entities/{entity}" for entity in entities),
        *("/knowledge/changes", "/knowledge/changes/1", "/knowledge/cases", "/experiments", "/experiments/1"),
        *("/people", "/people?q=nobody", "/people/1", "/playground", "/settings", "/account", "/sign-in"),
        "/static/console.css",
    ]


def require_every_page(visited: list[str]) -> None:
    for path in {page.path for page in PAGES} - UNTIMED:
        if not any(re.fullmatch(re.sub(r"\{.*?}", "[^/]+", path), one.partition("?")[0]) for one in visited):
            raise SystemExit(f"Nothing here visits {path}.")


@contextmanager
def running_console(settings: Settings, database: Database) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    with database.write() as connection:
        link = accounts.issue_link(connection, accounts.Access.OPERATOR, None, timedelta(minutes=1))
    token = accounts.join(database, link.rpartition("/")[2], uuid4().hex, uuid4().hex)
    environment = os.environ | {
        "TWINSAY_HOME": str(settings.home),
        "TWINSAY_DATABASE_URL": settings.database_url.get_secret_value() if settings.database_url else "",
        "TWINSAY_CONSOLE_PORT": "0",
    }
    command = [sys.executable, "-c", "from bot.cli import main; main()", "console"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            url = next(found[0] for line in process.stderr if (found := re.search(r"http://[\d.]+:\d+", line)))
            with httpx.Client(base_url=url, cookies={COOKIE: token}, trust_env=False, timeout=600) as client:
                yield client, psutil.Process(process.pid)
        finally:
            process.terminate()


def milliseconds(client: httpx.Client, address: str) -> float:
    start = time.perf_counter()
    client.get(address, follow_redirects=True).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def time_pages(client: httpx.Client, pages: list[str]) -> None:
    print(f"{'first':>7} {'median':>7}  ms, of the first visit and of {REPEATS} more")
    firsts, medians = [], []
    for address in pages:
        first, *later = (milliseconds(client, address) for _ in range(1 + REPEATS))
        firsts.append(first)
        medians.append(statistics.median(later))
        print(f"{first:7.0f} {medians[-1]:7.0f}  {address}", flush=True)
    for name, summary in (("median", statistics.median), ("slowest", max)):
        print(f"{summary(firsts):7.0f} {summary(medians):7.0f}  the {name} of {len(pages)} addresses")


def watch_export(client: httpx.Client, console: psutil.Process, address: str) -> None:
    start, size = time.perf_counter(), 0
    before = peak = console.memory_info().rss
    with client.stream("GET", address) as response:
        for chunk in response.raise_for_status().iter_bytes():
            size, peak = size + len(chunk), max(peak, console.memory_info().rss)
    memory = f"resident memory from {before / 1e6:.0f} MB to at most {peak / 1e6:.0f} MB"
    print(f"{address}: {size / 1e6:,.1f} MB in {time.perf_counter() - start:.1f} s, {memory}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--turns", type=int, default=1_000_000)
    parser.add_argument("--database-url", type=SecretStr, help="an empty PostgreSQL database, in place of SQLite")
    parser.add_argument("--only", choices=["fill", "pages", "exports"])
    arguments = parser.parse_args()
    settings = Settings(home=arguments.folder, database_url=arguments.database_url)
    marker = arguments.folder / "filled-by-the-benchmark"
    with open_database(settings) as database:
        if not marker.exists():
            with database.read() as connection:
                if connection.scalar(select(turns.c.id).limit(1)):
                    parser.error("that installation already has turns")
            fill(database, arguments.turns)
            marker.touch()
        with database.read() as connection:
            pages = addresses(connection)
        require_every_page([*pages, *EXPORTS])
        with running_console(settings, database) as (client, console):
            if arguments.only in (None, "pages"):
                time_pages(client, pages)
            for address in EXPORTS if arguments.only in (None, "exports") else ():
                watch_export(client, console, address)


if __name__ == "__main__":
    main()
