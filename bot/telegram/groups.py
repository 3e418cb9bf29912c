from sqlalchemy import Connection

from bot.store import conversations, people
from bot.telegram.events import Upgraded, address


def follow_upgrade(connection: Connection, upgrade: Upgraded) -> None:
    """The supergroup inherits the group's admission and history. Telegram may announce an upgrade several times."""
    old, new = address(upgrade.old_chat_id), address(upgrade.new_chat_id)
    if people.is_admitted_group(connection, old):
        people.admit_group(connection, new)
    conversations.move(connection, old, new)
