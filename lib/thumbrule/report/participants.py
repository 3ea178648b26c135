"""Figures of participants' data. Each takes a table with a column `condition`."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import fill

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from thumbrule.style import BLUE, GREEN, GREY, INK, ORANGE, RED, new_figure
from thumbrule.style import TASK_NAMES as PAPER_TASKS

CONDITION_NAMES = {"non_robust": "Non-robust tutor", "robust": "Robust tutor"}
MEASURE_NAMES = {
    "fsq": "FSQ: first clicks on key nodes",
    "agreement": "Click agreement",
    "quotient": "Resource-rationality quotient (%)",
}
TASK_NAMES = PAPER_TASKS | {"roadtrip": "Road Trip"}
_SHARES = ("fsq", "agreement")
_PALETTES = {2: [BLUE, ORANGE], 3: [GREY, BLUE, ORANGE], 4: [GREY, GREEN, BLUE, ORANGE]}


def _name(key: str, known: Mapping[str, str]) -> str:
    return known.get(key, key.replace("_", " ").capitalize())


def _by_condition(order: Sequence[str]) -> dict[str, object]:
    colours = _PALETTES.get(len(order)) or sns.color_palette("husl", len(order))
    return {"hue": "condition", "hue_order": list(order), "palette": colours}


def _name_conditions(axes: Axes, order: Sequence[str]) -> None:
    labels = [fill(_name(name, CONDITION_NAMES), 12, max_lines=3) for name in order]
    axes.set_xticks(range(len(order)), labels)
    axes.set_xlabel("")


def _legend(figure: Figure, axes: Axes, order: Sequence[str]) -> None:
    handles = axes.get_legend_handles_labels()[0]
    labels = [_name(name, CONDITION_NAMES) for name in order]
    axes.legend().remove()
    figure.legend(handles, labels, loc="outside lower center", ncols=min(len(order), 4))


def _stamp(figure: Figure, table: pd.DataFrame) -> Figure:
    if "simulated" in table and table["simulated"].any():
        figure.suptitle("SIMULATED PEOPLE", color=RED, weight="bold", x=0.99, ha="right")
    return figure


def _panels(
    table: pd.DataFrame, measures: Sequence[str], width: float
) -> tuple[Figure, list[tuple[Axes, pd.DataFrame, str]]]:
    """A column per task and a row per measure; with one task, the measures side by side."""
    tasks = sorted(set(table["task"])) if "task" in table else []
    rows, columns = (len(measures), len(tasks)) if len(tasks) > 1 else (1, len(measures))
    figure, grid = new_figure(rows, columns, (width * columns, 2.5 * rows + 0.7), squeeze=False)
    return _stamp(figure, table), list(_label_panels(iter(grid.flat), table, measures, tasks))


def _label_panels(
    grid: Iterator[Axes], table: pd.DataFrame, measures: Sequence[str], tasks: Sequence[str]
) -> Iterator[tuple[Axes, pd.DataFrame, str]]:
    for measure in measures:
        for task in tasks if len(tasks) > 1 else [""]:
            axes = next(grid)
            axes.set(ylabel=_name(measure, MEASURE_NAMES), title=_name(task, TASK_NAMES))
            if measure in _SHARES:
                axes.yaxis.set_major_formatter(PercentFormatter(1))
            yield axes, table[table["task"] == task] if task else table, measure


def violins(people: pd.DataFrame, measures: Sequence[str], order: Sequence[str]) -> Figure:
    """The spread of people's means in each condition, with a narrow box plot inside."""
    figure, panels = _panels(people, measures, width=max(3.6, len(order)))
    for axes, rows, measure in panels:
        place = {"x": "condition", "y": measure, "order": list(order), "ax": axes}
        box = {"box_width": 8, "whis_width": 1.2, "color": INK}
        sns.violinplot(rows, **place, **_by_condition(order), cut=0, inner_kws=box, linewidth=0.8)
        _name_conditions(axes, order)
    return figure


