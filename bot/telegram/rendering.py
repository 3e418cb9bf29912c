"""Turns a response into rows of the outbox: one for each message, so that a retry repeats none of the others."""

from collections.abc import Sequence

from sqlalchemy import Connection
from telegram.constants import FileSizeLimit, MessageLimit, PollLimit

from bot.conversation.messages import Poll, Response
from bot.conversation.words import WORDS
from bot.store import offers, outbox
from bot.store.conversations import Turn
from bot.store.offers import Offer
from bot.store.outbox import Keyboard, Outgoing, Quiz
from bot.store.text import storable
from bot.telegram.splitting import split
from bot.telegram.words import NOTICES
from engine.dialogue import Choice

ROW_BUTTONS = 3
ROW_CHARACTERS = 30  # a phone cuts off the labels of a longer row


def enqueue(connection: Connection, to: Outgoing, response: Response | None) -> None:
    """`to` says where it goes, and what its first message quotes or replaces."""
    while response:
        for message in _messages(connection, to, response):
            outbox.add(connection, message._replace(replaces=to.replaces))
            to = to._replace(replaces=None)
        response = response.then


def _messages(connection: Connection, to: Outgoing, response: Response) -> list[Outgoing]:
    def offer(choices: Sequence[Choice]) -> int:
        return offers.add(connection, Offer(to.chat_id, to.topic, [choice.message for choice in choices]))

    parts = [to._replace(text=part) for part in split(storable(response.text))]
    if (document := response.document) and len(document.content) > FileSizeLimit.FILESIZE_UPLOAD:
        parts = [to._replace(text="\n".join(notices.file_too_large for notices in NOTICES.values()))]
    elif document:
        file = to._replace(file_name=document.name, file=document.content)
        is_caption = len(split(storable(response.text), MessageLimit.CAPTION_LENGTH)) == 1
        parts = [file._replace(text=parts[0].text)] if is_caption else [*parts, file]
    if not parts:
        return []
    last, options, buttons = parts[-1], tuple[Choice, ...](), response.buttons
    if poll := response.poll:
        if _fits(last.text, poll):
            seconds = poll.seconds and min(max(poll.seconds, PollLimit.MIN_OPEN_PERIOD), PollLimit.MAX_OPEN_PERIOD)
            labels = [storable(option.label) for option in poll.options]
            last = last._replace(
                poll=Quiz(offer=offer(poll.options), options=labels, correct=poll.correct, seconds=seconds)
            )
        else:
            options = poll.options
    if response.wants_reply and to.chat_id < 0 and not poll:
        return [*parts[:-1], last._replace(wants_reply=True)]
    offered = _offered(offer(options + buttons), options + buttons) if options or buttons else []
    return [*parts[:-1], last._replace(keyboard=[*_about_turn(response.turn), *offered])]


def _fits(question: str, poll: Poll) -> bool:
    """A poll that Telegram would refuse is sent as a message with buttons."""
    return (
        len(split(question, PollLimit.MAX_QUESTION_LENGTH)) == 1
        and 2 <= len(poll.options) <= PollLimit.MAX_OPTION_NUMBER
        and all(len(split(storable(option.label), PollLimit.MAX_OPTION_LENGTH)) == 1 for option in poll.options)
    )


def _offered(offer_id: int, choices: Sequence[Choice]) -> Keyboard:
    rows: list[list[tuple[str, str]]] = []
    for index, choice in enumerate(choices):
        label = storable(choice.label)
        if not rows or len(rows[-1]) == ROW_BUTTONS or len(label) + sum(len(b[0]) for b in rows[-1]) > ROW_CHARACTERS:
            rows.append([])
        rows[-1].append((label, f"say{index}:{offer_id}"))
    return rows


def _about_turn(turn: Turn | None) -> Keyboard:
    if turn is None or turn.reply.outcome == "chat":
        return ()
    if turn.reply.choices:
        return [[(choice.label, f"choice{index}:{turn.id}")] for index, choice in enumerate(turn.reply.choices)]
    return [[(WORDS[turn.language].why, f"why:{turn.id}"), ("👍", f"up:{turn.id}"), ("👎", f"down:{turn.id}")]]
