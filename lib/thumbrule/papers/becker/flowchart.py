"""Drawing a tree of yes/no questions."""

from __future__ import annotations

from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from thumbrule.aids.wording.boxes import Box
from thumbrule.style import GREY, INK, new_figure

COLUMN_INCHES, ROW_INCHES = 2.3, 1.35
FILLS = {None: "#DCE8F3", True: "#D9ECD9", False: "#F8D9C4"}


def _draw(axes: Axes, box: Box, left: float, row: int) -> Text:
    style = {"boxstyle": "round,pad=0.5", "facecolor": FILLS[box.outcome], "edgecolor": GREY}
    here = left + box.width / 2, -row
    text = axes.text(
        *here, fill(box.text, 40), ha="center", va="center", size=9, color=INK, bbox=style
    )
    for answer, branch in zip(("yes", "no"), box.branches):
        below = _draw(axes, branch, left, row + 1)
        arrow = {
            "arrowstyle": "-|>",
            "color": GREY,
            "patchA": text.get_bbox_patch(),
            "patchB": below.get_bbox_patch(),
        }
        axes.annotate("", below.get_position(), here, arrowprops=arrow, zorder=4)
        middle = (here[0] + below.get_position()[0]) / 2, -row - 0.52
        axes.text(
            *middle, answer, ha="center", va="center", size=9, backgroundcolor="white", zorder=5
        )
        left += branch.width
    return text


def flowchart_figure(heading: str, root: Box) -> Figure:
    figure, axes = new_figure(
        size=(max(6.5, COLUMN_INCHES * root.width), ROW_INCHES * root.height + 0.2)
    )
    axes.set(xlim=(0, root.width), ylim=(0.7 - root.height, 0.45), title=heading)
    axes.set_axis_off()
    _draw(axes, root, 0, 0)
    return figure
