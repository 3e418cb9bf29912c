"""Chat and quiz in the browser, through the same turn as everywhere else."""

from base64 import b64decode, b64encode
from typing import Any

from sqlalchemy import Connection, delete, insert, select
from starlette.responses import Response

from bot.console.pages.listing import one, turns_newest_first
from bot.console.schema import playground
from bot.console.visit import PAGE_ROWS, Page, Visit, download
from bot.conversation import messages
from bot.conversation.commands import HANDLERS
from bot.conversation.messages import FrontEnd, Message
from bot.conversation.turn import take_turn
from bot.quiz import store as quizzes
from bot.store import conversations, people
from bot.store.conversations import Place
from bot.store.people import Sender
from bot.store.transactions import write
from engine.dialogue import MAX_QUESTION_CHARS
from kb.errors import UserError

_MENU = tuple(name for name in HANDLERS if name not in ("start", "ask", "invite", "cancel", "remind", "leaderboard"))


def _address(visit: Visit) -> str:
    return f"console:{visit.me.id}"


def _show(visit: Visit) -> Response:
    with visit.database.read() as connection:
        theirs = select(playground).where(playground.c.person_id == people.find(connection, _address(visit)))
        said = connection.execute(theirs.order_by(playground.c.id.desc()).limit(PAGE_ROWS)).all()
        latest = next((row.content["turn_id"] for row in said if row.content.get("turn_id")), 0)
        turn = next(iter(turns_newest_first(connection, [latest])), None)
    return visit.render("playground", said=said[::-1], turn=turn, longest=MAX_QUESTION_CHARS)


async def _say(visit: Visit) -> Response:
    if not (text := visit.text("text")):
        raise UserError("Type a message first.")
    message = Message(Place(_address(visit)), Sender(_address(visit), f"{visit.me.name} (playground)"), text)
    response = await take_turn(visit.database, await visit.answerer(), message, FrontEnd(menu=_MENU))
    is_kept = await write(visit.database, _keep, _address(visit), text, response)
    return visit.go(notice="" if is_kept else response.text)


def _keep(connection: Connection, account: str, text: str, response: messages.Response | None) -> bool:
    """False after /forget, when there is nobody to keep it for."""
    if (person_id := people.find(connection, account)) is None:
        return False
    rows: list[dict[str, Any]] = [{"from_bot": False, "content": {"text": text[:MAX_QUESTION_CHARS]}}]
    while response:
        rows += [{"from_bot": True, "content": _content(response)}] if response.text else []
        response = response.then
    connection.execute(insert(playground).values(person_id=person_id), rows)
    return True


def _content(response: messages.Response) -> dict[str, Any]:
    turn, poll, document = response.turn, response.poll, response.document
    choices = (*(poll.options if poll else ()), *(turn.reply.choices if turn else ()), *response.buttons)
    return {
        "text": response.text,
        "choices": [[choice.label, choice.message] for choice in choices],
        "turn_id": turn.id if turn else None,
        "file": [document.name, b64encode(document.content).decode()] if document else None,
    }


def _clear(visit: Visit) -> Response:
    with visit.database.write() as connection:
        quizzes.end(connection, Place(_address(visit)))
        conversations.end(connection, Place(_address(visit)))
        connection.execute(delete(playground).where(playground.c.person_id == people.find(connection, _address(visit))))
    return visit.go()


def _rate(visit: Visit) -> Response:
    with visit.database.write() as connection:
        turn = conversations.turn_in_chat(connection, _address(visit), visit.number("turn") or 0)
        if not turn or not (person_id := people.find(connection, _address(visit))):
            raise UserError("That reply is no longer here.")
        conversations.rate(connection, turn.id, person_id, 1 if visit.text("action") == "up" else -1)
    return visit.go()


def _file(visit: Visit) -> Response:
    with visit.database.read() as connection:
        theirs = playground.c.person_id == people.find(connection, _address(visit))
        content = one(connection, select(playground.c.content).where(theirs, playground.c.id == visit.id())).content
    if not content.get("file"):
        raise UserError("That message has no file.")
    return download(content["file"][0], [b64decode(content["file"][1])])


PAGES = (
    Page("/playground", _show, {"say": _say, "clear": _clear, "up": _rate, "down": _rate}),
    Page("/playground/files/{id:int}", _file),
)
