"""What a question has to ask, in the terms that its writer and its check both go by."""

import re
from dataclasses import dataclass
from typing import Literal

from engine.dialogue import Language

Wanted = Literal["person", "thing", "either", "year", "number"]
Tense = Literal["past", "present", "either"]

_BRACKETS = re.compile(r"\s*[(（][^(（]*[)）]$")
_TAKES_THE = re.compile(
    r"^(?:United|Soviet|Royal|European|National|Holy Roman) |^(?:Netherlands|Philippines|Bahamas|Gambia|Maldives)$"
    r"|^(?:\w+ )?(?:University|Kingdom|Republic|Battle|Treaty|Order|Bank|Church|Academy|Museum|Duchy|Isle|Gulf) of "
    r"|\b(?:Republic|Empire|Union|Islands|Ocean|Sea|River|Party|Prize|Award|Medal|Olympics|Cup|Championships?|League"
    r"|Society|Academy|Institute|Association|Organi[sz]ation|Museum|Army|Navy|Revolution|Commonwealth|Federation"
    r"|Church|Festival|Council|Committee|national \w+ team)(?: (?:of|for|in) .+)?$"
)


@dataclass(frozen=True)
class Brief:
    language: Language
    name: str  # of the entity that the question gives
    property: str
    backwards: bool
    wanted: Wanted
    kinds: tuple[str, ...] = ()  # plain nouns for the answer, such as "city"
    patterns: tuple[str, ...] = ()  # known ways to ask, as properties.toml writes them
    tense: Tense = "present"


def bare(label: str) -> str:
    """Without the brackets that tell it from its namesakes, which often hold answers."""
    return _BRACKETS.sub("", label) or label


def called(label: str, is_person: bool, language: Language, is_water: bool = False) -> str:
    """A name as it stands in a sentence."""
    name = bare(label)
    needs_article = not is_person and language == "en" and (is_water or _TAKES_THE.search(name))
    return f"the {name}" if needs_article and not name.lower().startswith(("the ", "a ")) else name
