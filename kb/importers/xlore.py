"""XLore's dump: Turtle with a vocabulary of its own, HTML in its abstracts and `[[target|text]]` in its infoboxes."""

import html
import re
from collections.abc import Iterator

from kb.importers import rdf
from kb.importers.inputs import Input
from kb.importers.rdf_syntax import quads
from kb.records import (
    EMPTY,
    IDS_AND_MEDIA,
    RDF_TYPE,
    RDFS_SUBCLASS,
    Abstract,
    Kind,
    Mention,
    Name,
    Record,
    Same,
    Skipped,
    Statement,
)
from kb.values import Habits, clean, readings

_HOME = "http://xlore.org/"
_INSTANCES = _HOME + "instance/"
_PART = re.compile(r"xlore\..+\.ttl(\.\w+)?", re.IGNORECASE)
_HIERARCHY = {"instanceof": RDF_TYPE, "subclassof": RDFS_SUBCLASS}
_LINK = re.compile(r"\[\[([^\[\]|]*)(?:\|([^\[\]]*))?\]\]")
_PICTURE = re.compile(r"\[\[(?:File|Image|文件|图像):[^\[\]]*\]\]", re.IGNORECASE)
_BETWEEN_LINKS = re.compile(r"(?:[\s,;/·、，；和与及]|and)*")
_TAG = re.compile(r"<(script|style|sup)\b.*?</\1>|</?[A-Za-z][^<>]*>", re.DOTALL)
_BREAK = re.compile(r"<br\s*/?>|</(?:p|div|li)>|::;")


def is_part(name: str) -> bool:
    return bool(_PART.fullmatch(name))


def read(file: Input) -> Iterator[Record]:
    base = next((f"{_HOME}{kind}/" for kind in ("concept", "property") if f".{kind}." in file.path.name), _INSTANCES)
    labels: dict[str, str] = {}
    for quad in quads(file, base=base, lenient=True):
        record = rdf.to_record(quad.subject, quad.predicate.value, quad.object)
        if isinstance(record, Name):
            text = re.sub(r"^(?:Category|分类)[:：]\s*", "", _plain(record.text))
            labels = {record.entity: text}
            yield record._replace(text=text) if text else EMPTY
        elif isinstance(record, Abstract):
            yield record._replace(text=text) if (text := _plain(record.text)) else EMPTY
        elif isinstance(record, Statement):
            yield from _statement(record, labels.get(record.subject))
        else:
            yield record


def _statement(statement: Statement, label: str | None) -> Iterator[Record]:
    subject, prop, value, kind, language = statement
    term = re.split("[/#]", prop)[-1].lower()
    if prop == RDF_TYPE and not value.startswith(_HOME):
        yield Skipped("declarations of the vocabulary")
    elif term in _HIERARCHY:
        yield statement._replace(property=_HIERARCHY[term])
    elif term == "sameas" and kind is Kind.ENTITY:
        yield Same(subject, value)
    elif term in ("hasicon", "image", "hasurl", "url", "domain", "range"):
        yield IDS_AND_MEDIA
    elif kind is not Kind.TEXT:
        yield statement
    elif not (text := _plain(value)):
        yield EMPTY
    elif term == "alias":
        yield from (Name(subject, alias, language, is_label=False) for alias in text.splitlines())
    elif term == "supplement":
        text = text.strip("()（）")
        yield Abstract(subject, text, language, is_description=True)
        if label:  # as links tell namesakes apart
            yield from (Name(subject, form.format(label, text), language, False) for form in ("{} ({})", "{}（{}）"))
    elif term in ("abstract", "hasabstract"):
        yield Abstract(subject, text, language)
    else:
        for part in _BREAK.split(value):
            yield from _infobox(subject, prop, part, language)


def _infobox(subject: str, prop: str, value: str, language: str) -> Iterator[Record]:
    """Links alone are as many values. Among other words they are text, so that none of it is lost."""
    value, pictures = _PICTURE.subn("", value)
    if pictures:
        yield IDS_AND_MEDIA._replace(times=pictures)
    links = _LINK.findall(value)
    if links and _BETWEEN_LINKS.fullmatch(_plain(_LINK.sub("", value))):
        for target, shown in links:
            text = _plain(shown or target)
            if text:
                yield Mention(subject, prop, _plain(target).replace("_", " "), text, language, _INSTANCES)
    elif text := _plain(value):
        dates = [reading for reading in readings(text, Habits()) if reading.kind is Kind.DATE]
        yield (
            Statement(subject, prop, *dates[0])
            if len(dates) == 1
            else Statement(subject, prop, text, Kind.TEXT, language)
        )


def _plain(text: str) -> str:
    text = _LINK.sub(lambda link: link[2] or link[1], _TAG.sub("", _BREAK.sub("\n", text)))
    return "\n".join(filter(None, map(clean, html.unescape(text).splitlines())))
