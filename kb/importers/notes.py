"""Markdown and plain text. A title is an entity, and what stands under it are its passages."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from kb.importers import headers
from kb.importers.fields import Columns, Field
from kb.importers.inputs import MAX_DEPTH, TOO_DEEP, BadFile, Input
from kb.records import Abstract, Name, Record
from kb.text import HAN
from kb.values import clean, language_of

if TYPE_CHECKING:
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(r"---[ \t]*\n(\w[^\n]*:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_TITLE = re.compile(r"\s*(?:# )?([^\n]{0,79}[^\s.。:：,，;；])[ \t]*\n(?:[=-]{3,}[ \t]*\n|[ \t]*\n)")


def read_plain(file: Input) -> Iterator[Record]:
    text = "".join(file.lines())
    title = _TITLE.match(text)
    name = clean(title[1]) if title else _name_of(file)
    key = file.keys.of(name, None)
    paragraphs = [_unwrapped(part) for part in re.split(r"\n\s*\n", text[title.end() if title else 0 :])]
    if title or any(paragraphs):
        yield Name(key, name, language_of(name))
        yield from (Abstract(key, paragraph, language_of(paragraph)) for paragraph in paragraphs if paragraph)


def read_markdown(file: Input) -> Iterator[Record]:
    text = "".join(file.lines())
    fields = []
    if front_matter := _FRONT_MATTER.match(text):
        fields, text = list(_fields(front_matter[1])), text[front_matter.end() :]
    blocks = list(_blocks(text))
    title = next((field.text for field in fields if field.heading == "title"), "")
    if title and sum(level == 1 for level, _ in blocks) == 1:
        blocks = [(level, block) for level, block in blocks if (level, block) != (1, title)]
        blocks = [(level and level + 1, block) for level, block in blocks]
    if not (blocks or fields):
        return
    levels = [level for level, _ in blocks if level]
    if not title and blocks and blocks[0][0] and all(level > levels[0] for level in levels[1:]):
        blocks[0] = (1, blocks[0][1])
    if title or not blocks or blocks[0][0] != 1:
        blocks.insert(0, (1, title or _name_of(file)))

    key, cells = "", Columns(file, fields)
    sections: dict[int, str] = {}
    for position, (level, block) in enumerate(blocks):
        if level == 1:
            key, sections = file.keys.of(block, position), {}
            yield Name(key, block, language_of(block))
            for field in fields if position == 0 else ():
                yield from cells.records(key, field) if field.heading != "title" else ()
        elif level:
            sections = {above: heading for above, heading in sections.items() if above < level} | {level: block}
        else:
            # Under "Opening hours", the passage "9 to 5" would otherwise never be found.
            yield Abstract(key, ": ".join([*sections.values(), block]), language_of(block))


def _name_of(file: Input) -> str:
    return clean(re.sub(r"[_-]+", " ", file.path.stem)) or file.path.name


def _unwrapped(paragraph: str) -> str:
    """Joins lines that were only wrapped. A line that begins a point of its own keeps its break."""
    paragraph = re.sub(rf"(?<={HAN.pattern}|[，、])[ \t]*\n[ \t]*(?={HAN.pattern})", "", paragraph)
    return clean(re.sub(r"[ \t]*\n(?![ \t]*(?:[-*•]|\d+[.)] |[^\n:]{1,25}: ))[ \t]*", " ", paragraph))


def _fields(front_matter: str) -> Iterator[Field]:
    import yaml

    try:
        mapping: Any = yaml.load(front_matter, yaml.BaseLoader)  # every value stays a string
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise BadFile("the front matter is not valid YAML", mark.line + 2 if mark else None) from None
    except RecursionError:
        raise BadFile(TOO_DEEP) from None
    for key, value in mapping.items() if isinstance(mapping, dict) else ():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str) and (heading := headers.words(key)):
                yield Field(heading, clean(_WIKI_LINK.sub(r"\1", item)))


def _blocks(markdown: str) -> Iterator[tuple[int, str]]:
    """Each heading with its level, and each passage with 0. A list is one passage with the line that leads into it."""
    from markdown_it import MarkdownIt

    lines: list[str] = []
    cells: list[str] = []
    columns: list[str] = []
    tokens = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH + 1}).enable("table").parse(markdown)
    if any(token.level >= MAX_DEPTH for token in tokens):  # the parser drops what lies deeper
        raise BadFile(TOO_DEEP)
    for index, token in enumerate(tokens):
        opener = tokens[index - 1]
        is_continued = lines and lines[-1].endswith((":", "：")) and token.type.endswith(("list_open", "fence"))
        if token.level == 0 and token.nesting >= 0 and lines and not is_continued:
            yield 0, "\n".join(lines)
            lines = []
        if token.type == "tr_close":
            if opener.tag == "th":
                columns = cells
            else:
                yield (
                    0,
                    "; ".join(
                        f"{column}: {cell}".lstrip(": ") for column, cell in zip(columns, cells, strict=True) if cell
                    ),
                )
            cells = []
        elif token.type == "inline" and opener.tag in ("th", "td"):
            cells.append(_text(token))
        elif not (text := _text(token)):
            continue
        elif token.type == "inline" and opener.type == "heading_open" and opener.level == 0:
            yield int(opener.tag[1]), text
        else:
            lines.append(text)
    if lines:
        yield 0, "\n".join(lines)


def _text(token: "Token") -> str:
    if token.type == "html_block":
        return clean(re.sub(r"<!--.*?-->|<(script|style)\b.*?</\1>|<[^<>]*>", "", token.content, flags=re.DOTALL))
    if token.children is None:
        return clean(token.content)
    shown = (child for child in token.children if child.type not in ("image", "html_inline"))
    text = "".join("\n" if child.type.endswith("break") else child.content for child in shown)
    return _unwrapped(_WIKI_LINK.sub(r"\1", text))
