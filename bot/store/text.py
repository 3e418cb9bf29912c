import re

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """PostgreSQL refuses NUL, and nothing takes half of a surrogate pair."""
    return _UNSTORABLE.sub("\ufffd", text)
