"""The quiz's figures. HOME is an installation that holds the dump.

usage: python -m benchmarks.quiz questions HOME DUMP LINES [SEED]   300 quizzes into LINES, going on where it ends
       python -m benchmarks.quiz audit DUMP LINES                   what is so of them, and 100 to read
       python -m benchmarks.quiz bleu HOME KGCONV_FOLDER            Google BLEU against KGConv's questions
       python -m benchmarks.quiz delay HOME LINES                   from an answer to the next question
"""

import asyncio
import gzip
import json
import re
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from random import Random
from typing import Any

from nltk.translate.gleu_score import sentence_gleu

from benchmarks.quiz_audit import HUMAN, MAN, WOMAN, Graph, audit
from bot.cli.quiz import as_line, unplayed
from bot.conversation.messages import FrontEnd, Message
from bot.conversation.turn import take_turn
from bot.installation import open_database
from bot.quiz import store
from bot.settings import Settings
from bot.store.conversations import Place
from bot.store.people import Sender
from engine.answer.answerer import Planning
from engine.decoding.chat_model import ChatModel
from engine.decoding.rules import DECODINGS
from engine.encoder import Encoder
from engine.hardware import detect_hardware
from engine.local import LocalEngine
from engine.quiz.master import askable, worded
from engine.quiz.messages import QuizRequest
from engine.quiz.picking import Picker
from engine.quiz.wording import ModelWorder
from kb.database import Database
from kb.errors import UserError
from kb.records import WIKIDATA, entity_id

QUIZZES_OF_EACH, QUESTIONS, MIN_PROPERTIES, AT_ONCE = 100, 8, 7, 4
MAX_REFERENCED = 400
TIMED_QUIZZES, THINKING_SECONDS = 12, 1.0
FAULTS = ("invented", "repeated", "given away", "without its subject", "wrong gender", "ambiguous", "true but offered")


@contextmanager
def loaded(home: str) -> Iterator[tuple[Database, LocalEngine]]:
    settings = Settings(home=Path(home))
    with open_database(settings) as database, closing(LocalEngine.load(database, None, settings.decoding)) as engine:
        yield database, engine


def topics(graph: Graph, seed: int) -> list[str]:
    """Women, men and what is not human, in turn."""
    rich = sorted(e for e, facts in graph.facts.items() if len(facts) >= MIN_PROPERTIES and e in graph.labels)
    groups = [[e for e in rich if graph.values(e, "P21") == {gender}] for gender in (WOMAN, MAN)]
    groups.append([e for e in rich if HUMAN not in graph.values(e, "P31")])
    return [e for three in zip(*(Random(seed).sample(g, QUIZZES_OF_EACH) for g in groups), strict=True) for e in three]


def stored(lines: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in Path(lines).read_text().splitlines()] if Path(lines).exists() else []


def questions(home: str, dump: str, lines: str, seed: str = "0") -> None:
    done = {quiz["topic"] for quiz in stored(lines)}
    waiting = (topic for topic in topics(Graph(Path(dump)), int(seed)) if topic not in done)

    async def work(engine: LocalEngine) -> None:
        for topic in waiting:
            posed = []
            with suppress(UserError):  # too thin a topic
                posed = [question async for question in unplayed(engine, QuizRequest(topic=topic), QUESTIONS)]
            quiz = {"topic": topic, "lines": [as_line(question) | {"drafts": question.drafts} for question in posed]}
            print(json.dumps(quiz), file=out, flush=True)

    async def all_of(engine: LocalEngine) -> None:
        await asyncio.gather(*(work(engine) for _ in range(AT_ONCE)))

    with loaded(home) as (_, engine), Path(lines).open("a") as out:
        asyncio.run(all_of(engine))