def learning_curves(trials: pd.DataFrame, measures: Sequence[str], order: Sequence[str]) -> Figure:
    """The mean on each trial, within a band of 1.96 standard errors."""
    figure, panels = _panels(trials, measures, width=3.9 if len(measures) > 1 else 6)
    for number, (axes, rows, measure) in enumerate(panels):
        style = {"errorbar": ("se", 1.96), "marker": "o", "legend": number == 0, "ax": axes}
        sns.lineplot(rows, x="trial", y=measure, **_by_condition(order), **style)
        axes.set_xlabel("Trial")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _legend(figure, panels[0][0], order)
    return figure


def bars(people: pd.DataFrame, measures: Sequence[str], order: Sequence[str], seed: int) -> Figure:
    """Group means with bootstrap 95% intervals over people, for each click cost if it varies."""
    by_cost = "click_cost" in people and 1 < people["click_cost"].nunique() <= 4
    figure, panels = _panels(people, measures, width=max(4.6, 1.1 * len(order)))
    for number, (axes, rows, measure) in enumerate(panels):
        style = {"seed": seed, "capsize": 0.1, "err_kws": {"linewidth": 1.2}, "ax": axes}
        style |= {"y": measure, **_by_condition(order)}
        if by_cost:
            rows = rows.sort_values("click_cost", kind="stable")
            costs = rows["click_cost"].map("{:g}".format).rename("Cost of a click")
            sns.barplot(rows, x=costs, legend=number == 0, **style)
        else:
            sns.barplot(rows, x="condition", order=list(order), **style)
            _name_conditions(axes, order)
    if by_cost:
        _legend(figure, panels[0][0], order)
    return figure


def power_curves(power: pd.DataFrame) -> Figure:
    """The share of studies that find a difference, by group size and uptake, for each task."""
    figure, panels = _side_by_side(power, "task", height=4.3)
    for axes, task, rows in panels:
        for uptake, curve in rows.groupby("uptake"):
            label = f"Uptake {uptake:.0%}, d = {curve['d'].iloc[-1]:.2f}" if uptake else "No effect"
            colour = None if uptake else GREY
            axes.plot(curve["group_size"], curve["power"], marker="o", label=label, color=colour)
        for level in (0.05, 0.8):
            axes.axhline(level, color=INK, linewidth=0.6, linestyle=":")
        axes.set(xscale="log", xlabel="People per group", ylabel="Studies with p < .05")
        axes.set(title=_name(task, TASK_NAMES), ylim=(0, 1.03))
        sizes = sorted(set(rows["group_size"]))
        axes.set_xticks(sizes, map(str, sizes))
        axes.minorticks_off()
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.22), ncols=1)
    return _stamp(figure, power)


def reported_returns(shares: pd.DataFrame) -> Figure:
    """True and reported shares of days in each bin of returns, for each study."""
    figure, panels = _side_by_side(shares, "study", height=3.4)
    order = ["true", "reported"]
    for number, (axes, study, rows) in enumerate(panels):
        rows = rows.melt("midpoint", order, var_name="condition", value_name="share")
        style = {"errorbar": None, "legend": number == 0, "ax": axes}
        sns.barplot(rows, x="midpoint", y="share", **_by_condition(order), **style)
        axes.set(title=_name(study, {}), xlabel="Return, middle of bin (%)", ylabel="Share of days")
    _legend(figure, panels[0][0], order)
    return figure


def _side_by_side(
    table: pd.DataFrame, column: str, height: float
) -> tuple[Figure, list[tuple[Axes, str, pd.DataFrame]]]:
    """A panel for each value of `column`, all on one axis of shares."""
    parts = table.groupby(column, sort=False)
    figure, grid = new_figure(1, len(parts), (4.4 * len(parts), height), squeeze=False, sharey=True)
    grid[0, 0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure, [(axes, name, rows) for axes, (name, rows) in zip(grid.flat, parts)]
