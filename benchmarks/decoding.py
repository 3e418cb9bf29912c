"""Does dual decoding make fewer wrong replies? The check is off, and near misses stand beside the right fact.

usage: python -m benchmarks.decoding HOME CASES [--model NAME] [--cases N] [--decodings plain paper …]

A reply is wrong if it lacks the right fact's first value. Intervals are 95%, from a paired bootstrap over cases.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
from tqdm import tqdm

from benchmarks.planned import questions
from bot.installation import open_database
from bot.settings import Settings
from engine.answer.language.meaning import Meanings
from engine.answer.language.parse import parse
from engine.answer.language.phrases import PHRASES
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Statement
from engine.answer.plan.stating import Stating
from engine.answer.say.prompts import knowledge_line, prompts
from engine.answer.view import View
from engine.decoding.chat_model import ChatModel
from engine.decoding.rules import DECODINGS
from engine.dialogue import Question
from engine.encoder import Encoder
from engine.hardware import detect_hardware
from kb.lookup import reading
from kb.text import name_key

NEAR_MISSES = 3
MAX_VALUE_CHARS = 40
INSTRUCTIONS = {
    "en": "Answer each question in one short sentence, using only the fact that answers it.",
    "zh": "只根据能回答问题的那条事实，用一句话回答。",
}
# A question, its facts, the number of the right one, and the reply.
EXAMPLES = {
    "en": (
        (
            "Where was Strauss born?",
            ["Fact: Strauss | occupation | composer", "Fact: Strauss | place of birth | Vienna"],
            2,
            "Strauss was born in Vienna.",
        ),
        (
            "What is the longest river in Portugal?",
            ["Fact: Portugal | longest river | Tagus", "Fact: Italy | longest river | Po"],
            1,
            "The longest river of Portugal is Tagus.",
        ),
    ),
    "zh": (
        (
            "冼星海是哪里人？",
            ["事实：冼星海 | 职业 | 作曲家", "事实：冼星海 | 出生地 | 澳门"],
            2,
            "冼星海的出生地是澳门。",
        ),
        ("长江有多长？", ["事实：长江 | 长度 | 6300公里", "事实：黄河 | 长度 | 5464公里"], 1, "长江的长度是6300公里。"),
    ),
}


@dataclass(frozen=True)
class Trial:
    question: Question
    facts: list[Statement]
    right: Statement


def trials(home: Path, cases: Path) -> Iterator[Trial]:
    """The near misses are the selector's own runners-up."""
    chance = random.Random(0)
    with open_database(Settings(home=home)) as database, reading(database) as knowledge:
        meanings = Meanings(Encoder(), list(knowledge.entities(knowledge.properties()).values()))
        for case, question in questions(cases):
            view, message = View(knowledge, meanings), parse(question.text)
            inquiry = Inquiry(view, Stating(view, PHRASES[question.language]), question.history, message.stated)
            ranked = inquiry.decide(message.questions[-1]).selection.ranked
            whole = [
                inquiry.stating.statement(o.relation) for _, o in ranked if o.relation and not o.relation.backwards
            ]
            facts = [replace(s, values=s.values[:1]) for s in whole if len(s.values[0]) <= MAX_VALUE_CHARS]
            rights = [fact for fact in facts if fact.values[0] in case["answers"]]
            misses = {f.values: f for f in facts if f.values[0] not in case["answers"]}
            if question.history and rights and misses:
                shown = [rights[0], *list(misses.values())[:NEAR_MISSES]]
                yield Trial(question, chance.sample(shown, len(shown)), rights[0])


def is_wrong(model: ChatModel, trial: Trial, name: str) -> bool:
    """With "+choice" after a decoding's name, the reply opens with the number of its fact, and is judged by that."""
    decoding, choosing = DECODINGS[name.removesuffix("+choice")], name.endswith("+choice")
    phrases, question = PHRASES[trial.question.language], trial.question

    def listed(lines: list[str]) -> str:
        return "\n".join(f"{number}. " * choosing + line for number, line in enumerate(lines, start=1))

    instruction, worked = INSTRUCTIONS[phrases.language], EXAMPLES[phrases.language]
    examples = [t for q, facts, n, reply in worked for t in (f"{q}\n{listed(facts)}", f"{n}. " * choosing + reply)]
    examples[0] = f"{instruction}\n\n{examples[0]}"
    lines = [knowledge_line(phrases, fact) for fact in trial.facts]
    # The history's replies must open with a number too, or they teach the model not to.
    history = [turn.model_copy(update={"reply": "1. " * choosing + turn.reply}) for turn in question.history]
    both = prompts(examples, listed(lines), question.text, history, decoding)
    if choosing:
        return model.write(*both, decoding.rule, [""], max_tokens=1).text != str(trial.facts.index(trial.right) + 1)
    likely = [f"{fact.subjects[0]}{phrases.space}{fact.values[0]}" for fact in trial.facts]
    return name_key(trial.right.values[0]) not in name_key(model.write(*both, decoding.rule, likely).text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--cases", type=int, default=100)
    parser.add_argument("--decodings", nargs="+", default=[*DECODINGS, "plain+choice", "counterfactual+choice"])
    arguments, hardware = parser.parse_args(), detect_hardware()
    chosen = list(islice(trials(arguments.home, arguments.file), arguments.cases))
    model = ChatModel(arguments.model or hardware.default_model, hardware)
    names = list(dict.fromkeys(["plain", *arguments.decodings]))
    wrong = np.array([[is_wrong(model, trial, name) for name in names] for trial in tqdm(chosen, mininterval=10)])
    samples = wrong[np.random.default_rng(0).integers(len(chosen), size=(5000, len(chosen)))].sum(axis=1)
    low, high = np.percentile(samples - samples[:, :1], [2.5, 97.5], axis=0)
    for column, name in enumerate(names):
        print(f"{name}: {wrong[:, column].sum()} of {len(chosen)} wrong, {low[column]:+.0f} to {high[column]:+.0f}")


if __name__ == "__main__":
    main()
