"""Reads the tables in `data/` and the names in them."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self


def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text(encoding="utf-8"))


def slug(name: str) -> str:
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", unaccented.lower().replace("'", "")))


@dataclass(frozen=True)
class Names:
    """In each language, the label and then its aliases."""

    en: tuple[str, ...]
    zh: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        en, zh = (tuple(name.strip() for name in side.split(";")) for side in text.split("|"))
        return cls(en, zh)

    @property
    def labels(self) -> tuple[str, str]:
        return self.en[0], self.zh[0]

    def filled_from(self, en: str | None, zh: str | None) -> Self:
        """An empty label stands for the source's own, so `; Holland | ` only adds an alias."""
        return type(self)((self.en[0] or en or "", *self.en[1:]), (self.zh[0] or zh or "", *self.zh[1:]))
