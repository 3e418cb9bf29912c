from typing import NamedTuple


class Hosts(NamedTuple):
    wikidata: str
    wikipedia: str  # with {language} in it
    contact: str | None
