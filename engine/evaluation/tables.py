"""Results as Markdown tables, which read well in a terminal too."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from engine.evaluation.intervals import Estimate

if TYPE_CHECKING:
    from engine.evaluation.comparison import Row

_MAIN = ("right", "precision", "declined", "wrong")
LEGEND = "Brackets hold 95% intervals. Differences are paired, and * marks one whose interval leaves out 0."


def table(rows: Sequence[Mapping[str, str]]) -> str:
    """Without the columns that are empty."""
    names = [name for name in dict.fromkeys(name for row in rows for name in row) if any(r.get(name) for r in rows)]
    lines = [names, *([row.get(name) or "" for name in names] for row in rows)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths, strict=True))} |" for line in lines)


def with_interval(found: Estimate | None) -> str:
    return f"{found.value:.3f} [{found.low:.2f}, {found.high:.2f}]" if found else ""


def system_names(rows: Sequence[Row]) -> list[str]:
    """By what tells them apart."""
    parts = [
        (s.model.rstrip("/").rpartition("/")[2], s.knowledge, s.opening, f"check {'on' if s.check else 'off'}")
        for s in (row.system for row in rows)
    ]
    varies = [len(set(column)) > 1 for column in zip(*parts, strict=True)]
    return [
        ", ".join([*(part for part, shown in zip(own, varies, strict=True) if shown), row.system.decoder_name()])
        for own, row in zip(parts, rows, strict=True)
    ]


def answer_tables(rows: Sequence[Row]) -> str:
    main, differences, others = [], [], []
    for number, (row, name) in enumerate(zip(rows, system_names(rows), strict=True), start=1):
        head = {"#": str(number), "system": name}
        main.append(head | {"cases": str(row.cases)} | {key: with_interval(row.figures[key]) for key in _MAIN})
        rest = {key: found and found.value for key, found in row.figures.items() if key not in _MAIN} | row.totals
        others.append(head | {title(key): "" if value is None else f"{value:.3f}" for key, value in rest.items()})
        if row.baseline:
            keys = (*_MAIN, "wrong_relative") if row.figures["wrong"] else ("answered", "own_words")
            cells = {title(key): difference(row.differences[key]) for key in keys}
            differences.append({"#": f"{number} − {row.baseline}"} | cells)
    return "\n\n".join([*(table(part) for part in (main, differences, others) if part), LEGEND])


def title(key: str) -> str:
    return key.replace("_", " ")


def difference(found: Estimate | None) -> str:
    if not found:
        return ""
    return f"{found.value:+.3f} [{found.low:+.2f}, {found.high:+.2f}]" + " *" * (not found.low <= 0 <= found.high)
