"""Serves an engine over HTTP, to those who know the secret."""

import asyncio
import hmac
import logging
from collections.abc import AsyncIterator, Awaitable, Callable

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from engine.dialogue import Answerer, Question
from engine.quiz.messages import QuizRequest
from engine.remote.wire import HEARTBEAT_SECONDS, MAX_REQUEST_BYTES, Line
from kb.errors import UserError

logger = logging.getLogger(__name__)

_Work = Callable[[Callable[[str], None]], Awaitable[BaseModel]]


async def respond(engine: Answerer, secret: str, request: Request) -> Response:
    if not hmac.compare_digest(request.headers.get("Authorization", "").encode(), f"Bearer {secret}".encode()):
        return Response(status_code=401)
    if not (length := request.headers.get("Content-Length", "")).isdecimal() or int(length) > MAX_REQUEST_BYTES:
        return Response(status_code=413)
    try:
        match request.url.path.rpartition("/")[2]:
            case "ping":
                return Response()
            case "answer":
                question = Question.model_validate_json(await request.body())
                return _streamed(lambda on_text: engine.answer(question, on_text))
            case "pose":
                wanted = QuizRequest.model_validate_json(await request.body())
                return _streamed(lambda _: engine.pose(wanted))
    except ValidationError:
        return Response(status_code=422)
    return Response(status_code=404)


def _streamed(work: _Work) -> Response:
    return StreamingResponse(_lines(work), media_type="application/x-ndjson")


async def _lines(work: _Work) -> AsyncIterator[str]:
    """A client that hangs up cancels this, and with it the work."""
    lines: asyncio.Queue[Line] = asyncio.Queue()
    task = asyncio.create_task(_perform(work, lines.put_nowait))
    try:
        line = Line()
        while True:
            yield line.model_dump_json(exclude_defaults=True) + "\n"
            if line.result is not None or line.error:
                return
            try:
                line = await asyncio.wait_for(lines.get(), HEARTBEAT_SECONDS)
            except TimeoutError:
                line = Line()
    finally:
        task.cancel()


async def _perform(work: _Work, emit: Callable[[Line], None]) -> None:
    try:
        result = await work(lambda text: emit(Line(text=text)))
        emit(Line(result=result.model_dump(mode="json")))
    except UserError as error:
        emit(Line(error=type(error).__name__, advice=str(error)))
    except Exception as error:
        logger.exception("The engine failed.")
        emit(Line(error=type(error).__name__))
