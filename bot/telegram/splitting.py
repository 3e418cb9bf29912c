"""Fits a long text into Telegram's messages."""

import re

from telegram.constants import MessageLimit

_SENTENCE_END = re.compile(r"[.!?][\"”’)]*(?=\s)|[。！？][”」）]*|\n")
_SPACE = re.compile(r"\s")


def split(text: str, limit: int = MessageLimit.MAX_TEXT_LENGTH) -> list[str]:
    """Parts of at most `limit` UTF-16 units. Each ends with a sentence if one fits, or else with a word."""
    parts = []
    rest = text.strip()
    while rest:
        # "ignore" drops the half of a surrogate pair that the limit may cut through.
        fits = len(rest[:limit].encode("utf-16-le")[: 2 * limit].decode("utf-16-le", "ignore"))
        end = fits if fits == len(rest) else _last(_SENTENCE_END, rest, fits) or _last(_SPACE, rest, fits) or fits
        parts.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    return parts


def _last(boundary: re.Pattern[str], text: str, fits: int) -> int:
    return max((match.end() for match in boundary.finditer(text, 0, fits + 1) if match.end() <= fits), default=0)
