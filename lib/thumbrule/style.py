"""The one style that every figure shares."""

from typing import Any

import seaborn as sns
from matplotlib.figure import Figure

BLUE, ORANGE, GREY, GREEN, RED = "#3977AF", "#EF8536", "#8C8C8C", "#3A923A", "#C03D3E"
INK = "#262626"

METHOD_NAMES = {
    "exact": "Exact",
    "bmps": "BMPS",
    "drqn": "DRQN",
    "meta_rl": "Meta-RL",
    "paper_drqn": "The paper's DRQN",
    "paper_meta_rl": "The paper's meta-RL",
    "myopic": "Myopic",
    "random": "Random",
    "best": "Best",
    "aid": "Aid",
}
TASK_NAMES = {"flight": "Flight Planning", "web": "Web of Cash", "risky": "Risky choice"}


def new_figure(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (7, 4), **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes. pyplot never sees it, so a notebook shows it just once."""
    sns.set_theme(
        context="paper",
        style="ticks",
        palette=[BLUE, ORANGE, GREEN, RED, GREY],
        font="DejaVu Sans",
        font_scale=1.1,
        rc={
            "axes.spines.top": False,
            "axes.spines.right": False,
            "legend.frameon": False,
            "text.parse_math": False,  # a node may be called "$5 or $10"
        },
    )
    figure = Figure(figsize=size, layout="constrained")
    return figure, figure.subplots(rows, columns, **options)
