"""The engine in this process. Each request has a thread, so the event loop never waits for the models."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from time import perf_counter
from typing import Self

from engine.answer.answerer import Planning, worded
from engine.decoding.chat_model import ChatModel
from engine.decoding.rules import DECODINGS
from engine.dialogue import Question, Reply
from engine.encoder import ENCODER, Encoder
from engine.hardware import Hardware, detect_hardware
from engine.quiz.master import pose, pose_with
from engine.quiz.messages import Posed, QuizRequest
from engine.quiz.wording import Worder
from engine.training.worder import load_worder
from kb.database import Database

MAX_AT_ONCE = 32


class LocalEngine:
    def __init__(self, planning: Planning, model: ChatModel, decoding: str, trained: Worder | None = None) -> None:
        self._planning = planning
        self._model = model
        self._decoding = decoding
        self._trained = trained
        self._threads = ThreadPoolExecutor(max_workers=MAX_AT_ONCE, thread_name_prefix="engine")
        self._in_flight: set[Event] = set()  # setting one cancels its request

    @classmethod
    def load(
        cls,
        database: Database,
        model: str | None,
        decoding: str,
        hardware: Hardware | None = None,
        quiz_generator: Path | None = None,
    ) -> Self:
        trained = load_worder(quiz_generator) if quiz_generator else None
        hardware = hardware or detect_hardware()
        chat_model = ChatModel(model or hardware.default_model, hardware)
        return cls(Planning(database, Encoder()), chat_model, decoding, trained)

    async def answer(self, question: Question, on_text: Callable[[str], None] | None = None) -> Reply:
        loop = asyncio.get_running_loop()

        def report(text: str) -> None:
            if on_text:
                loop.call_soon_threadsafe(on_text, text)

        return await self._run(lambda model: self._answer(model, question, report))

    async def pose(self, request: QuizRequest) -> Posed:
        if (trained := self._trained) and request.language == "en":  # T5 writes no Chinese
            return await self._run(lambda _: pose_with(self._planning, trained, request))
        return await self._run(lambda model: pose(self._planning, model, DECODINGS[self._decoding], request))

    def close(self) -> None:
        for cancelled in self._in_flight.copy():
            cancelled.set()
        self._threads.shutdown(cancel_futures=True)

    async def _run[T](self, work: Callable[[ChatModel], T]) -> T:
        self._in_flight.add(cancelled := Event())
        try:
            return await asyncio.wrap_future(self._threads.submit(work, self._model.until(cancelled.is_set)))
        finally:
            cancelled.set()
            self._in_flight.remove(cancelled)

    def _answer(self, model: ChatModel, question: Question, on_text: Callable[[str], None]) -> Reply:
        decoding = question.decoding or self._decoding
        started = perf_counter()
        plans = self._planning.plans(question)
        planned = perf_counter()
        reply = worded(model, DECODINGS[decoding], question, plans, on_text)
        finished = perf_counter()
        trace = reply.trace | {
            "settings": model.settings | {"encoder": ENCODER, "decoding": decoding},
            "seconds": {"select": round(planned - started, 4), "say": round(finished - planned, 4)},
        }
        return reply.model_copy(update={"seconds": round(finished - started, 4), "trace": trace})
