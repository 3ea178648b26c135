"""Risky choice: the methods' scores, and their clicks on one trial."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from thumbrule.papers.mehta.figures.marks import draw_score_bars, mark_click
from thumbrule.style import GREEN, GREY, INK, new_figure

if TYPE_CHECKING:
    from thumbrule.risky.games import Games

CHANCE_X = -0.3  # the probabilities stand a little apart from the payoffs
REFERENCES = {
    "bmps_true": ("BMPS told the true distribution", GREY, ":"),
    "bmps_prior": ("BMPS given only the prior", INK, "-"),
}


def risky_scores_figure(scores: pd.DataFrame) -> Figure:
    """The risky rows of scores.csv, a panel for each condition."""
    figure, axes = new_figure(2, 2, size=(11.5, 6.8), sharey="row")
    conditions = scores[scores["condition"] != "all"].groupby("condition")
    for panel, (condition, rows) in zip(axes.flat, conditions):
        draw_score_bars(panel, rows[~rows["method"].str.startswith("bmps_")])
        for method, (label, colour, style) in REFERENCES.items():
            level = rows.loc[rows["method"] == method, "score"].item()
            panel.axhline(level, color=colour, linestyle=style, linewidth=0.9, label=label)
        dispersion = "High" if condition.startswith("alpha=0.") else "Low"
        panel.set_title(f"{dispersion} dispersion: {condition.replace(' ', ', ')}")
    figure.supylabel("Expected score in the true environment", size="medium")
    title = f"Descriptions: {scores['descriptions'].iloc[0]}"
    entries = axes.flat[0].get_legend_handles_labels()
    figure.legend(*entries, title=title, loc="outside upper center", ncols=4)
    return figure


def _draw_game(axes: Axes, games: Games) -> None:
    task, clicks = games.task, games.history[0, : games.clicks[0]].tolist()
    for cell, value in enumerate(games.seen[0]):
        column, event = divmod(cell, task.events)
        x = column if column else CHANCE_X
        colour = "#D9D9D9" if np.isnan(value) else "#EDF2F7"
        axes.add_patch(Rectangle((x - 0.46, event - 0.44), 0.92, 0.88, color=colour))
        if cell in clicks:
            text = f"{value:.0f}" if column else f"{value:.0%}"
            axes.text(x, event + 0.08, text, ha="center", va="center")
            mark_click(axes, (x, event), clicks.index(cell) + 1)
    chosen = games.choices()[0] + 1
    axes.add_patch(Rectangle((chosen - 0.5, -0.5), 1, task.events, fill=False, ec=GREEN, lw=2.5))
    axes.set_xticks(
        [CHANCE_X, *range(1, task.gambles + 1)], ["Chance", *range(1, task.gambles + 1)]
    )
    axes.set_yticks(range(task.events), [f"Event {e + 1}" for e in range(task.events)])
    axes.set(xlim=(-0.9, task.gambles + 0.6), ylim=(task.events - 0.4, -0.6), xlabel="Gamble")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def risky_clicks_figure(games: Mapping[str, Games]) -> Figure:
    """Each strategy's first game: red numbers give the order of clicks, and green the choice."""
    figure, axes = new_figure(1, len(games), size=(5.2 * len(games), 3), squeeze=False, sharey=True)
    for panel, (label, played) in zip(axes[0], games.items()):
        _draw_game(panel, played)
        panel.set_title(f"{label}: return {played.returns()[0]:.1f}")
    return figure
