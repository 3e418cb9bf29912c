from sqlalchemy import Connection
from telegram import User

from bot.quiz import store as quizzes
from bot.store import conversations, offers, people
from bot.telegram.events import Upgraded, address
from bot.telegram.words import NOTICES
from engine.dialogue import Language


def follow_upgrade(connection: Connection, upgrade: Upgraded) -> None:
    """The supergroup inherits admission, history and quiz. Telegram may announce an upgrade several times."""
    old, new = address(upgrade.old_chat_id), address(upgrade.new_chat_id)
    if people.is_admitted_group(connection, old):
        people.admit_group(connection, new)
    conversations.move(connection, old, new)
    quizzes.move(connection, old, new)
    offers.move(connection, upgrade.old_chat_id, upgrade.new_chat_id)


def greeting(me: User, language: Language, admitted: bool) -> str:
    notices = NOTICES[language]
    mentions = notices.mentions_work if me.can_read_all_group_messages else notices.mentions_hidden
    return "\n\n".join([notices.joined, mentions, *([] if admitted else [notices.not_admitted])]).format(
        name=me.username
    )
