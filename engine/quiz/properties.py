"""What a property is worth in a quiz, and the known ways to ask for it. properties.toml explains its own fields."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from engine.answer.language.meaning import Meaning
from engine.dialogue import Language
from kb.text import HAN, name_key

USUAL_WORTH = 0.4

_DULL_TOPICS = {"about", "kind", "gender", "phone", "email", "website", "nickname", "foreign-name"}
_DULL_LABEL = re.compile(
    r"\b(?:\w*ids?(?<!acid)(?<!fluid)|identifiers?|\w*codes?|keys?|sku|isbn|issn|doi|iso ?\d*|ean|upc|tld|serial|index"
    r"|ur[li]s?|links?|sources?|images?|photos?|logo|icon|emoji|files?|hex|regex|format|string|\w{1,2}pos|slug|hash"
    r"|latitude|longitude|lat|lon|lng|coordinates?|wiki\w*|deprecated|grammatical|notes?|comments?|status|updated"
    r"|modified|(?:full|given|first|last|family|birth|native|short|official) names?|now$|surname"
    r"|password|salary|wage|passport|(?:account|card|staff|employee|order|part|reference|security) (?:number|no))\b"
    r"|^(?:name|title|label|no)$|编号|编码|代码|号码|[工学卡账证]号|邮编|链接|图片|来源|备注|[中外英]文名|名称$|[本别译全姓]名|密码|工资",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Asking:
    names: tuple[str, ...]
    worth: float
    forwards: tuple[str, ...] = ()
    backwards: tuple[str, ...] = ()
    people: bool = False
    places: bool = False

    def patterns(self, language: Language, backwards: bool) -> list[str]:
        return [p for p in (self.backwards if backwards else self.forwards) if in_language(p, language)]

    def name(self, language: Language) -> str | None:
        return next((name for name in self.names if in_language(name, language)), None)


def in_language(text: str, language: Language) -> bool:
    return bool(HAN.search(text)) == (language == "zh")


def asking_for(meaning: Meaning, of_person: bool) -> Asking:
    """By label alone: a property that is merely close to a known one may mean something else."""
    if known := next(filter(None, (_book().get(name_key(label)) for label in meaning.labels)), None):
        return known if of_person or not known.people else Asking(meaning.labels, known.worth / 3)
    dull = (meaning.topic and meaning.topic.key in _DULL_TOPICS) or any(map(_DULL_LABEL.search, meaning.labels))
    return Asking(meaning.labels, 0 if dull else USUAL_WORTH)


@cache
def _book() -> dict[str, Asking]:
    def parts(*texts: str) -> tuple[str, ...]:
        return tuple(part for text in texts for part in text.split(" | ") if part)

    book = tomllib.loads(files(__package__).joinpath("properties.toml").read_text(encoding="utf-8"))
    askings = [
        Asking(
            names=parts(names),
            worth=entry["worth"],
            forwards=parts(entry.get("en", ""), entry.get("zh", "")),
            backwards=parts(entry.get("back", "")),
            people=entry.get("people", False),
            places=entry.get("places", False),
        )
        for names, entry in book.items()
    ]
    return {name_key(name): asking for asking in askings for name in asking.names}
