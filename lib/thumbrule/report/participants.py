"""The frame around a seaborn plot of participants: its panels, colours, names and legend."""

from collections.abc import Sequence
from itertools import product
from textwrap import fill
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from thumbrule import style
from thumbrule.style import BLUE, GREEN, GREY, INK, ORANGE, RED, new_figure

NAMES = style.TASK_NAMES | {
    "roadtrip": "Road Trip",
    "non_robust": "Non-robust tutor",
    "robust": "Robust tutor",
    "fsq": "FSQ: first clicks on key nodes",
    "agreement": "Click agreement",
    "regret": "Regret per trial (points)",
    "quotient": "Resource-rationality quotient (%)",
    "click_cost": "Cost of a click",
}
VIOLIN = {
    "cut": 0,
    "linewidth": 0.8,
    "inner_kws": {"box_width": 8, "whis_width": 1.2, "color": INK},
}
BAR = {"capsize": 0.1, "err_kws": {"linewidth": 1.2}}
_SHARES = ("fsq", "agreement")
_PALETTES = {2: [BLUE, ORANGE], 3: [GREY, BLUE, ORANGE], 4: [GREY, GREEN, BLUE, ORANGE]}


def _name(key: str) -> str:
    return NAMES.get(key, key.replace("_", " ").capitalize())


def _palette(order: Sequence[str]) -> list[Any]:
    return list(_PALETTES.get(len(order)) or sns.color_palette("husl", len(order)))


def colours(order: Sequence[str]) -> dict[str, object]:
    """seaborn's arguments for a colour per condition."""
    return {"hue": "condition", "hue_order": list(order), "palette": _palette(order)}


def panels(
    table: pd.DataFrame, measures: Sequence[str], width: float = 4.2
) -> tuple[Figure, list[tuple[Axes, pd.DataFrame, str]]]:
    """A figure, and for each panel its axes, its rows of the table and its measure.

    There is a column per task and a row per measure; with one task, the measures are side by side.
    """
    if "task" in table and table["task"].nunique() > 1:
        parts = dict(list(table.groupby("task")))
        height, columns = len(measures), len(parts)
    else:
        parts = {"": table}
        height, columns = 1, len(measures)
    width = max(width, 1.1 * table["condition"].nunique())
    figure, grid = new_figure(height, columns, (width * columns, 2.5 * height + 0.7), squeeze=False)
    found = []
    for axes, (measure, task) in zip(grid.flat, product(measures, parts)):
        axes.set(ylabel=_name(measure), title=_name(task))
        if measure in _SHARES:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        found.append((axes, parts[task], measure))
    if "simulated" in table and table["simulated"].any():
        stamp_simulated(figure)
    return figure, found


def stamp_simulated(figure: Figure) -> None:
    figure.suptitle("SIMULATED PEOPLE", color=RED, weight="bold", x=0.99, ha="right")


def in_words(figure: Figure, order: Sequence[str]) -> Figure:
    """Name the conditions in words: on the x axis if they are there, or else in one legend."""
    names = [_name(name) for name in order]
    handles = []
    for axes in figure.axes:
        if legend := axes.get_legend():
            handles = [Patch(color=colour) for colour in _palette(order)]
            legend.remove()
        if axes.get_xlabel() == "trial":
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        if axes.get_xlabel() == "condition":
            axes.set_xticks(range(len(names)), [fill(name, 12, max_lines=3) for name in names])
            axes.set_xlabel("")
        axes.set_xlabel(_name(axes.get_xlabel()))
    if handles:
        figure.legend(handles, names, loc="outside lower center", ncols=min(len(names), 4))
    return figure
