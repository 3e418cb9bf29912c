from datetime import timedelta

from bot.store import invitations
from bot.store.people import Role
from bot.telegram.client import start_link
from kb.database import Database


def owner_invitation(database: Database, username: str | None) -> str:
    """Makes a new owner's code, and says how to use it. A link needs the bot's username."""
    with database.write() as connection:
        code = invitations.issue(connection, Role.OWNER)
    minutes = invitations.LIFETIME[Role.OWNER] // timedelta(minutes=1)
    how, what = ("open this link", start_link(username, code)) if username else ("send it this", f"/start {code}")
    return (
        f"To become the bot's owner, {how} in Telegram:\n\n    {what}\n\n"
        f"It works once, within {minutes} minutes. `twinsay owner-link` makes a new one."
    )
