"""Builds entities as Wikidata writes them."""

from kb.records import WIKIDATA


def snak(kind, value, datatype=None):
    return {"snaktype": "value", "datatype": datatype or kind, "datavalue": {"type": kind, "value": value}}


def link(item):
    return snak("wikibase-entityid", {"entity-type": "item", "numeric-id": int(item[1:])}, "wikibase-item")


def when(day, precision=11):
    return snak("time", {"time": f"{day}T00:00:00Z", "precision": precision})


def amount(number, unit=None):
    return snak("quantity", {"amount": number, "unit": WIKIDATA + unit if unit else "1"})


def claim(value, rank="normal", **qualifiers):
    return {"mainsnak": value, "rank": rank, "qualifiers": {prop: [value] for prop, value in qualifiers.items()}}


def entity(item, label, **claims):
    labels = label if isinstance(label, dict) else {"en": label}
    return {
        "type": "item" if item.startswith("Q") else "property",
        "id": item,
        "labels": {tag: {"language": tag, "value": text} for tag, text in labels.items()},
        "aliases": [],
        "claims": {prop: listed if isinstance(listed, list) else [claim(listed)] for prop, listed in claims.items()},
    }
