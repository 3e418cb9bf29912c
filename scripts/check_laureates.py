"""Compare the starter knowledge's people with the Nobel Prize API: `python -m scripts.check_laureates FILE`.

FILE is a gzipped copy of https://api.nobelprize.org/2.1/laureates. The exit status is 1 if a difference has no
explanation in `starter/data/laureates.toml`, or an explanation there is no longer needed.
"""

import argparse
import gzip
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from babel import Locale

from scripts.starter.tables import Names, read_table, slug

Record = Mapping[str, Any]

API_COUNTRY_CODES = {"USA": "US", "Scotland": "GB", "Czech Republic": "CZ"}


def names_of(laureate: Record) -> set[str]:
    names = {laureate[key]["en"] for key in ("knownName", "fullName") if key in laureate}
    return {slug(name) for name in [*names, laureate.get("wikipedia", {}).get("slug", "")] if name}


def compare(person: Record, laureate: Record) -> Iterator[tuple[str, object, object, bool]]:
    """For each fact that the person has: its key, our value, the API's, and whether they agree."""
    yield "gender", person["gender"], laureate["gender"], person["gender"] == laureate["gender"]
    prizes = {prize["category"]["en"]: int(prize["awardYear"]) for prize in laureate["nobelPrizes"]}
    yield "nobel", person.get("nobel"), prizes, person.get("nobel") == prizes
    for key, event in [("born", "birth"), ("died", "death")]:
        ours, theirs = str(person.get(key, "")), laureate.get(event, {}).get("date", "")
        if ours or theirs:
            yield key, ours, theirs, bool(ours) and theirs.startswith(ours)
    if "birthplace" in person:
        name, _, country_code = person["birthplace"].rpartition(" @ ")
        place = laureate["birth"]["place"]
        city, country = place["cityNow"]["en"], place["countryNow"]["en"]
        city_agrees = slug(city.partition(",")[0]) in map(slug, Names.parse(name).en)
        yield "birthplace", name, city, city_agrees
        country_agrees = (
            country == Locale("en").territories[country_code] or API_COUNTRY_CODES.get(country) == country_code
        )
        yield "country", country_code, country, country_agrees


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare the starter knowledge's people with the Nobel Prize API.")
    parser.add_argument("laureates", type=Path, help="the API's laureates, as gzipped JSON")
    laureates = json.loads(gzip.decompress(parser.parse_args().laureates.read_bytes()))["laureates"]
    laureate_named = {name: laureate for laureate in laureates for name in names_of(laureate)}
    unused = {
        (name, key): reason for name, reasons in read_table("laureates").items() for key, reason in reasons.items()
    }
    found = agreed = explained = unexplained = 0
    for person in (person for group in read_table("people").values() for person in group):
        names = Names.parse(person["name"]).en
        laureate = next((laureate_named[slug(name)] for name in names if slug(name) in laureate_named), None)
        if laureate is None:
            if "nobel" in person:
                print(f"{names[0]}: not among the laureates")
                unexplained += 1
            continue
        found += 1
        for key, ours, theirs, agrees in compare(person, laureate):
            if agrees:
                agreed += 1
                continue
            reason = unused.pop((names[0], key), None)
            print(f"{names[0]}, {key}: {ours!r} here, {theirs!r} there. {reason or 'UNEXPLAINED'}")
            explained += reason is not None
            unexplained += reason is None
    for name, key in unused:
        print(f"{name}, {key}: explained, but there is no difference")
    print(f"{found} laureates: {agreed} facts agree, {explained} differences explained, {unexplained} unexplained")
    return 1 if unexplained or unused else 0


if __name__ == "__main__":
    raise SystemExit(main())
