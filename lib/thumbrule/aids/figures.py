"""An aid's two pictures: its steps on the board, and its flowchart."""

from collections.abc import Sequence
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from thumbrule.aids.wording.card_chart import ChartBox
from thumbrule.aids.wording.english import aligned
from thumbrule.errors import InputError, suggestion
from thumbrule.planning.io.board_figure import (
    BLUE_FILL,
    GREEN_FILL,
    LINE,
    ORANGE_FILL,
    BoardPicture,
    Mark,
)
from thumbrule.planning.problem import Problem
from thumbrule.style import GREY, INK, new_figure

PARTS = "both", "board", "flowchart"
STEP_FILLS = BLUE_FILL, ORANGE_FILL, GREEN_FILL
BOX_WIDTH, BOX_LETTERS, GAP, LANE, OUTCOME_WIDTH = 3.1, 44, 0.3, 0.16, 1.3  # in inches
LETTERS_PER_INCH = 14


def _marks(looks: Sequence[Sequence[int]], ordered: Sequence[bool]) -> dict[int, Mark]:
    """A node has the colour of the first step that may look at it, and its turn in each."""
    marks: dict[int, Mark] = {}
    for step, (nodes, in_order) in enumerate(zip(looks, ordered)):
        for turn, node in enumerate(nodes, start=1):
            badge = f"{step + 1}.{turn}" if len(looks) > 1 else str(turn)
            badge = badge if in_order else f"step {step + 1}"
            mark = marks.get(node, Mark(fill=STEP_FILLS[step]))
            marks[node] = mark._replace(badge=f"{mark.badge}, {badge}".lstrip(", "))
    return marks


class _Chart:
    """One column of boxes. Jumps back run on the left, and jumps ahead on the right."""

    def __init__(self, boxes: Sequence[ChartBox]) -> None:
        self.boxes, self.texts = boxes, [fill(box.text, BOX_LETTERS) for box in boxes]
        self.heights = np.array([0.2 + LINE * len(text.splitlines()) for text in self.texts])
        self.middles = np.cumsum(self.heights + GAP) - self.heights / 2 - GAP + 0.05
        jumps = [(n, box.target) for n, box in enumerate(boxes, start=1) if box.target]
        self.back = sorted({to for n, to in jumps if to <= n}, reverse=True)
        self.ahead = sorted({to for n, to in jumps if to > n})
        self.left = 0.45 + LANE * len(self.back)
        aside = OUTCOME_WIDTH if any(box.outcome for box in boxes) else 0
        self.lanes_from = self.left + BOX_WIDTH + 0.35 + aside
        self.size = (
            self.lanes_from + LANE * (len(self.ahead) + 1),
            self.heights.sum() + GAP * len(boxes),
        )

    def _arrow(self, axes: Axes, *points: tuple[float, float]) -> None:
        axes.plot(*zip(*points[:-1]), color=GREY, linewidth=0.9)
        style = {"arrowstyle": "-|>", "color": GREY, "shrinkA": 0, "shrinkB": 0, "linewidth": 0.9}
        axes.annotate("", points[-1], points[-2], arrowprops=style)

    def _leave(self, axes: Axes, number: int, box: ChartBox) -> None:
        y, right = self.middles[number - 1], self.left + BOX_WIDTH
        backward = 0 < box.target <= number
        edge = self.left if backward else right
        if box.outcome:
            self._arrow(axes, (edge, y), (edge + 0.4, y))
            frame = {"boxstyle": "round,pad=0.3", "facecolor": GREEN_FILL, "edgecolor": "#CCC"}
            axes.text(edge + 0.45, y, fill(box.outcome, 16), va="center", size=8, bbox=frame)
        else:
            lane = self.lanes_from + LANE * self.ahead.index(box.target) if not backward else 0
            lane = self.left - 0.35 - LANE * self.back.index(box.target) if backward else lane
            arrival = self.middles[box.target - 1] - 0.09
            self._arrow(axes, (edge, y + 0.05), (lane, y + 0.05), (lane, arrival), (edge, arrival))
        if box.leaves_on != "always":
            x = edge - 0.18 if backward else edge + 0.18
            axes.text(x, y + 0.08, box.leaves_on, ha="center", va="top", size=8)

    def draw(self, axes: Axes) -> None:
        axes.set(xlim=(0, self.size[0]), ylim=(self.size[1], 0), aspect="equal", anchor="N")
        axes.set_axis_off()
        x = self.left + BOX_WIDTH / 2
        for number, (box, y, height) in enumerate(zip(self.boxes, self.middles, self.heights), 1):
            asks, last = box.leaves_on in ("yes", "no"), number == len(self.boxes)
            colour = GREEN_FILL if last else {True: "white", False: BLUE_FILL}[asks]
            corner, shape = (self.left, y - height / 2), "round,pad=0,rounding_size=0.06"
            axes.add_patch(
                FancyBboxPatch(corner, BOX_WIDTH, height, shape, fc=colour, ec=GREY, lw=0.7)
            )
            axes.text(x, y, self.texts[number - 1], ha="center", va="center", size=8, color=INK)
            if box.leaves_on:
                self._leave(axes, number, box)
            if not last and box.leaves_on != "always":
                self._arrow(axes, (x, y + height / 2), (x, y + height / 2 + GAP))
            if asks:
                answer = "no" if box.leaves_on == "yes" else "yes"
                axes.text(x + 0.06, y + height / 2 + GAP / 2, answer, va="center", size=8)


def _wrapped(lines: Sequence[str], width: float) -> str:
    return "\n".join(fill(line, int(LETTERS_PER_INCH * width)) for line in lines)


def aid_figure(
    problem: Problem,
    looks: Sequence[Sequence[int]],
    ordered: Sequence[bool],
    boxes: Sequence[ChartBox],
    card: str,
    notes: Sequence[str],
    table: Sequence[Sequence[str]],
    part: str,
) -> Figure:
    """Each picture stands above the words that it needs."""
    if part not in PARTS:
        raise InputError(f"A figure has no part '{part}'. {suggestion(part, PARTS)}")
    panels: dict[str, tuple[BoardPicture | _Chart, Sequence[str]]] = {
        "board": (BoardPicture(problem, _marks(looks, ordered)), card.splitlines()),
        "flowchart": (_Chart(boxes), notes),
    }
    shown = [panel for name, panel in panels.items() if part in (name, "both")]
    widest_row = 0.068 * max(map(len, aligned(table).splitlines()), default=0)
    widths = [max(picture.size[0], 4.5, widest_row) + 0.3 for picture, _ in shown]
    captions = [(_wrapped(lines, w - 0.3), aligned(table)) for (_, lines), w in zip(shown, widths)]
    height = 0.5 + max(
        picture.size[1] + LINE * sum(len(text.splitlines()) for text in caption)
        for (picture, _), caption in zip(shown, captions)
    )
    figure, page = new_figure(size=(sum(widths), height))
    figure.set_layout_engine("none")
    page.set(xlim=(0, sum(widths)), ylim=(height, 0), position=(0, 0, 1, 1))
    page.set_axis_off()
    for (picture, _), (prose, rows), x in zip(shown, captions, np.cumsum([0.15, *widths])):
        (wide, tall), y = picture.size, 0.1
        place = x, height - y - tall, wide, tall
        picture.draw(figure.add_axes(tuple(np.divide(place, [sum(widths), height] * 2))))
        page.text(x, y + tall + 0.1, prose, va="top", size=8.5)
        below = y + tall + 0.2 + LINE * len(prose.splitlines())
        page.text(x, below, rows, va="top", size=8, family="DejaVu Sans Mono")
    return figure
