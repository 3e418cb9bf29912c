"""Each command, from its launch to its exit."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.interfaces.inputs import Inputs
from tests.postgres import running_postgres

ROWS = 1000


def time_commands(home: Path, inputs: Inputs) -> Iterator[tuple[str, float]]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("TWINSAY_")}
    environment |= {"TWINSAY_HOME": str(home), "PYTHONPATH": str(Path(__file__).parents[2])}
    with TemporaryDirectory() as folder, running_postgres(durable=True) as postgres:
        _write_files(Path(folder), inputs)
        for name, arguments in _commands(inputs, postgres.url(postgres.new_database())).items():
            command, started = [sys.executable, "-c", "from bot.cli import main; main()", *arguments], perf_counter()
            ended = subprocess.run(
                command,
                input=inputs.questions[1].encode(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env=environment,
                cwd=folder,
                check=False,
            )
            if ended.returncode:
                raise SystemExit(f"{name} failed: {ended.stderr.decode()[-500:]}")
            yield name, perf_counter() - started


def _write_files(folder: Path, inputs: Inputs) -> None:
    cases = (json.dumps({"id": number, "text": text}) for number, text in enumerate(inputs.questions))
    (folder / "questions.jsonl").write_text("\n".join(cases), encoding="utf-8")
    rows = (f"Part {row},Aisle {row % 40},{row * 7 % 300}.50,2020-0{row % 9 + 1}-11" for row in range(ROWS))
    (folder / "parts.csv").write_text("\n".join(["name,location,price,release date", *rows]), encoding="utf-8")


def _commands(inputs: Inputs, postgres_url: str) -> dict[str, list[str]]:
    topic = inputs.topics[0]
    return {
        "--help": ["--help"],
        "ask": ["ask", inputs.questions[0]],
        f"ask --batch, {len(inputs.questions)} questions": ["ask", "--batch", "questions.jsonl"],
        "chat, one question": ["chat"],
        "quiz, 5 questions": ["quiz", topic, "--questions", "5"],
        "eval answers, 10 cases": ["eval", "answers", "--limit", "10"],
        "eval quiz, 10 turns": ["eval", "quiz", "--limit", "10", "--all"],
        "doctor": ["doctor"],
        "console-link": ["console-link"],
        "owner-link": ["owner-link"],
        f"kb import, {ROWS:,} rows": ["kb", "import", "parts.csv"],
        "kb show": ["kb", "show", topic],
        "kb search": ["kb", "search", topic[:4]],
        "kb sources": ["kb", "sources"],
        "kb set": ["kb", "set", topic, "motto", "Ever onward"],
        "kb unset": ["kb", "unset", "Part 7", "price"],
        "kb corrections": ["kb", "corrections"],
        "kb revert": ["kb", "revert", topic],
        "kb remove": ["kb", "remove", "parts.csv"],
        "kb export": ["kb", "export"],
        "logs export": ["logs", "export"],
        "backup": ["backup", "backup.db"],
        "restore": ["--home", "restored", "restore", "backup.db"],
        "move, to PostgreSQL": ["move", postgres_url],
    }
