"""What a command's handler is given."""

from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy import Connection

from bot.conversation.messages import FrontEnd, Message, Response
from bot.conversation.words import WORDS, Words
from engine.dialogue import Language


class Call(NamedTuple):
    connection: Connection
    argument: str
    message: Message
    front_end: FrontEnd
    language: Language

    @property
    def words(self) -> Words:
        return WORDS[self.language]


Handler = Callable[[Call], str | Response]
