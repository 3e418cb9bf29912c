"""`twinsay eval`: both papers' experiments, on this installation's knowledge."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from bot.diagnostics import start_logging
from bot.installation import open_database
from bot.progress import import_progress
from bot.settings import Settings
from kb.database import Database
from kb.errors import UserError
from kb.sources import load_source, unreported
from kb.starter import load_starter_once

if TYPE_CHECKING:
    from engine.evaluation.cases import Case
    from engine.evaluation.kdconv import Graph

DEFAULT_CASES = 200  # where there is no file to set the number

app = typer.Typer(no_args_is_help=True, help="Measure answers and quiz questions.")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")]
Kept = Annotated[Path | None, typer.Option("--keep", help="Keep each result in this file, and reuse what it holds.")]


@app.command()
def answers(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="Cases, as JSON lines. By default they are made.")] = None,
    kdconv: Annotated[Path | None, typer.Option(help="KdConv's dialogues, with the knowledge that they cite.")] = None,
    logged: Annotated[bool, typer.Option("--logged", help="Ask the logged questions again.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="At most so many cases.")] = None,
    skip: Annotated[int, typer.Option(min=0, help="Leave out the first so many.")] = 0,
    model: Annotated[list[str] | None, typer.Option(help="Models to compare.")] = None,
    decoding: Annotated[list[str] | None, typer.Option(help="Decoders to compare, the baseline first.")] = None,
    alpha: Annotated[list[str] | None, typer.Option(help="Decays to sweep, from 0 to 1.")] = None,
    knowledge: Annotated[list[str] | None, typer.Option(help="selected, matched, mismatched or redundant.")] = None,
    opening: Annotated[list[str] | None, typer.Option(help="sentence, or a choice by number or by fact.")] = None,
    check: Annotated[list[str] | None, typer.Option(help="on or off.")] = None,
    as_json: AsJson = False,
    plot: Annotated[Path | None, typer.Option(help="Also draw the figures, as PNG, SVG or PDF.")] = None,
    keep: Kept = None,
    review: Annotated[int, typer.Option(min=0, help="Send the replies to so many cases to the console.")] = 0,
) -> None:
    """Score answers, and compare systems. Options that compare take lists, as in --decoding plain,paper."""
    from bot.evaluation import journal_for, send_to_review
    from engine.answer.answerer import Planning
    from engine.decoding.chat_model import ChatModel
    from engine.decoding.rules import DECODINGS
    from engine.encoder import Encoder
    from engine.evaluation import systems, tables
    from engine.evaluation.answers import run_answers
    from engine.evaluation.comparison import compare
    from engine.evaluation.made import make_cases
    from engine.evaluation.plot import draw, require_plottable
    from engine.evaluation.replying import Result
    from engine.hardware import detect_hardware

    settings, hardware = context.obj, detect_hardware()
    if sum(map(bool, (file, kdconv, logged))) > 1:
        raise UserError("Give only one of a file of cases, --kdconv and --logged.")
    compared = systems.every_system(
        listed(model) or [settings.model or hardware.default_model],
        among(knowledge, "--knowledge", get_args(systems.Knowledge)) or ["selected"],
        among(opening, "--opening", get_args(systems.Opening)) or ["sentence"],
        _checks(check) or [True],
        among(decoding, "--decoding", list(DECODINGS)) or [settings.decoding],
        [_decay(text) for text in listed(alpha)],
    )
    if alpha and all(system.alpha is None for system in compared):
        raise UserError(f"--alpha needs one of these decoders: {', '.join(filter(systems.decays, DECODINGS))}.")
    if plot:
        require_plottable(plot)
    start_logging(settings)
    with open_database(settings) as database, ExitStack() as stack:
        cases, graph = _read(database, file, kdconv, skip + (limit or DEFAULT_CASES) if logged else 0)
        source = stack.enter_context(_holding(graph)) if graph else _with_starter(database)
        planning = Planning(source, Encoder())
        if cases is None:
            with planning.view() as view:
                cases = make_cases(view, skip + (limit or DEFAULT_CASES))
        if not (cases := cases[skip:][:limit]):
            raise UserError("No case is left to ask.")
        with journal_for(settings, database, Result, [file, kdconv, logged, compared], keep) as journal:
            results = run_answers(planning, lambda name: ChatModel(name, hardware), cases, compared, journal)
            if not (rows := compare(cases, results)):
                raise UserError("These conditions need cases whose answer the knowledge base has, beside other facts.")
            found = [row.as_json() for row in rows]
            print(json.dumps(found[0] | {"systems": found}) if as_json else tables.answer_tables(rows))
            if plot:
                draw(rows, plot)
            if review:
                with database.write() as connection:
                    sent = send_to_review(connection, cases, results, review, logged)
                print(f"{sent} replies wait in the console's review queue.", file=sys.stderr)
    _mention_extra("BLEU, distinct-n and knowledge F1")


@app.command()
def quiz(
    context: typer.Context,
    files: Annotated[
        list[Path] | None, typer.Argument(help="Dialogues in KGConv's format. By default they are made.")
    ] = None,
    generator: Annotated[list[str] | None, typer.Option(help="default, prompted, or a trained folder.")] = None,
    setup: Annotated[
        list[str] | None,
        typer.Option(
            help="Of the prompted one: hybrid, questions-answers, questions, triples, question-only, no-graph or "
            "no-context."
        ),
    ] = None,
    check: Annotated[list[str] | None, typer.Option(help="off or on. By default both.")] = None,
    distractors: Annotated[list[str] | None, typer.Option(help="How many of each kind, from 0 to 3.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="At most so many turns.")] = DEFAULT_CASES,
    everything: Annotated[bool, typer.Option("--all", help="Also the dialogues that `train` learns from.")] = False,
    as_json: AsJson = False,
    keep: Kept = None,
) -> None:
    """Score question generators as the quiz paper does, before and after the quiz's checks. Options take lists."""
    from bot.evaluation import journal_for
    from engine.answer.answerer import Planning
    from engine.decoding.chat_model import ChatModel
    from engine.encoder import Encoder
    from engine.evaluation.quiz import report, running
    from engine.evaluation.quiz.made import make_dialogues
    from engine.evaluation.quiz.posing import Posed
    from engine.evaluation.quiz.scoring import Scorer
    from engine.hardware import detect_hardware
    from engine.training.kgconv import MAX_DISTRACTORS, Corpus, corpus, read_dialogues

    settings, hardware = context.obj, detect_hardware()
    own = running.PROMPTED if setup else str(settings.quiz_generator or running.DEFAULT)
    compared = running.every_system(
        listed(generator) or [own],
        among(setup, "--setup", list(running.SETUPS)) or ["hybrid"],
        _checks(check) or [False, True],
    )
    if setup and not any(system.setup for system in compared):
        raise UserError("--setup is for --generator prompted. A trained folder has the one that it was trained with.")
    known_levels = list(map(str, range(MAX_DISTRACTORS + 1)))
    levels = list(map(int, among(distractors, "--distractors", known_levels) or known_levels))
    start_logging(settings)
    with open_database(settings) as database:
        planning = Planning(_with_starter(database), Encoder())
        with planning.view() as view:
            dialogues = read_dialogues(files, view.knowledge) if files else make_dialogues(view, limit)
        tested = Corpus(dialogues) if everything else corpus(dialogues, "test")
        if not (turns := list(islice(tested.instances(Random(0), levels), limit))):
            raise UserError("None of these dialogues is held out from training. Bring more of them, or add --all.")
        model = settings.model or hardware.default_model
        runner = running.Runner(planning, model, lambda name: ChatModel(name, hardware), settings.decoding)
        with journal_for(settings, database, Posed, [files, compared], keep) as journal:
            results = runner.run(turns, compared, journal)
            with planning.view() as view:
                rows = report.compare(Scorer(view, dialogues), turns, results)
            found = {"turns": len(turns), "systems": [row.as_json() for row in rows]}
            print(json.dumps(found) if as_json else report.quiz_tables(rows, len(turns)))
    _mention_extra("GLEU")


