"""What harder aids earn, and how a robust strategy fares under a wrong bias model."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from thumbrule.style import BLUE, GREY, ORANGE, new_figure

COLUMNS = 4


def ladder_figure(ladders: pd.DataFrame) -> Figure:
    problems = ladders[ladders["operations"] > 0].groupby("problem", sort=False)
    rows = -(-len(problems) // COLUMNS)
    figure, axes = new_figure(
        rows, COLUMNS, size=(10.5, 2.3 * rows + 0.6), sharey=True, squeeze=False
    )
    for panel, (name, ladder) in zip(axes.flat, problems):
        panel.axhline(1, color=GREY, linewidth=0.6)
        work, chosen = ladder["operations"], ladder[ladder["chosen"]]
        panel.plot(work, ladder["share"], "o", color=BLUE, markersize=4, label="Flawless reader")
        panel.plot(work, ladder["slipping_share"], "x", color=GREY, label="Assuming 1% slips")
        ring = {"color": ORANGE, "markersize": 10, "fillstyle": "none", "label": "The default"}
        panel.plot(chosen["operations"], chosen["share"], "o", **ring)
        panel.set(title=name, ylim=(0.55, 1.04), xlim=(0, 1.15 * work.max()))
        panel.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    for panel in axes.flat[len(problems) :]:
        panel.set_axis_off()
    figure.legend(*axes.flat[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.supxlabel("Reads, comparisons and sums in a round", size=10)
    figure.supylabel("Share of what looking can gain", size=10)
    return figure


def sweep_figure(sweep: pd.DataFrame) -> Figure:
    figure, axes = new_figure(size=(6.4, 3.8))
    for column, colour, label in (
        ("robust", ORANGE, "Robust"),
        ("non_robust", BLUE, "Trusts the description"),
    ):
        axes.errorbar(
            sweep["doubt"],
            sweep[column],
            1.96 * sweep[f"{column}_se"],
            fmt="o-",
            color=colour,
            label=label,
        )
    axes.axvline(1, color=GREY, linestyle=":", label="The bias model is right")
    axes.set_xscale("symlog", linthresh=0.125, base=2, linscale=1)
    axes.set_xlim(left=-0.02)
    axes.set_xticks(sweep["doubt"], [f"{doubt:g}" for doubt in sweep["doubt"]])
    axes.set(
        xlabel="True odds that the description is wrong, as a multiple of the modelled odds",
        ylabel="Expected score",
    )
    axes.legend()
    return figure
