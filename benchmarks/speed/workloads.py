"""The questions to time. Only those that Twinsay answers count, since a decline needs no model."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from benchmarks.planned import questions
from engine.answer.answerer import Planning
from engine.answer.language.phrases import PHRASES
from engine.answer.plan.parts import Quote, Statement
from engine.answer.plan.stating import Stating
from engine.answer.say.prompts import knowledge_line
from engine.dialogue import MAX_HISTORY, Question

FACTS = 5
EXCHANGES = 2
_INSTRUCTION = {"en": "Answer briefly, using only the facts given.", "zh": "只根据给出的事实简短回答。"}


@dataclass(frozen=True)
class Job:
    workload: str
    planning: Planning
    question: Question
    plain_prompt: list[str]  # the usual way: five facts and two exchanges


def workloads(world: Planning, travel: Planning, cases: Path, each: int, skip: int) -> list[Job]:
    def asked(name: str, start: int) -> list[Question]:
        return [question for _, question in islice(questions(cases / f"{name}.jsonl"), start, None)]

    later = skip + 3 * each
    sights = dict.fromkeys(case["facts"][0][0] for case, _ in questions(cases / "zh-dialogues.jsonl") if case["facts"])
    sources = {
        "English, one turn": (world, asked("en-questions", skip)),
        "English, follow-up": (world, asked("en-dialogues", skip)),
        "English, twenty turns": (world, _lengthened(asked("en-dialogues", later))),
        "Chinese, follow-up": (travel, asked("zh-dialogues", skip)),
        "Chinese, from an abstract": (travel, [Question(text=f"介绍一下{s}", language="zh") for s in sights]),
    }
    return [job for name, source in sources.items() for job in islice(_answered(name, *source), each)]


def _lengthened(asked: list[Question]) -> Iterator[Question]:
    """Other dialogues go before each one's own."""
    for index, question in enumerate(asked):
        earlier = [turn for other in asked[index + 1 : index + 1 + MAX_HISTORY] for turn in other.history]
        yield question.model_copy(update={"history": (*earlier, *question.history)[-MAX_HISTORY:]})


def _answered(workload: str, planning: Planning, asked: Iterable[Question]) -> Iterator[Job]:
    for question in asked:
        plan, phrases = planning.plans(question)[-1], PHRASES[question.language]
        parts = [part for part in plan.parts if isinstance(part, Statement | Quote)]
        if plan.outcome != "answered" or not parts:
            continue
        with planning.view() as view:
            parts += map(Stating(view, phrases).statement, view.relations(plan.about[:1])[:FACTS])
        facts = list(dict.fromkeys(_one_fact(knowledge_line(phrases, part), part is parts[0]) for part in parts))
        turns = [text for turn in question.history[-EXCHANGES:] for text in (turn.question, turn.reply)]
        turns.append("\n".join([*facts[:FACTS], question.text]))
        yield Job(workload, planning, question, [f"{_INSTRUCTION[question.language]}\n{turns[0]}", *turns[1:]])


def _one_fact(line: str, is_the_answer: bool) -> str:
    """A long list among the other facts would only burden the peer."""
    return line if is_the_answer else line[:60]