def _mention_extra(metrics: str) -> None:
    from engine.evaluation.overlap import is_installed

    if not is_installed():
        print(f'For {metrics}: pip install ".[eval]"', file=sys.stderr)


def _checks(values: Sequence[str] | None) -> list[bool]:
    return [state == "on" for state in among(values, "--check", ["on", "off"])]


def listed(values: Sequence[str] | None) -> list[str]:
    """An option may be repeated, or hold a list with commas."""
    return list(dict.fromkeys(item.strip() for value in values or () for item in value.split(",") if item.strip()))


def among(values: Sequence[str] | None, option: str, known: Sequence[str]) -> list[Any]:
    if unknown := [value for value in listed(values) if value not in known]:
        raise UserError(f"{option} takes {', '.join(known)}; not {unknown[0]!r}.")
    return listed(values)


def _decay(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise UserError(f"--alpha takes numbers from 0 to 1; not {text!r}.")


def _read(
    database: Database, file: Path | None, dialogues: Path | None, logged: int
) -> tuple[list[Case] | None, Graph | None]:
    """The cases, unless they are to be made, and any knowledge that they bring."""
    from bot.evaluation import logged_cases
    from engine.evaluation import kdconv
    from engine.evaluation.cases import read_cases

    if dialogues:
        read = kdconv.read_dialogues(dialogues)
        return kdconv.cases_of(read), kdconv.cited_knowledge(read)
    if logged:
        with database.read() as connection:
            return logged_cases(connection, logged), None
    return read_cases(file) if file else None, None


def _with_starter(database: Database) -> Database:
    with import_progress() as progress:
        load_starter_once(database, progress)
    return database


@contextmanager
def _holding(graph: Graph) -> Iterator[Database]:
    """A database of its own, so that the installation's knowledge stays as it is."""
    from kb.importers import kdconv

    with TemporaryDirectory() as folder, open_database(Settings(home=Path(folder), database_url=None)) as database:
        load_source(database, "kdconv", kdconv.read(graph), unreported)
        yield database
