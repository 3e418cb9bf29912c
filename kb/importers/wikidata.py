"""Wikidata's JSON entities: what is true now under each property, and what has ended under "former" ones."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from kb.importers.inputs import BadFile
from kb.records import (
    FORMER,
    IDS_AND_MEDIA,
    OTHER_LANGUAGES,
    WIKIDATA,
    Abstract,
    Kind,
    Name,
    Record,
    Skipped,
    Statement,
    compound,
)
from kb.values import Value, clean
from kb.vocabulary import is_housekeeping

Json = dict[str, Any]

# The first label of each language is the one shown, so Simplified Chinese leads.
LANGUAGES = {"en": "en", "mul": "", "en-gb": "en"} | dict.fromkeys(["zh-hans", "zh-cn", "zh", "zh-hant", "zh-tw"], "zh")

_NO_ANSWERS = {"external-id", "commonsMedia", "geo-shape", "tabular-data", "math", "musical-notation"}
_START, _END, _POINT_IN_TIME, _END_CAUSE = "P580", "P582", "P585", "P1534"
_CEASED = ("P570", "P576")  # died, dissolved
_DEATHS = {"Q4", "Q24037741", "Q99521170"}  # death, of the spouse, of the subject
_STAYS_TRUE = {"P39", "P69", "P166", "P184", "P793", "P800", "P1344"}  # one's school is one's school ever after
_TIME = re.compile(r"([+-])0*(\d{4,})-(\d\d)-(\d\d)T.*")
_CENTURY, _DECADE, _YEAR = 7, 8, 9


def is_entity(value: Any) -> bool:
    has_id = isinstance(value, dict) and re.fullmatch(r"[QPL]\d+", str(value.get("id")))
    return bool(has_id) and any(isinstance(value.get(part), dict) for part in ("claims", "labels"))


def entities_in(document: Any) -> list[Any]:
    """One entity, a list of them, or an answer of the API."""
    if isinstance(document, dict):
        inner = document.get("entities")
        document = list(inner.values()) if isinstance(inner, dict) else [document]
    return document if isinstance(document, list) and any(map(is_entity, document)) else []


def read_entity(entity: Json, line: int | None = None) -> list[Record]:
    try:
        if "missing" in entity or entity.get("type", "item") not in ("item", "property"):
            return [Skipped("missing entities and lexemes")]
        key = WIKIDATA + entity["id"]
        return [*_terms(key, entity), *_claims(key, entity)]
    except (KeyError, TypeError, AttributeError, ValueError, IndexError) as error:
        raise BadFile(f"not an entity as Wikidata writes them ({type(error).__name__}: {error})", line) from None


def _terms(key: str, entity: Json) -> Iterator[Record]:
    # An empty map is written as [].
    labels, aliases, descriptions = (entity.get(part) or {} for part in ("labels", "aliases", "descriptions"))
    for tag, language in LANGUAGES.items():
        if tag in labels:
            yield Name(key, clean(labels[tag]["value"]), language)
        yield from (Name(key, clean(alias["value"]), language, False) for alias in aliases.get(tag, ()))
    for language, tag in {LANGUAGES[tag]: tag for tag in reversed(LANGUAGES) if tag in descriptions}.items():
        yield Abstract(key, clean(descriptions[tag]["value"]), language, is_description=True)
    if others := [tag for tag in labels if tag not in LANGUAGES]:
        if len(others) == len(labels):
            yield Name(key, clean(labels[others.pop(0)]["value"]))
        yield OTHER_LANGUAGES._replace(times=len(others))


def _claims(subject: str, entity: Json) -> Iterator[Record]:
    claims = (entity.get("claims") or {}) if entity.get("type") != "property" else {}
    today = _day(datetime.now(UTC).strftime("+%Y-%m-%dT"))
    ends = [
        claim["mainsnak"] for prop in _CEASED for claim in claims.get(prop, ()) if claim.get("rank") != "deprecated"
    ]
    ceased = min(_days(ends), default=None)
    for prop, statements in claims.items():
        present = []
        for claim in statements:
            if claim["mainsnak"].get("datatype") in _NO_ANSWERS or is_housekeeping(prop):
                yield IDS_AND_MEDIA
            elif claim.get("rank") == "deprecated":
                yield Skipped("deprecated values")
            elif any(start > today for start in _days(_qualifiers(claim, _START))):
                yield Skipped("values that have yet to begin")
            elif prop not in _STAYS_TRUE and _has_ended(claim, today, ceased):
                yield _statement(subject, compound(FORMER, WIKIDATA + prop), claim["mainsnak"])
            else:
                present.append(claim)
        best = present if prop in _STAYS_TRUE else _best(present)
        yield from (_statement(subject, WIKIDATA + prop, claim["mainsnak"]) for claim in best)
        if len(best) < len(present):
            yield Skipped("values outranked by a preferred or later one", len(present) - len(best))


def _has_ended(claim: Json, today: tuple[int, ...], ceased: tuple[int, ...] | None) -> bool:
    """What lasted as long as its subject did is not former: the last capital of a state, a marriage until death."""
    ends = [snak for snak in _qualifiers(claim, _END) if snak["snaktype"] != "novalue"]
    causes = {_item(snak["datavalue"]["value"]) for snak in _qualifiers(claim, _END_CAUSE) if "datavalue" in snak}
    last = max(_days(ends), default=None)
    if ceased and (causes & _DEATHS or (last and last >= ceased[: len(last)])):
        return False
    return last <= today if last else bool(ends or causes)


def _best(claims: list[Json]) -> list[Json]:
    """The preferred ones, if any are. Of a figure that is given for several dates, the latest."""
    claims = [claim for claim in claims if claim.get("rank") == "preferred"] or claims
    dates = [max(_days(_qualifiers(claim, _POINT_IN_TIME)), default=()) for claim in claims]
    if not any(dates) or claims[0]["mainsnak"].get("datavalue", {}).get("type") != "quantity":
        return claims
    return [claim for claim, day in zip(claims, dates, strict=True) if day == max(dates)]


def _qualifiers(claim: Json, prop: str) -> list[Json]:
    return list((claim.get("qualifiers") or {}).get(prop, ()))


def _day(time: str, precision: int = 11) -> tuple[int, ...]:
    """Year, month and day, as far as they are known."""
    if not (match := _TIME.fullmatch(time)):
        raise ValueError(f"the time {time!r}")
    known = (int(match[1] + match[2]), int(match[3]), int(match[4]))[: max(1, precision - _DECADE)]
    return known[:1] if known[1:2] == (0,) else known[:2] if known[2:] == (0,) else known


def _days(snaks: list[Json]) -> list[tuple[int, ...]]:
    times = (snak["datavalue"]["value"] for snak in snaks if "datavalue" in snak)
    return [_day(time["time"], time["precision"]) for time in times]


def _item(value: Json) -> str:
    return str(value.get("id") or f"{value['entity-type'][0].replace('i', 'q').upper()}{value['numeric-id']}")


def _statement(subject: str, prop: str, snak: Json) -> Record:
    if "datavalue" not in snak:
        return Skipped("values given as unknown or none")
    value = snak["datavalue"]["value"]
    match snak["datavalue"]["type"]:
        case "wikibase-entityid":
            return Statement(subject, prop, WIKIDATA + _item(value), Kind.ENTITY)
        case "time":
            return Statement(subject, prop, *_time(value["time"], value["precision"]))
        case "quantity":
            unit = "" if value["unit"] in ("1", WIKIDATA + "Q199") else value["unit"]
            return Statement(subject, prop, value["amount"].removeprefix("+"), Kind.QUANTITY, unit)
        case "monolingualtext" if value["language"] not in LANGUAGES:
            return OTHER_LANGUAGES
        case "monolingualtext":
            return Statement(subject, prop, clean(value["text"]), Kind.TEXT, LANGUAGES[value["language"]])
        case "globecoordinate":
            return Statement(subject, prop, f"{float(value['latitude']):.6g}, {float(value['longitude']):.6g}")
        case "string":
            return Statement(subject, prop, clean(value))
    return Skipped("values of an unknown type")


def _time(time: str, precision: int) -> Value:
    """Anything vaguer than a year is put in words, since ISO 8601 would claim too much."""
    year, *rest = _day(time, precision)
    if precision >= _YEAR and abs(year) < 10_000:
        return Value("-".join([f"{year:0{4 + (year < 0)}}", *(f"{part:02}" for part in rest)]), Kind.DATE)
    era = " BC" if year < 0 else ""
    if precision == _DECADE:
        return Value(f"{abs(year) // 10 * 10}s{era}", Kind.TEXT)
    if precision == _CENTURY:
        century = (abs(year) + 99) // 100
        ending = "th" if century % 100 // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(century % 10, "th")
        return Value(f"{century}{ending} century{era}", Kind.TEXT)
    return Value(f"about {abs(year):,} years ago" if year <= -100_000 else f"about {abs(year)}{era}", Kind.TEXT)
