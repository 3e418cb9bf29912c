"""Our own names for the common properties, units and items that graphs use without labelling them."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from kb.records import FORMER, RDF_TYPE, RDFS_SUBCLASS, WIKIDATA

_OTHERS = {
    RDF_TYPE: ["instance of", "类别"],
    RDFS_SUBCLASS: ["subclass of", "上级类别"],
    FORMER: ["former", "前"],
}


@cache
def _wikidata() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("wikidata.toml").read_text(encoding="utf-8"))


def common_labels(key: str) -> dict[str, str]:
    names = _wikidata()["names"].get(key.removeprefix(WIKIDATA)) if key.startswith(WIKIDATA) else _OTHERS.get(key)
    return dict(zip(("en", "zh"), names, strict=True)) if names else {}


def unit_symbol(key: str) -> str:
    return str(_wikidata()["units"].get(key.removeprefix(WIKIDATA), ""))


def is_housekeeping(key: str) -> bool:
    return key.removeprefix(WIKIDATA) in _wikidata()["housekeeping"]
