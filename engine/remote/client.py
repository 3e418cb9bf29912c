"""An engine on other machines. It holds no conversation, so a request whose replica dies is simply made again."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any, Self

import aiohttp
from pydantic import BaseModel, ValidationError

from engine.dialogue import Question, Reply
from engine.quiz.messages import Posed, QuizRequest
from engine.remote.wire import HEARTBEAT_SECONDS, EngineUnavailable, Line
from kb.errors import UserError

logger = logging.getLogger(__name__)

MAX_TRIES = 3
_TIMEOUT = aiohttp.ClientTimeout(sock_connect=5, sock_read=4 * HEARTBEAT_SECONDS)


class ReplicaFailed(Exception):
    pass


class RemoteEngine:
    def __init__(self, url: str, secret: str) -> None:
        self._url = url.rstrip("/")
        self._headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}
        self.is_reachable = True  # at the last request

    @classmethod
    def connect(cls, url: str, secret: str) -> Self:
        """Raises `UserError` unless a replica is there and takes the secret."""
        engine = cls(url, secret)
        try:
            asyncio.run(engine._request("ping", "{}", None))
        except EngineUnavailable as error:
            raise UserError(str(error)) from None
        return engine

    async def answer(self, question: Question, on_text: Callable[[str], None] | None = None) -> Reply:
        return Reply.model_validate(await self._call("answer", question, on_text))

    async def pose(self, request: QuizRequest) -> Posed:
        return Posed.model_validate(await self._call("pose", request, None))

    def close(self) -> None:
        """No connection outlasts its request."""

    async def _call(self, path: str, request: BaseModel, on_text: Callable[[str], None] | None) -> dict[str, Any]:
        for _ in range(MAX_TRIES):
            last = await self._request(path, request.model_dump_json(), on_text)
            if last.result is not None:
                return last.result
            if last.error:
                raise UserError(last.advice) if last.advice else ReplicaFailed(last.error)
            logger.warning("A replica was lost in mid-reply. Asking again.")
        raise ReplicaFailed(f"lost {MAX_TRIES} replicas")

    async def _request(self, path: str, body: str, on_text: Callable[[str], None] | None) -> Line:
        """The last line that arrived whole."""
        last, has_begun = Line(), False
        try:
            async with (
                aiohttp.ClientSession(headers=self._headers, timeout=_TIMEOUT, read_bufsize=2**22) as session,
                session.post(f"{self._url}/{path}", data=body, allow_redirects=False) as response,
            ):
                # Ray answers 500 for a replica that died before its first line.
                if response.status != 200 and (response.status != 500 or path == "ping"):
                    raise self._unavailable("wrong secret" if response.status == 401 else f"status {response.status}")
                self.is_reachable = has_begun = True
                async for raw in response.content:
                    last = Line.model_validate_json(raw)
                    if on_text and last.text is not None:
                        on_text(last.text)
        except (aiohttp.ClientError, TimeoutError, ValidationError) as error:
            if not has_begun:
                raise self._unavailable(str(error) or "no answer") from None
        return last

    def _unavailable(self, cause: str) -> EngineUnavailable:
        self.is_reachable = False
        return EngineUnavailable(f"Can't use the engine ({cause}). Check TWINSAY_ENGINE_URL and TWINSAY_ENGINE_SECRET.")
