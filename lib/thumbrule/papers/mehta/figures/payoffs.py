"""Payoff distributions in risky choice: true, reported, fitted and inferred."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from thumbrule.risky.task import BIN_WIDTH, MIDPOINTS
from thumbrule.style import BLUE, GREY, INK, ORANGE, new_figure


def _bars(axes: Axes, shares: Any, colour: str, label: str = "") -> None:
    axes.bar(MIDPOINTS, shares, 0.9 * BIN_WIDTH, color=colour, label=label)


def _finish(figure: Figure, title: str = "") -> Figure:
    figure.supxlabel("Payoff", size="medium")
    figure.supylabel("Share", size="medium")
    if title:
        handles, labels = figure.axes[0].get_legend_handles_labels()
        figure.legend(handles, labels, title=title, loc="outside upper center", ncols=len(labels))
    return figure


def laws_figure(laws: np.ndarray, stocks: Sequence[Any]) -> Figure:
    figure, axes = new_figure(3, 3, size=(8, 5.6), sharex=True, sharey=True)
    for panel, law, stock in zip(axes.flat, laws, stocks):
        _bars(panel, law, BLUE)
        panel.set_title(f"Stability {stock.stability:g}, scale {stock.scale:g}")
    return _finish(figure)


def fits_figure(reports: pd.DataFrame, nll: pd.Series, source: str) -> Figure:
    """Six people, evenly spaced from the one fitted best to the one fitted worst."""
    figure, axes = new_figure(2, 3, size=(8, 4.8), sharex=True, sharey=True)
    ranks = np.linspace(0, len(nll) - 1, axes.size).round().astype(int)
    for panel, rank in zip(axes.flat, ranks):
        rows = reports[reports["person"] == nll.sort_values(kind="stable").index[rank]]
        _bars(panel, rows["reported"], "#B5CFE6", "Report")
        panel.plot(MIDPOINTS, rows["true"], ":o", color=INK, markersize=3, label="Truth")
        panel.plot(MIDPOINTS, rows["fitted"], "-o", color=ORANGE, markersize=3, label="Fit")
        panel.set_title(f"Fit ranked {rank + 1} of {len(nll)}")
    return _finish(figure, f"Reports: {source}")


def posteriors_figure(
    counts: np.ndarray, laws: np.ndarray, draws: np.ndarray, prior: np.ndarray, source: str
) -> Figure:
    """The first six descriptions, each with its posterior's mean and 90% band."""
    figure, axes = new_figure(2, 3, size=(8, 4.8), sharex=True, sharey=True)
    for row, (panel, described, law, drawn) in enumerate(zip(axes.flat, counts, laws, draws)):
        _bars(panel, described / described.sum(), "#B5CFE6", "Description")
        band = np.quantile(drawn, [0.05, 0.95], axis=0)
        panel.fill_between(MIDPOINTS, *band, color=ORANGE, alpha=0.25, linewidth=0, zorder=2)
        panel.plot(MIDPOINTS, drawn.mean(axis=0), color=ORANGE, label="Posterior")
        panel.plot(MIDPOINTS, prior / prior.sum(), "--", color=GREY, label="Prior mean")
        panel.plot(MIDPOINTS, law, ":o", color=INK, markersize=3, label="Truth")
        panel.set_title(f"Benchmark {row}")
    return _finish(figure, f"Descriptions: {source}")
