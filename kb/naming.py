"""The keys by which a name is found."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from kb.schema import Naming
from kb.text import HAN, name_key

MAX_KEY_CHARS = 200
_BRACKETED = re.compile(r"(.+?)\s*[(（]([^(（]+)[)）]")
_INITIALLED = re.compile(r"(\w{2,} )(?:[A-Z]\. ?)+ (\w{2,})")
_SURNAME = re.compile(r"[^\W\da-z]\S* (?:\S+ ){0,2}([^\W\da-z][^\s\d]{2,})|\S+[·・•](\w{2,})")


def keys_of(name: str, is_label: bool) -> Iterator[tuple[str, Naming]]:
    if len(name) > MAX_KEY_CHARS:
        return
    yield name_key(name), Naming.LABEL if is_label else Naming.ALIAS
    if not is_label:
        return
    if bracketed := _BRACKETED.fullmatch(name):
        name = bracketed[1]
        yield name_key(name), Naming.ALIAS
        if HAN.search(bracketed[2]):
            yield name_key(bracketed[2]), Naming.PART
    if initialled := _INITIALLED.fullmatch(name):
        yield name_key(initialled[1] + initialled[2]), Naming.ALIAS
    if surname := _SURNAME.fullmatch(name):
        yield name_key(surname[1] or surname[2]), Naming.PART


def label_from_key(key: str, is_property: bool) -> str:
    """A name for what its source left nameless: the end of its IRI, as words."""
    if "://" not in key and not key.startswith("urn:"):
        return key
    local = unquote(re.split(r"[/#]" if "://" in key else r"[/#:]", key.rstrip("/#"))[-1]).replace("_", " ")
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", local).lower() if is_property else local
