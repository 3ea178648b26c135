"""The networks' learning curves, and the neural posterior beside exact Bayes."""

import pandas as pd
from matplotlib.figure import Figure

from thumbrule.style import BLUE, GREY, METHOD_NAMES, ORANGE, TASK_NAMES, new_figure


def curves_figure(curves: pd.DataFrame) -> Figure:
    """A panel for each task. The untrained networks are left out: they would flatten the rest."""
    tasks = {task: name for task, name in TASK_NAMES.items() if task in set(curves["task"])}
    figure, axes = new_figure(1, len(tasks), size=(10.5, 3.7))
    for panel, (task, name) in zip(axes, tasks.items()):
        trained = curves[(curves["task"] == task) & (curves["episodes"] > 0)]
        for (method, robust), rows in trained.groupby(["method", "robust"]):
            panel.plot(
                rows["episodes"] / 1000,
                rows["score"],
                ".-" if method == "drqn" else ".--",
                color=ORANGE if robust else BLUE,
                label=f"{METHOD_NAMES[method]}, {'robust' if robust else 'trusts the description'}",
            )
        panel.set(title=name, xlabel="Training episodes (thousands)")
    axes[0].set_ylabel("Score in the worlds trained on")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return figure


def neural_posterior_figure(posteriors: pd.DataFrame) -> Figure:
    """A point for each description and true environment, coloured by the size of the sample."""
    tasks = posteriors.groupby("task")
    figure, axes = new_figure(1, len(tasks), size=(7.6, 4), squeeze=False)
    for panel, (task, rows) in zip(axes[0], tasks):
        panel.axline((0, 0), slope=1, color=GREY, linewidth=0.8, zorder=0)
        for examples, sample in rows.groupby("examples"):
            panel.scatter(sample["exact"], sample["neural"], s=12, label=f"{examples:,} examples")
        panel.set(title=TASK_NAMES[task], xlabel="Exact posterior", ylabel="Neural posterior")
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure
