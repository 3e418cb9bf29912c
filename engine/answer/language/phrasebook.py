"""Common topics of questions. phrasebook.toml says what each field means."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from kb.text import HAN

ABOUT = "about"


@dataclass(frozen=True)
class Topic:
    key: str
    names: tuple[str, ...]
    asks: tuple[str, ...]
    inverse: tuple[str, ...]
    says: str
    agent: bool
    doer: bool
    mutual: bool
    impersonal: bool
    predicate: bool
    deeds: tuple[str, ...]

    def name(self, language: str) -> str | None:
        return next((name for name in self.names if bool(HAN.search(name)) == (language == "zh")), None)


@cache
def topics() -> tuple[Topic, ...]:
    def phrases(entry: dict[str, str], field: str) -> tuple[str, ...]:
        return tuple(phrase for part in re.split(r"[|\n]", entry.get(field, "")) if (phrase := part.strip()))

    book = tomllib.loads(files(__package__).joinpath("phrasebook.toml").read_text(encoding="utf-8"))
    return tuple(
        Topic(
            key=key,
            names=phrases(entry, "names"),
            asks=phrases(entry, "asks"),
            inverse=phrases(entry, "inverse"),
            says=entry.get("says", ""),
            agent=entry.get("agent", False),
            doer=entry.get("doer", False),
            impersonal=entry.get("impersonal", False),
            predicate=entry.get("predicate", False),
            deeds=phrases(entry, "deeds"),
            mutual=entry.get("mutual", False),
        )
        for key, entry in book.items()
    )
