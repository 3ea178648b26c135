"""Planning boards: the kinds of their nodes, and the clicks made on them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from thumbrule.papers.mehta.figures.marks import mark_click
from thumbrule.planning.io.layout import positions
from thumbrule.style import GREEN, GREY, INK, new_figure

if TYPE_CHECKING:
    from thumbrule.planning.problem import Problem
    from thumbrule.planning.simulation import Episodes

KIND_COLOURS = {"L": "#EDF2F7", "M": "#B5CFE6", "H": "#F6BE92"}


def _draw(
    axes: Axes, problem: Problem, labels: Sequence[str], route: Sequence[int] = ()
) -> np.ndarray:
    """The start at the bottom, as the participants saw it."""
    at = positions(problem.graph)[:, ::-1]
    travelled = {*route, problem.graph.start}
    for node, children in enumerate(problem.graph.children):
        for child in children:
            colour, width = (GREEN, 3) if {node, child} <= travelled else (GREY, 0.6)
            axes.plot(*at[[node, child]].T, color=colour, linewidth=width, zorder=width / 10)
    colours = [KIND_COLOURS[kind] for kind in problem.description]
    axes.scatter(at[:, 0], at[:, 1], s=620, c=[*colours, "white"], edgecolors=GREY, zorder=2)
    for (x, y), label in zip(at, [*labels, "start"]):
        axes.text(x, y, label, ha="center", va="center", fontsize=9, color=INK)
    axes.margins(0.16, 0.13)
    axes.set_axis_off()
    return at


def kinds_figure(problems: Mapping[str, Problem]) -> Figure:
    """One titled panel per problem, with each node's described kind."""
    figure, axes = new_figure(1, len(problems), size=(3.4 * len(problems), 3.2), squeeze=False)
    for panel, (title, problem) in zip(axes[0], problems.items()):
        _draw(panel, problem, problem.description)
        panel.set_title(title)
    return figure


def clicks_figure(episodes: Mapping[tuple[str, str], tuple[Problem, Episodes]]) -> Figure:
    """A row per true environment and a column per strategy. Red numbers order the clicks."""
    rows = len({environment for environment, _ in episodes})
    columns = len(episodes) // rows
    figure, axes = new_figure(rows, columns, size=(3.9 * columns, 3.3 * rows), squeeze=False)
    for panel, ((environment, label), (truth, episode)) in zip(axes.flat, episodes.items()):
        clicks = [node for node in episode.clicks[0] if node >= 0]
        labels = [f"{v:g}" if node in clicks else "" for node, v in enumerate(episode.boards[0])]
        at = _draw(panel, truth, labels, np.flatnonzero(episode.on_route[0]).tolist())
        for turn, node in enumerate(clicks, start=1):
            mark_click(panel, at[node], turn)
        panel.set_title(f"{label}\nin {environment}: return {episode.returns[0]:g}")
    return figure
