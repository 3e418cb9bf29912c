"""/export and /forget."""

from bot.conversation.call import Handler
from engine.dialogue import Language

DESCRIPTIONS: dict[Language, dict[str, str]] = {
    "en": {"export": "Get a copy of your data", "forget": "Erase your data"},
    "zh": {"export": "获取你的数据副本", "forget": "删除你的数据"},
}
HANDLERS: dict[str, Handler] = {}
