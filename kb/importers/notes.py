"""Markdown and plain text. A title is an entity, and what stands under it are its passages."""

import re
import tomllib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kb.importers.fields import Columns, Field
from kb.importers.inputs import MAX_DEPTH, TOO_DEEP, BadFile, Input
from kb.importers.nested import fields_of
from kb.records import Abstract, Name, Record
from kb.text import HAN
from kb.values import Number, clean, language_of

if TYPE_CHECKING:
    from markdown_it.token import Token

_MAX_ALIASES = 12
_YAML = re.compile(r"---[ \t]*\n((?:#[^\n]*\n|\n)*\w[^\n]*:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_TOML = re.compile(r"\+\+\+[ \t]*(\n.*?)\n\+\+\+[ \t]*(?:\n|$)", re.DOTALL)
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
    fields, text = _front_matter("".join(file.lines()))
    blocks = list(_blocks(text))
    title = next((field.text for field in fields if field.heading == "title"), "")
    tops = [block for level, block in blocks if level == 1]
    if len(tops) == 1 and (blocks[0][0] == 1 or not title):  # the title, even under a badge or a notice
        blocks.remove((1, tops[0]))
        title = title or tops[0]
    elif title:
        blocks, tops = [(level and level + 1, block) for level, block in blocks], []
    if not (title or blocks or fields):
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
            if len(tops) == 1 and tops[0] != block:
                yield Name(key, tops[0], language_of(tops[0]), is_label=False)
            for field in fields if position == 0 else ():
                yield from cells.records(key, field) if field.heading != "title" else ()
        elif level:
            sections = {above: heading for above, heading in sections.items() if above < level} | {level: block}
        else:
            # Under "Opening hours", the passage "9 to 5" would otherwise never be found.
            yield Abstract(key, ": ".join([*sections.values(), block]), language_of(block))


def _name_of(file: Input) -> str:
    path = file.path.parent if file.path.stem.lower() in ("index", "_index", "readme") else file.path
    return clean(re.sub(r"[_-]+", " ", path.stem)) or file.path.name


def _unwrapped(paragraph: str) -> str:
    """Joins lines that were only wrapped. A line that begins a point of its own keeps its break."""
    paragraph = re.sub(rf"(?<={HAN.pattern}|[，、])[ \t]*\n[ \t]*(?={HAN.pattern})", "", paragraph)
    return clean(re.sub(r"[ \t]*\n(?![ \t]*(?:[-*•]|\d+[.)] |[^\n:]{1,25}: ))[ \t]*", " ", paragraph))


def _front_matter(text: str) -> tuple[list[Field], str]:
    """Its fields, and the text after it."""
    if not (match := _YAML.match(text) or _TOML.match(text)):
        return [], text
    try:
        mapping = tomllib.loads(match[1], parse_float=Number) if match.re is _TOML else _parse_yaml(match[1])
    except tomllib.TOMLDecodeError as error:
        raise BadFile(f"the front matter is not valid TOML: {error}") from None
    except RecursionError:
        raise BadFile(TOO_DEEP) from None
    if not isinstance(mapping, dict):
        return [], text
    fields = [
        field._replace(text=_WIKI_LINK.sub(r"\1", field.text)) if "[[" in field.text else field
        for field in fields_of(mapping)
    ]
    return fields, text[match.end() :]


def _parse_yaml(text: str) -> object:
    import yaml

    depth = aliases = 0
    try:
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            aliases += isinstance(event, yaml.AliasEvent)
            if depth > MAX_DEPTH:
                raise BadFile(TOO_DEEP)
            if aliases > _MAX_ALIASES:
                raise BadFile(f"its front matter has more than {_MAX_ALIASES} aliases, which multiply as a bomb's do")
        return yaml.load(text, yaml.BaseLoader)  # every value stays a string
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise BadFile("the front matter is not valid YAML", mark.line + 2 if mark else None) from None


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


def _text(token: Token) -> str:
    if token.type == "html_block":
        return clean(re.sub(r"<!--.*?-->|<(script|style)\b.*?</\1>|<[^<>]*>", "", token.content, flags=re.DOTALL))
    if token.children is None:
        return clean(token.content)
    shown = (child for child in token.children if child.type not in ("image", "html_inline"))
    text = "".join("\n" if child.type.endswith("break") else child.content for child in shown)
    return _unwrapped(_WIKI_LINK.sub(r"\1", text))
