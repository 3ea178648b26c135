"""The methods' scores on a planning benchmark."""

import pandas as pd
from matplotlib.figure import Figure

from thumbrule.papers.mehta.figures.marks import draw_score_bars, mark_published
from thumbrule.style import GREY, INK, new_figure


def scores_figure(scores: pd.DataFrame, published: pd.Series) -> Figure:
    """One task's rows of scores.csv, under its two ceilings. Error bars are 95% intervals."""
    figure, axes = new_figure(size=(7.4, 4))
    known, bayes = scores["known_optimum"].max(), scores["bayes_optimum"].max()
    draw_score_bars(axes, scores)
    mark_published(axes, scores, published)
    axes.axhline(known, color=GREY, linestyle=":", label=f"Environment known: {known:.2f}")
    axes.axhline(bayes, color=INK, linewidth=0.8, label=f"Bayes optimum: {bayes:.2f}")
    axes.set_ylabel("Expected score in the true environment")
    relative = axes.secondary_yaxis("right", functions=(lambda y: y / known, lambda r: r * known))
    relative.set_ylabel("Relative robustness")
    figure.legend(loc="outside upper center", ncols=3)
    return figure
