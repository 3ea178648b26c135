"""The planning benchmarks' probability tables and scores."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from thumbrule.report.marks import draw_score_bars
from thumbrule.style import GREY, INK, new_figure


def probability_figure(pairs: pd.DataFrame, column: str, label: str) -> Figure:
    figure, axes = new_figure(size=(6.4, 4.4))
    names = pairs["true"].unique()
    table = pairs.pivot(index="true", columns="description", values=column).loc[names, names]
    sns.heatmap(table, annot=True, fmt=".3f", cmap="Blues", cbar_kws={"label": label}, ax=axes)
    axes.set(xlabel="Description", ylabel="True environment")
    axes.tick_params(axis="y", rotation=0)
    return figure


def scores_figure(scores: pd.DataFrame) -> Figure:
    """One task's rows of scores.csv, under its two ceilings. Error bars are 95% intervals."""
    figure, axes = new_figure(size=(7.4, 4))
    known, bayes = scores["known_optimum"].max(), scores["bayes_optimum"].max()
    draw_score_bars(axes, scores)
    axes.axhline(known, color=GREY, linestyle=":", label=f"Environment known: {known:.2f}")
    axes.axhline(bayes, color=INK, linewidth=0.8, label=f"Bayes optimum: {bayes:.2f}")
    axes.set_ylabel("Expected score in the true environment")
    relative = axes.secondary_yaxis("right", functions=(lambda y: y / known, lambda r: r * known))
    relative.set_ylabel("Relative robustness")
    figure.legend(loc="outside upper center", ncols=2)
    return figure
