"""One turn of the engine: plan from the knowledge, then word and check."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

from engine.answer.catalogue import Catalogue
from engine.answer.language.meaning import Meanings
from engine.answer.language.parse import parse
from engine.answer.language.phrases import PHRASES, Phrases
from engine.answer.language.smalltalk import small_talk
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Plan, Quote, Statement
from engine.answer.plan.planner import plan_reply
from engine.answer.plan.stating import Stating
from engine.answer.say.wording import plainly, say
from engine.answer.view import View
from engine.decoding.chat_model import ChatModel
from engine.decoding.rules import Decoding
from engine.dialogue import MAX_HISTORY, Exchange, Outcome, Question, Reply
from engine.encoder import Encoder
from kb.browsing import examples_of
from kb.database import Database
from kb.lookup import Knowledge, reading

EXAMPLES = 3
_FOREMOST: tuple[Outcome, ...] = ("answered", "clarify", "declined", "chat")


class Planning:
    """Plans replies from whatever the database holds at that moment."""

    def __init__(self, database: Database, encoder: Encoder) -> None:
        self._database = database
        self._encoder = encoder
        self._lock = RLock()
        with reading(database) as knowledge:
            self._learn(knowledge)

    def _learn(self, knowledge: Knowledge) -> None:
        self._meanings = Meanings(self._encoder, list(knowledge.entities(knowledge.properties()).values()))
        self._catalogue = Catalogue(knowledge, self._encoder)
        self._version = knowledge.version

    @contextmanager
    def view(self) -> Iterator[View]:
        """One thread has it at a time, so leave it before the model writes."""
        with self._lock, reading(self._database) as knowledge:
            if knowledge.version != self._version:
                self._learn(knowledge)
            yield View(knowledge, self._meanings, self._catalogue)

    def plans(self, question: Question) -> list[Plan]:
        """One for each question in the message."""
        phrases = PHRASES[question.language]
        if kind := small_talk(question.text):
            examples = self._examples(phrases) if kind == "identity" else []
            return [Plan("chat", [phrases.small_talk[kind], *examples])]
        message, history = parse(question.text), list(question.history[-MAX_HISTORY:])
        plans: list[Plan] = []
        with self.view() as view:
            for asked in [text for text in message.questions if not small_talk(text)] or message.questions:
                plan = plan_reply(
                    Inquiry(view, Stating(view, phrases), history, "" if plans else message.stated), asked
                )
                if not any(plan.parts == other.parts for other in plans):
                    plans.append(plan)
                history.append(Exchange(question=asked, reply="", about=tuple(plan.about)))
        return plans

    def _examples(self, phrases: Phrases) -> list[str]:
        with self.view() as view:
            names = [*map(Stating(view, phrases).label, examples_of(view.knowledge, EXAMPLES))]
        return [phrases.knows_instead.format(properties=phrases.listed(names))] if names else []


def worded(
    model: ChatModel,
    decoding: Decoding,
    question: Question,
    plans: list[Plan],
    on_text: Callable[[str], None] = lambda _: None,
    checked: bool = True,
) -> Reply:
    """Only evaluations turn the check off."""
    phrases = PHRASES[question.language]
    texts: list[str] = []
    attempts: list[dict[str, Any]] = []
    by_model: list[bool] = []
    for plan in plans:
        for part in plan.parts:
            if isinstance(part, Statement | Quote):
                if by_model:
                    on_text(phrases.space.join(texts))
                said = say(model, decoding, phrases, part, plan.question, question.history, checked)
                attempts += said.attempts
                by_model.append(said.by_model)
                texts.append(said.text)
            else:
                texts.append(plainly(phrases, part))
    cited = [fact for plan in plans for part in plan.parts if not isinstance(part, str) for fact in part.evidence]
    return Reply(
        text=phrases.space.join(texts),
        outcome=min((plan.outcome for plan in plans), key=_FOREMOST.index),
        wording="model" if by_model and all(by_model) else "fallback",
        facts=tuple(dict.fromkeys(cited)),
        references=tuple(dict.fromkeys(reference for plan in plans for reference in plan.references)),
        choices=tuple(choice for plan in plans for choice in plan.choices),
        about=tuple(dict.fromkeys(entity for plan in reversed(plans) for entity in plan.about)),
        changed_tokens=sum(len(attempt["changed"]) for attempt in attempts),
        trace={"questions": [plan.trace for plan in plans], "attempts": attempts},
    )
