"""Names for what a source left without a label. A bare id is no name: its facts wait until some source gives one."""

import re
from collections import Counter
from urllib.parse import unquote

from kb.naming import label_from_key
from kb.records import IDS_AND_MEDIA, INSTANCE_OF, SUBCLASS_OF, Kind, entity_id
from kb.staging.scratch import BATCH_ROWS, Scratch
from kb.vocabulary import common_labels, unit_symbol

_ARTICLE = re.compile(r"https?://(?:[\w-]+\.)?(?:dbpedia\.org/resource|wikipedia\.org/wiki)/(?:Category:)?(.+)")
_BARE_ID = re.compile(r"[A-Za-z]{0,3}[\d\W]*\d[\d\W]*|(?=.*\d)[\da-fA-F-]{16,}|[mg]\.[01][\w ]+|guid\..*|\W*")
_MODEL_NUMBER = re.compile(r"(?![QPL]\d)[A-Z]{1,3}-?[1-9]\d{0,3}")  # A380 and B-52 are names
_UNLABELLED = f"""
CREATE TABLE unlabelled AS SELECT id, key FROM entity WHERE id NOT IN (SELECT entity_id FROM name WHERE is_label);
CREATE TABLE first_alias (entity_id INTEGER PRIMARY KEY, text, language);
INSERT OR IGNORE INTO first_alias SELECT entity_id, text, language FROM name
    WHERE entity_id IN (SELECT id FROM unlabelled) ORDER BY rowid;
CREATE TABLE nameless (id INTEGER PRIMARY KEY);
CREATE VIEW term AS SELECT id FROM property
    UNION ALL SELECT value_id FROM fact WHERE property_id IN {tuple(INSTANCE_OF | SUBCLASS_OF)} AND value_id NOT NULL;
"""


def name_the_nameless(scratch: Scratch) -> None:
    scratch.run(_UNLABELLED)
    rows = scratch.execute(
        "SELECT id, key, id IN term, text, language FROM unlabelled LEFT JOIN first_alias ON id = entity_id"
    )
    while batch := rows.fetchmany(BATCH_ROWS):
        for entity, key, is_term, alias, alias_language in batch:
            if alias and not _ARTICLE.fullmatch(key):
                labels = {alias_language: alias}
            elif is_term and "|" in key:
                labels = _compound_labels(scratch, key)
            else:
                labels = _implied_labels(key, is_term)
            for language, text in labels.items():
                scratch.add_name(entity, text, language, True)
            if not labels:
                scratch.execute("INSERT INTO nameless VALUES (?)", entity)
        scratch.flush()


def drop_unanswerable(scratch: Scratch) -> Counter[str]:
    """Removes withheld properties. Puts units into words, and removes the amounts of those that have none."""
    dropped: Counter[str] = Counter()
    if scratch.count("withheld"):
        dropped[IDS_AND_MEDIA.reason] = scratch.execute("DELETE FROM statement WHERE property_id IN withheld").rowcount
    if units := [key for (key,) in scratch.execute("SELECT DISTINCT key FROM unit")]:
        scratch.run("CREATE TABLE unit_name (key PRIMARY KEY, text)")
        for key in units:
            labels = _labels(scratch, key)
            text = unit_symbol(key) or labels.get("en") or next(iter(labels.values()), None)
            scratch.execute("INSERT INTO unit_name VALUES (?, ?)", key, text)
        dropped["amounts in a unit that the source does not name"] = scratch.execute(
            "DELETE FROM statement WHERE qualifier IN (SELECT key FROM unit_name WHERE text IS NULL)"
        ).rowcount
        scratch.execute(
            "UPDATE statement SET qualifier = unit_name.text FROM unit_name WHERE kind = ? AND qualifier = key",
            Kind.QUANTITY.value,
        )
    return dropped


def _implied_labels(key: str, is_term: bool) -> dict[str, str]:
    """`is_term` is true of properties and concepts, whose IRIs run words together."""
    if labels := common_labels(key):
        return labels
    if article := _ARTICLE.fullmatch(key):
        return {"": unquote(article[1]).replace("_", " ")}
    label = label_from_key(key, is_term)
    is_bare = key.startswith("_:") or (
        label != key and _BARE_ID.fullmatch(label) and not _MODEL_NUMBER.fullmatch(label)
    )
    return {} if is_bare else {"": label}


def _labels(scratch: Scratch, key: str) -> dict[str, str]:
    scratch.execute("CREATE INDEX IF NOT EXISTS labels ON name (entity_id) WHERE is_label")
    query = "SELECT language, text FROM name WHERE is_label AND entity_id = ? ORDER BY rowid DESC"
    return dict(scratch.execute(query, entity_id(key, scratch.source))) or _implied_labels(key, True)


def _compound_labels(scratch: Scratch, key: str) -> dict[str, str]:
    parts = [_labels(scratch, part) for part in key.split("|")]
    labels = {}
    for language, space in (("en", " "), ("zh", "")):
        words = [part.get(language) or (part.get("", "") if language == "en" else "") for part in parts]
        if all(words):
            labels[language] = space.join(words)
    return labels
