"""A problem's board as a figure: a graph as a graph, and a table as a table."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from thumbrule.planning.amounts import Amounts
from thumbrule.planning.io.layout import places
from thumbrule.planning.policy import NO_CLICK
from thumbrule.planning.problem import Problem
from thumbrule.planning.simulation import Episodes
from thumbrule.style import GREY, INK, new_figure

PLAIN, ORANGE_FILL, BLUE_FILL, GREEN_FILL = "#F1F1F1", "#FBDCC3", "#CFE0F1", "#D3EAD3"
ROUNDED = "round,pad=0,rounding_size=0.06"
LETTER, LINE, WRAP = 0.078, 0.15, 16  # inches, and letters in a line


def write(axes: Axes, at: ArrayLike, text: str, **style: Any) -> None:
    x, y = np.asarray(at)
    axes.text(x, y, text, {"ha": "center", "va": "center", "size": 8, "color": INK} | style)


class Mark(NamedTuple):
    """What a node shows besides its name."""

    text: str = ""
    badge: str = ""
    fill: str = PLAIN
    on_route: bool = False


class BoardPicture:
    """Lengths are in inches, so that the text fits whatever the size of the board."""

    def __init__(self, problem: Problem, marks: Mapping[int, Mark]) -> None:
        self.problem, self.marks, self.at = problem, marks, places(problem)
        self._sets = {node: name for name, _, nodes in problem.words.sets for node in nodes}
        self.texts = [self._text(node) for node in range(len(problem.nodes))]
        self.texts.append(fill(problem.start, WRAP))
        table = problem.table
        heads = [*table.options, *(column.name for column in table.columns)] if table else []
        blocks = [text.splitlines() for text in (*self.texts, *(fill(h, WRAP) for h in heads))]
        self.width = 0.3 + LETTER * max(len(line) for block in blocks for line in block)
        self.height = 0.16 + LINE * max(map(len, blocks))
        self.pitch = np.array([self.width + (0.14 if table else 0.42), self.height + 0.14])
        self._top = 1 if table else 0
        self.size = (self.at.max(axis=0) + (1, 1 + self._top)) * self.pitch

    def _text(self, node: int) -> str:
        problem, name = self.problem, self.problem.nodes[node]
        lines = [] if problem.table else [name]
        if name in problem.signals and not problem.table:
            lines.append(f"about {problem.signals[name]}")
        elif name in self._sets:
            lines.append(f"({self._sets[name]})")
        lines.append(self.marks.get(node, Mark()).text)
        return "\n".join(fill(line, WRAP) for line in lines if line)

    def _centre(self, level: float, place: float) -> np.ndarray:
        return np.asarray((np.array([level, place + self._top]) + 0.5) * self.pitch)

    def _draw_node(self, axes: Axes, node: int) -> None:
        mark, centre = self.marks.get(node, Mark()), self._centre(*self.at[node])
        corner = centre - (self.width / 2, self.height / 2)
        box = FancyBboxPatch(tuple(corner), self.width, self.height, ROUNDED, zorder=2)
        box.set(facecolor=mark.fill, edgecolor="#CCC", linewidth=0.6)
        if mark.on_route:
            box.set(edgecolor=INK, linewidth=1.8)
        axes.add_patch(box)
        write(axes, centre, self.texts[node])
        if mark.badge:
            frame = {"boxstyle": "round,pad=0.2", "facecolor": INK, "edgecolor": "none"}
            write(axes, corner + 0.03, mark.badge, size=7, color="white", bbox=frame)

    def _way(self, node: int, child: int) -> list[np.ndarray]:
        """An edge crosses each level that it skips in the nearest gap, and so behind no node."""
        (first, start), (last, end), half = self.at[node], self.at[child], (self.width / 2, 0)
        points = [self._centre(first, start) + half]
        for level in range(int(first) + 1, int(last)):
            direct = np.interp(level, (first, last), (start, end))
            taken = self.at[self.at[:, 0] == level, 1]
            lanes = [direct, *taken - 0.5, *taken + 0.5]
            free = (lane for lane in lanes if (np.abs(taken - lane) > 0.49).all())
            centre = self._centre(level, min(free, key=lambda lane: abs(lane - direct)))
            points += [centre - half, centre + half]
        return [*points, self._centre(last, end) - half]

    def _draw_edges(self, axes: Axes) -> None:
        taken = [node for node, mark in self.marks.items() if mark.on_route]
        travelled = set(
            pairwise([self.problem.graph.start, *sorted(taken, key=self.at[:, 0].item)])
        )
        for node, children in enumerate(self.problem.graph.children):
            for child in children:
                colour = INK if (node, child) in travelled else GREY
                arrow = FancyArrowPatch(path=Path(self._way(node, child)), arrowstyle="-|>")
                arrow.set(mutation_scale=8, color=colour, linewidth=0.8, clip_on=False)
                axes.add_patch(arrow)

    def draw(self, axes: Axes) -> None:
        axes.set(xlim=(0, self.size[0]), ylim=(self.size[1], 0), aspect="equal", anchor="N")
        axes.set_axis_off()
        table, n = self.problem.table, len(self.problem.nodes)
        for node in range(n if table else n + 1):
            self._draw_node(axes, node)
        if table is None:
            self._draw_edges(axes)
            return
        heads = [(0, place, name) for place, name in enumerate(table.options)]
        heads += [(level, -1, column.name) for level, column in enumerate(table.columns, start=1)]
        for level, place, name in heads:
            write(axes, self._centre(level, place), fill(name, WRAP), weight="bold")


def boards_figure(pictures: Sequence[BoardPicture], titles: Sequence[str] = ()) -> Figure:
    """Side by side, as many as fit in a row."""
    width, height = np.max([picture.size for picture in pictures], axis=0) + (
        0.1,
        0.4 if titles else 0.1,
    )
    columns = int(np.clip(13 // width, 1, len(pictures)))
    rows = -(-len(pictures) // columns)
    figure, grid = new_figure(rows, columns, (columns * width, rows * height), squeeze=False)
    for axes in grid.flat:
        axes.set_axis_off()
    for axes, picture in zip(grid.flat, pictures):
        picture.draw(axes)
    for axes, title in zip(grid.flat, titles):
        axes.set_title(title)
    return figure


def episodes_figure(problem: Problem, played: Episodes) -> Figure:
    """Each episode's clicks, numbered, with what they showed. The route taken is outlined."""
    amounts, pictures, titles = Amounts(problem), [], []
    for board, clicks, on_route, earned, _ in zip(*played):
        marks = {node: Mark(on_route=taken) for node, taken in enumerate(on_route)}
        for turn, node in enumerate(clicks[clicks != NO_CLICK], start=1):
            marks[node] = Mark(
                amounts.shown(node, board[node]), str(turn), BLUE_FILL, on_route[node]
            )
        pictures.append(BoardPicture(problem, marks))
        titles.append(f"Round {len(pictures)}: {amounts.total(float(f'{earned:.4g}'))}")
    return boards_figure(pictures, titles)
