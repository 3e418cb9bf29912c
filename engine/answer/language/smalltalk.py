"""Recognises a message that asks for no knowledge."""

import re

from engine.answer.language.grammar import spaced
from kb.text import folded_words

_KINDS = {
    "identity": (
        r"(?:who|what) (?:are|r) (?:you|u)|what(?: i?)?s your name|what (?:can|do) you (?:do|know)|help(?: me)?",
        r"are you (?:a |an )?(?:bot|robot|human|real|ai)|what can i ask(?: you)?|how do you work|who made you",
        r"你是谁|你叫什么(?:名字)?|你[能会][做干]些?什么|你知道些?什么|你是机器人吗|帮助",
    ),
    "wellbeing": (
        r"how are (?:you|things)(?: doing| today)?|how(?: i?)?s it going|what(?: i?)?s up",
        r"你好吗|你?最近怎么样",
    ),
    "farewell": (r"(?:good ?)?bye|see (?:you|ya)(?: later| soon)?|good night", r"再见|拜拜|晚安"),
    "thanks": (
        r"(?:many )?thanks(?: a lot| so much)?|thank you(?: very much| so much)?|thx|cheers",
        r"(?:非常)?[多感谢]谢[你您啦了]?",
    ),
    "complaint": (r"(?:that(?: i?)?s|you a?re) (?:wrong|not right|not true|useless)|wrong", r"不对|你?[说答]?错了"),
    "greeting": (
        r"(?:hi|hello|hey|howdy)(?: there| twinsay| bot)?|good (?:morning|afternoon|evening)",
        r"[你您]好[啊呀]?|嗨|哈喽|早上好|下午好|晚上好|在吗",
    ),
    "remark": (
        r"ok(?:ay)?|yes|yeah|no|nope|sure|cool|nice|good|wow|lol|(?:ha){2,}|hm+|oh|i see|got it|really|never mind",
        r"(?:that(?: i?)?s )?(?:interesting|amazing|great)",
        r"好的?|嗯|哦|哈|是的|对|不错|太好了|知道了|明白了|真的吗|有意思",
    ),
}
_PIECE = re.compile("|".join(f"(?P<{kind}>{'|'.join(patterns)})(?![a-z]) ?" for kind, patterns in _KINDS.items()))


def small_talk(text: str) -> str | None:
    """Its kind, if the message holds nothing else."""
    said = spaced(folded_words(text))
    pieces = list(_PIECE.finditer(said))
    if "".join(piece[0] for piece in pieces) != said:
        return None
    return next((kind for kind in _KINDS if any(piece.lastgroup == kind for piece in pieces)), "remark")
