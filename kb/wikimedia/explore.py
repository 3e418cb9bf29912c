"""Gathers what Wikimedia knows around one item."""

import re
from collections.abc import Iterator

from kb.errors import UserError
from kb.importers.inputs import BadFile
from kb.importers.wikidata import Json, read_entity
from kb.records import WIKIDATA, Abstract, Kind, Record, Same, Skipped, Statement
from kb.sources import Progress
from kb.text import name_key
from kb.values import clean, language_of
from kb.wikimedia.api import WIKIPEDIAS, Api

_ID = re.compile(re.escape(WIKIDATA) + r"([PQ]\d+)")


def identify(api: Api, name: str) -> tuple[str, list[str]]:
    """The item that Wikidata ranks first among those of exactly this name, and a line on each of the others."""
    if given := re.fullmatch(r"(?:https?://www\.wikidata\.org/\w+/)?(Q[1-9]\d*)", name.strip(), re.IGNORECASE):
        return given[1].upper(), []
    hits = api.search(name, language_of(name) or "en")
    lines = {
        hit["id"]: f"{hit['id']} {hit.get('label', '')} ({hit.get('description', 'no description')})" for hit in hits
    }
    exact = [
        hit["id"]
        for hit in hits
        if name_key(name) in {name_key(hit.get("label", "")), name_key(hit.get("match", {}).get("text", ""))}
    ]
    if not exact:
        near = f" Nearest: {'; '.join(list(lines.values())[:3])}." if lines else ""
        raise UserError(f"Wikidata has nothing called {name!r}.{near}")
    return exact[0], [lines[item] for item in exact[1:]]


def explore(api: Api, item: str, steps: int, most: int, progress: Progress) -> tuple[str, list[Record]]:
    """The item's present id, and the records of at most `most` entities within `steps` links, the nearest first."""
    records: list[Record] = []
    whole: dict[str, Json] = {}
    asked: set[str] = set()
    frontier = [item]
    for _ in range(steps + 1):
        wanted = [other for other in frontier if other not in asked and other not in whole][: most - len(whole)]
        asked.update(wanted)
        found = []
        for entity in api.entities(wanted):
            whole[entity["id"]] = entity
            found += _records(entity)
            progress("Fetching", len(whole), None)
        records += found
        links = (r.value for r in found if isinstance(r, Statement) and r.kind is Kind.ENTITY)
        frontier = list(dict.fromkeys(link.removeprefix(WIKIDATA) for link in links))
    if not whole:
        raise UserError(f"Wikidata has no item {item}.")
    mentioned = dict.fromkeys(
        i for r in records if isinstance(r, Statement) for i in _ID.findall(f"{r.property} {r.value} {r.qualifier}")
    )
    unnamed = [other for other in mentioned if other not in asked and other not in whole]
    for count, entity in enumerate(api.entities(unnamed, names_only=True), start=1):
        records += _records(entity)
        progress("Naming", count, len(unnamed))
    return next(iter(whole)), [*records, *_abstracts(api, whole)]


def _records(entity: Json) -> list[Record]:
    try:
        records = [record for record in read_entity(entity) if not isinstance(record, Skipped)]
    except BadFile as error:
        raise UserError(f"Can't read what Wikidata sent: {error}.") from None
    if moved := entity.get("redirects"):
        return [*records, Same(WIKIDATA + moved["to"], WIKIDATA + moved["from"])]
    return list(records)


def _abstracts(api: Api, entities: dict[str, Json]) -> Iterator[Abstract]:
    for language in WIKIPEDIAS:
        links = {item: (entity.get("sitelinks") or {}).get(f"{language}wiki") for item, entity in entities.items()}
        for item, text in api.abstracts(language, {link["title"]: item for item, link in links.items() if link}):
            yield Abstract(WIKIDATA + item, clean(text), language)
