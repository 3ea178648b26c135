"""The planning benchmarks' probability tables and scores."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from thumbrule.report.style import BLUE, GREY, INK, METHOD_NAMES, ORANGE, new_figure

ORDER = ("random", "myopic", "drqn", "meta_rl", "bmps", "exact")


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
    methods = [method for method in ORDER if method in set(scores["method"])]
    known, bayes = scores["known_optimum"].max(), scores["bayes_optimum"].max()
    for robust, colour, label in (
        (False, BLUE, "Trusts the description"),
        (True, ORANGE, "Robust"),
    ):
        rows = scores[scores["robust"] == robust]
        paired = rows["method"].map(scores["method"].value_counts()) > 1
        x = rows["method"].map(methods.index) + paired * (0.2 if robust else -0.2)
        errors = 1.96 * rows["se"].where(rows["se"] > 0)
        bars = axes.bar(x, rows["score"], 0.38, yerr=errors, color=colour, label=label)
        axes.bar_label(bars, fmt="%.2f", label_type="center", color="white", size=8)
    axes.axhline(known, color=GREY, linestyle=":", label=f"Environment known: {known:.2f}")
    axes.axhline(bayes, color=INK, linewidth=0.8, label=f"Bayes optimum: {bayes:.2f}")
    axes.set_xticks(range(len(methods)), [METHOD_NAMES[method] for method in methods])
    axes.set_ylabel("Expected score in the true environment")
    relative = axes.secondary_yaxis("right", functions=(lambda y: y / known, lambda r: r * known))
    relative.set_ylabel("Relative robustness")
    figure.legend(loc="outside upper center", ncols=2)
    return figure
