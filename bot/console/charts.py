"""Lays out charts for `charts.html` to draw. Places are percentages from the top left, so a chart fits any width."""

import math
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from bot.console.rendering import UNITS

_TIME_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 18000, 36000)


class Series(NamedTuple):
    name: str
    colour: str  # a class of the style sheet
    values: Sequence[float | None]


class Tick(NamedTuple):
    at: float
    label: str


class Mark(NamedTuple):
    colour: str
    x: float
    y: float
    width: float = 0
    height: float = 0


class Chart(NamedTuple):
    legend: Sequence[tuple[str, str]]
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick]
    bars: Sequence[Mark] = ()
    dots: Sequence[Mark] = ()
    lines: Sequence[tuple[str, str]] = ()  # a colour and its points
    tips: Sequence[tuple[Mark, str]] = ()


def bars(days: Sequence[date], series: Sequence[Series]) -> Chart:
    """Stacked."""
    columns = [[value or 0 for value in column] for column in zip(*(one.values for one in series), strict=True)]
    ticks, place = _axis(max(map(sum, columns)), "number")
    width, marks = 100 / len(days), []
    for index, column in enumerate(columns):
        below = 0.0
        for one, value in zip(series, column, strict=True):
            if value:
                below += value
                marks.append(Mark(one.colour, (index + 0.14) * width, 100 - place(below), 0.72 * width, place(value)))
    return _over_days(days, series, ticks, "number")._replace(bars=marks)


def lines(days: Sequence[date], series: Sequence[Series], unit: str) -> Chart:
    ticks, place = _axis(max((value or 0 for one in series for value in one.values), default=0), unit)
    drawn, dots = [], []
    for one in series:
        points = [((i + 0.5) * 100 / len(days), 100 - place(v)) for i, v in enumerate(one.values) if v is not None]
        drawn.append((one.colour, " ".join(f"{x:.2f},{y:.2f}" for x, y in points)))
        dots += [Mark(one.colour, x, y) for x, y in points if len(points) < 8]
    return _over_days(days, series, ticks, unit)._replace(lines=drawn, dots=dots)


def scatter(points: Mapping[tuple[str, str], Sequence[tuple[int, int]]]) -> Chart:
    """Seconds across and a count upwards, by each group's name and colour."""
    every = [point for group in points.values() for point in group]
    x_ticks, across = _axis(max((x for x, _ in every), default=0), "seconds")
    y_ticks, up = _axis(max((y for _, y in every), default=0), "number")
    dots = [Mark(colour, across(x), 100 - up(y)) for (_, colour), group in points.items() for x, y in group]
    # In an order that leaves no group lying on top of another.
    return Chart(list(points), x_ticks, y_ticks, dots=sorted(dots, key=lambda dot: hash((dot.x, dot.y))))


def _axis(greatest: float, unit: str) -> tuple[list[Tick], Callable[[float], float]]:
    """At most four round steps from zero."""
    rough = max(greatest / 4, 1 if unit == "number" else 0.001) if greatest else 1
    power = 10 ** math.floor(math.log10(rough))
    steps = _TIME_STEPS if unit == "seconds" and 1 < rough <= _TIME_STEPS[-1] else [power * n for n in (1, 2, 5, 10)]
    step = 0.25 if unit == "share" and rough > 0.2 else next(step for step in steps if step >= rough)
    count = max(1, math.ceil(greatest / step - 1e-9))
    ticks = [Tick(100 * n / count, UNITS[unit](n * step)) for n in range(count + 1)]
    return ticks, lambda value: 100 * value / (count * step)


def _over_days(days: Sequence[date], series: Sequence[Series], y_ticks: list[Tick], unit: str) -> Chart:
    width, every = 100 / len(days), math.ceil(len(days) / 4)
    x_ticks = [Tick((i + 0.5) * width, f"{days[i]:%b} {days[i].day}") for i in range(len(days) - 1, -1, -every)]
    tips = [
        (Mark("", i * width, 0, width), f"{day}: " + ", ".join(f"{s.name} {UNITS[unit](s.values[i])}" for s in series))
        for i, day in enumerate(days)
        if any(one.values[i] for one in series)
    ]
    return Chart([(one.name, one.colour) for one in series], x_ticks, y_ticks, tips=tips)
