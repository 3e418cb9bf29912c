"""What the operator has decided about a person, as a turn needs it."""

from sqlalchemy import Connection

from bot.conversation.messages import Message
from bot.oversight import experiments, standing
from bot.store import people
from bot.store.people import Sender
from engine.dialogue import Language

_SPENT: dict[Language, str] = {
    "en": "You've reached today's limit of {allowance} questions. It starts again at midnight UTC.",
    "zh": "你已用完今天的 {allowance} 次提问额度。额度在协调世界时（UTC）零点重置。",
}


def is_blocked(connection: Connection, sender: Sender) -> bool:
    held = standing.of(connection, sender.account)
    return bool(held and held.blocked)


def over_allowance(connection: Connection, message: Message, held: standing.Standing = None) -> str | None:
    limited = standing.allowance_and_use(connection, message.sender.account, held)
    if limited and limited[1] >= limited[0]:
        return _SPENT[people.language(connection, message.sender)].format(allowance=limited[0])
    return None


def variant(connection: Connection, sender: Sender) -> str | None:
    """`twinsay ask` is nobody, and must decode as its flags say."""
    experiment = None if sender.account == "ask" else experiments.running(connection)
    return experiment.variant_of(sender.account) if experiment else None
