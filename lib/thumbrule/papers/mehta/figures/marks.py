"""Marks that the figures of planning and of risky choice share."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from thumbrule.papers.mehta.episode_tests import Z_95
from thumbrule.style import BLUE, INK, METHOD_NAMES, ORANGE, RED

ORDER = ("random", "myopic", "drqn", "meta_rl", "bmps", "best", "exact")
BARS = {False: (BLUE, "Trusts the description", -0.22), True: (ORANGE, "Robust", 0.22)}


def draw_score_bars(axes: Axes, scores: pd.DataFrame) -> None:
    """Each method without and with inference. Error bars are 95% intervals."""
    methods = [method for method in ORDER if method in set(scores["method"])]
    for robust, (colour, label, shift) in BARS.items():
        rows = scores[scores["robust"] == robust]
        paired = rows["method"].map(scores["method"].value_counts()) > 1
        x = rows["method"].map(methods.index) + np.where(paired, shift, 0)
        errors = Z_95 * rows["se"].where(rows["se"] > 0)
        bars = axes.bar(x, rows["score"], 0.43, yerr=errors, color=colour, label=label)
        # A label goes inside its bar, unless the bar is too short to hold it.
        fits = rows["score"].abs() > 0.1 * scores["score"].abs().max()
        labels = rows["score"].map("{:.2f}".format)
        axes.bar_label(bars, labels.where(fits, ""), label_type="center", color="white", size=7.5)
        axes.bar_label(bars, labels.where(~fits, ""), size=7.5)
    axes.set_xticks(range(len(methods)), [METHOD_NAMES[method] for method in methods])


def mark_published(axes: Axes, scores: pd.DataFrame, published: pd.Series) -> None:
    """A diamond on the bars of `scores`, for each (method, robust) that the paper gives a mean."""
    methods = [method for method in ORDER if method in set(scores["method"])]
    x = [methods.index(method) + BARS[robust][2] for method, robust in published.index]
    axes.scatter(x, published, 36, "white", marker="D", edgecolors=INK, zorder=3, label="Published")


def mark_click(axes: Axes, at: Sequence[float], turn: int) -> None:
    """A numbered badge, above and to the right of a point."""
    badge = {"boxstyle": "circle,pad=0.15", "color": RED}
    point, offset = (at[0], at[1]), (7, 9)
    axes.annotate(
        str(turn), point, offset, textcoords="offset points", color="white", size=8, bbox=badge
    )
