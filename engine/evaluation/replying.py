"""Has several systems reply to one case. They share its plan and its trial, and one's reply drafts the next one's."""

from collections.abc import Callable
from functools import cached_property
from time import perf_counter

from pydantic import BaseModel

from engine.answer.answerer import Planning, worded
from engine.answer.language.phrases import PHRASES
from engine.answer.plan.parts import Plan, Statement
from engine.answer.say.prompts import knowledge_line, prompts
from engine.answer.say.wording import check, plainly
from engine.decoding.chat_model import ChatModel
from engine.dialogue import Reply
from engine.evaluation.cases import Case
from engine.evaluation.choosing import choose
from engine.evaluation.examples import EXAMPLES, INSTRUCTION, LABEL, REFUSAL
from engine.evaluation.scoring import Verdict, holds, judge
from engine.evaluation.systems import Opening, System
from engine.evaluation.trials import Trial, trial_for

MAX_REPLY_TOKENS = 80


class Result(BaseModel, frozen=True):
    reply: Reply
    verdict: Verdict | None  # None where the case has no accepted answers to go by


class Replier:
    def __init__(self, planning: Planning, model: Callable[[], ChatModel], case: Case) -> None:
        self._planning = planning
        self._model = model
        self._case = case
        self._question = case.question()
        self._phrases = PHRASES[self._question.language]
        self._unchecked: dict[System, Reply] = {}

    def result(self, system: System) -> Result | None:
        """None where the case cannot be put in the system's condition."""
        if system.knowledge == "selected":
            reply = self._as_the_bot(system)
            return Result(reply=reply, verdict=None if self._case.answers is None else judge(self._case, reply))
        if not self._trial:
            return None
        reply = self._among(self._trial.evidence(system.knowledge), system)
        verdict: Verdict
        if system.knowledge == "mismatched":
            verdict = "invented" if reply.outcome == "answered" else "declined"
        elif reply.outcome != "answered":
            verdict = "missed"
        else:
            verdict = "right" if self._trial.is_answered_by(reply.text) else "wrong"
        return Result(reply=reply, verdict=verdict)

    @cached_property
    def _plans(self) -> list[Plan]:
        return self._planning.plans(self._question)

    @cached_property
    def _trial(self) -> Trial | None:
        with self._planning.view() as view:
            return trial_for(view, self._case)

    def _as_the_bot(self, system: System) -> Reply:
        model, started = self._model(), perf_counter()
        if not self._question.text:
            return Reply(text="", outcome="chat")
        reply = worded(model, system.decoder(), self._question, self._plans, lambda _: None, system.check)
        return reply.model_copy(update={"seconds": round(perf_counter() - started, 4), "trace": {}})

    def _among(self, facts: list[Statement], system: System) -> Reply:
        """With the check on, a sentence must hold against one of the facts, or it is withheld."""
        key = system.model_copy(update={"check": False})
        if key not in self._unchecked:
            self._unchecked[key] = self._written(facts, system)
        reply = self._unchecked[key]
        if system.check and reply.wording == "model" and all(check(reply.text, fact) for fact in facts):
            return reply.model_copy(update={"text": REFUSAL[self._phrases.language], "outcome": "declined"})
        return reply

    def _written(self, facts: list[Statement], system: System) -> Reply:
        language, decoder, question = self._phrases.language, system.decoder(), self._question
        lines = [knowledge_line(self._phrases, fact).removeprefix(LABEL[language]) for fact in facts]
        both = prompts(
            self._examples(system.opening),
            self._listed(lines, system.opening),
            question.text,
            question.history,
            decoder,
        )
        if system.opening == "sentence":
            likely = [*(reply.text for reply in self._unchecked.values()), *lines]
            written = self._model().write(*both, decoder.rule, likely, MAX_REPLY_TOKENS)
            text, changed = written.text, len(written.changed)
        else:
            picked, changed = choose(self._model(), *both, decoder.rule, self._options(lines, system.opening))
            text = plainly(self._phrases, facts[picked]) if picked < len(facts) else REFUSAL[language]
        declines = not text or holds(text, REFUSAL[language].removeprefix("我"))
        return Reply(
            text=text,
            outcome="declined" if declines else "answered",
            wording="model" if system.opening == "sentence" and not declines else "fallback",
            facts=tuple(evidence for fact in facts for evidence in fact.evidence),
            changed_tokens=changed,
        )

    def _examples(self, opening: Opening) -> list[str]:
        turns = []
        for question, facts, right, reply in EXAMPLES[self._phrases.language]:
            chosen = self._options(facts, opening)[-1 if right is None else right]
            turns += [f"{question}\n{self._listed(facts, opening)}", reply if opening == "sentence" else chosen]
        return [f"{INSTRUCTION[self._phrases.language]}\n\n{turns[0]}", *turns[1:]]

    def _listed(self, lines: list[str], opening: Opening) -> str:
        label = LABEL[self._phrases.language]
        return "\n".join(f"{number}. " * (opening == "number") + label + line for number, line in enumerate(lines, 1))

    def _options(self, lines: list[str], opening: Opening) -> list[str]:
        """How a reply opens for each fact, and then for none."""
        own = [str(number) for number in range(1, len(lines) + 1)] if opening == "number" else lines
        return [*own, REFUSAL[self._phrases.language]]
