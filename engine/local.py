"""The engine in this process. One thread owns the models, so the event loop never waits for them."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import Self

from engine.answer.answerer import Planning, worded
from engine.decoding.chat_model import ChatModel
from engine.decoding.rules import DECODINGS
from engine.dialogue import Question, Reply
from engine.encoder import ENCODER, Encoder
from engine.hardware import detect_hardware
from engine.quiz.master import pose
from engine.quiz.messages import Posed, QuizRequest
from kb.database import Database


class LocalEngine:
    def __init__(self, planning: Planning, model: ChatModel, settings: dict[str, str]) -> None:
        self._planning = planning
        self._model = model
        self._settings = settings
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="engine")

    @classmethod
    def load(cls, database: Database, model: str | None, decoding: str) -> Self:
        hardware = detect_hardware()
        settings = {
            "model": model or hardware.default_model,
            "encoder": ENCODER,
            "decoding": decoding,
            "device": hardware.device,
            "dtype": str(hardware.dtype).removeprefix("torch."),
        }
        chat_model = ChatModel(settings["model"], hardware)
        return cls(Planning(database, Encoder(hardware)), chat_model, settings)

    async def answer(self, question: Question, on_text: Callable[[str], None] | None = None) -> Reply:
        loop = asyncio.get_running_loop()

        def report(text: str) -> None:
            if on_text:
                loop.call_soon_threadsafe(on_text, text)

        return await asyncio.wrap_future(self._thread.submit(self._answer, question, report))

    async def pose(self, request: QuizRequest) -> Posed:
        decoding = DECODINGS[self._settings["decoding"]]
        return await asyncio.wrap_future(self._thread.submit(pose, self._planning, self._model, decoding, request))

    def close(self) -> None:
        self._model.closing.set()
        self._thread.shutdown(cancel_futures=True)

    def _answer(self, question: Question, on_text: Callable[[str], None]) -> Reply:
        settings = self._settings | {"decoding": question.decoding or self._settings["decoding"]}
        started = perf_counter()
        plans = self._planning.plans(question)
        planned = perf_counter()
        reply = worded(self._model, DECODINGS[settings["decoding"]], question, plans, on_text)
        finished = perf_counter()
        timings = {"select": round(planned - started, 4), "say": round(finished - planned, 4)}
        trace = reply.trace | {"settings": settings, "seconds": timings}
        return reply.model_copy(update={"seconds": round(finished - started, 4), "trace": trace})