def report(dump: str, lines: str) -> None:
    graph, quizzes = Graph(Path(dump)), sorted(stored(lines), key=lambda quiz: quiz["topic"])
    judged = [pair for quiz in quizzes for pair in audit(graph, quiz["topic"], quiz["lines"])]
    totals: Counter[str] = Counter()
    for line, found in judged:
        totals.update(found)
        totals["by its first draft"] += line["wording"] == "model" and line["drafts"] == 1
        if faults := [fault for fault in FAULTS if found[fault]] + ["irrelevant"] * (not found["relevant"]):
            print(*faults, json.dumps(line, ensure_ascii=False)[:500])
    for number, (line, _) in enumerate(Random(0).sample(judged, min(100, len(judged))), start=1):
        print(
            f"{number}. {line['question']}  [{' | '.join(line['fact'][k] for k in ('subject', 'property', 'value'))}]"
        )
    print(f"\n{len(quizzes)} quizzes, {sum(not quiz['lines'] for quiz in quizzes)} of them refused")
    for name, count in totals.items():
        print(f"{name}: {count} ({count / totals['questions']:.1%})")


def bleu(home: str, folder: str) -> None:
    """Each of KGConv's facts that a quiz could ask is worded by name, and scored against that fact's questions."""
    references = {
        tuple(turn["triple"]): turn["out-of-context questions"]
        for path in sorted(Path(folder).glob("*.json.gz"))
        for dialogue in json.loads(gzip.decompress(path.read_bytes())).values()
        for turn in dialogue
        if turn["out-of-context questions"]
    }
    triples, scores, hardware = Random(0).sample(sorted(references), len(references)), list[float](), detect_hardware()
    with open_database(Settings(home=Path(home))) as database:
        planning = Planning(database, Encoder())
        worder = ModelWorder(ChatModel(hardware.default_model, hardware), DECODINGS[Settings().decoding])
        for tried, (subject, prop, _) in enumerate(triples, start=1):
            wanted = entity_id(WIKIDATA + prop.lstrip("-")), prop.startswith("-")
            with planning.view() as view:
                picker = Picker(view, "en")
                own = picker.candidates(view.knowledge.entities([entity_id(WIKIDATA + subject)]))
                same = (one for one in own if (one.relation.property_id, one.relation.backwards) == wanted)
                chosen = next(askable(picker, same, Random(0)), None)
            if chosen:
                texts = [worded(worder, *chosen, ()).text, *references[triples[tried - 1]]]
                own_words, *theirs = (re.findall(r"\w+|[^\w\s]", text.lower()) for text in texts)
                scores.append(sentence_gleu(theirs, own_words))
            if len(scores) == MAX_REFERENCED:
                break
    print(f"Google BLEU {statistics.mean(scores):.3f} over {len(scores)} facts, of {tried} drawn")


def delay(home: str, lines: str) -> None:
    """Whole turns, with their commits. The player thinks for a second, and is right."""
    place, player, first, later = Place("benchmark"), Sender("benchmark"), list[float](), list[float]()

    async def play(database: Database, engine: LocalEngine) -> None:
        for quiz in stored(lines)[:TIMED_QUIZZES]:
            text, times = f"/quiz {quiz['topic']}, {QUESTIONS} questions", first
            while text:
                started = time.perf_counter()
                await take_turn(database, engine, Message(place, player, text), FrontEnd())
                times.append(time.perf_counter() - started)
                await asyncio.sleep(THINKING_SECONDS)
                with database.read() as connection:
                    running = store.running(connection, place)
                    asked = [q for q in store.questions_of(connection, running) if q.asked_at] if running else []
                text, times = f"I think it's {asked[-1].content.answer}" if asked else "", later

    with loaded(home) as (database, engine):
        asyncio.run(play(database, engine))
    for name, times in (("first question", first), ("next question", later)):
        print(f"{name}: median {statistics.median(times):.3f} s, slowest {max(times):.3f} s, of {len(times)}")


if __name__ == "__main__":
    tasks: dict[str, Any] = {"questions": questions, "audit": report, "bleu": bleu, "delay": delay}
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    tasks[sys.argv[1]](*sys.argv[2:])
