"""The comparison as a picture: a dot and its 95% interval for each system."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from engine.evaluation.tables import system_names
from kb.errors import UserError

if TYPE_CHECKING:
    from engine.evaluation.comparison import Row

FORMATS = (".png", ".svg", ".pdf")


def require_plottable(path: Path) -> None:
    """Before the evaluation, so that none of it is wasted."""
    if not find_spec("matplotlib"):
        raise UserError('A plot needs the eval extra. In the project\'s folder: pip install ".[eval]"')
    if path.suffix.lower() not in FORMATS or not path.parent.is_dir():
        raise UserError(f"Can't draw {path}: it must end in {', '.join(FORMATS)}, in a folder that exists.")


def draw(rows: Sequence[Row], path: Path) -> None:
    from matplotlib.figure import Figure

    panels = {name: [row.figures[name] for row in rows] for name in ("right", "precision", "declined", "wrong")}
    panels["wrong, less the baseline's"] = [row.differences.get("wrong") for row in rows]
    panels = {name: found for name, found in panels.items() if any(found)}
    panels = panels or {"answered": [row.figures["answered"] for row in rows]}
    figure = Figure(figsize=(3 + 2.3 * len(panels), 1.2 + 0.32 * len(rows)), layout="constrained")
    axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for panel, (name, estimates) in zip(axes, panels.items(), strict=True):
        for place, found in enumerate(estimates):
            if found:
                color = "tab:blue" if rows[place].baseline else "dimgray"
                panel.hlines(place, found.low, found.high, color=color)
                panel.plot(found.value, place, "o", color=color)
        if "baseline" in name:
            panel.axvline(0, color="black", linewidth=0.8)
        panel.set_title(name, fontsize="medium")
        panel.grid(axis="x", alpha=0.3)
    axes[0].set_yticks(range(len(rows)), system_names(rows))
    axes[0].set_ylim(len(rows) - 0.5, -0.5)
    try:
        figure.savefig(path, dpi=150)
    except OSError as error:
        raise UserError(f"Can't write {path}: {error.strerror}.") from None
