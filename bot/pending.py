"""The engine while it loads. Commands and the console work meanwhile, and questions wait."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread

from engine.dialogue import Answerer, Question, Reply
from engine.quiz.messages import Posed, QuizRequest


class PendingEngine:
    def __init__(self, load: Callable[[], Answerer]) -> None:
        self._engine: Future[Answerer] = Future()
        self._engine.set_running_or_notify_cancel()  # so that a waiter's cancellation does not reach it
        # A daemon, so that a stop need not wait for a download.
        Thread(target=self._load, args=[load], name="loader", daemon=True).start()

    @property
    def is_ready(self) -> bool:
        return self._engine.done() and not self._engine.exception()

    @property
    def is_available(self) -> bool:
        """Loaded, and not a remote one whose last request went unanswered."""
        return self.is_ready and getattr(self._engine.result(), "is_reachable", True)

    async def loaded(self) -> Answerer:
        """Raises what the loading raised."""
        return self._engine.result() if self._engine.done() else await asyncio.wrap_future(self._engine)

    async def ready(self) -> Answerer:
        """If the loading failed, this waits for the stop that follows: no message is to blame."""
        try:
            return await self.loaded()
        except Exception:
            return await asyncio.Future[Answerer]()

    async def answer(self, question: Question, on_text: Callable[[str], None] | None = None) -> Reply:
        return await (await self.ready()).answer(question, on_text)

    async def pose(self, request: QuizRequest) -> Posed:
        return await (await self.ready()).pose(request)

    def _load(self, load: Callable[[], Answerer]) -> None:
        try:
            self._engine.set_result(load())
        except Exception as error:
            self._engine.set_exception(error)
