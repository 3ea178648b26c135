"""What a trial's clicks say about the strategy behind them."""

from collections.abc import Collection, Sequence


def far_sightedness(clicks: Sequence[str], finals: Collection[str]) -> float:
    """FSQ: of the first clicks, as many as there are final nodes, the share on final nodes."""
    first = clicks[: len(finals)]
    return sum(node in finals for node in first) / len(first) if first else 0.0
