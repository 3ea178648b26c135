"""What the analysis needs to know about Flight Planning, whose nodes are 1 to 9, row by row."""

from collections.abc import Mapping
from typing import Any

ROWS = (("1", "2", "3"), ("4", "5", "6"), ("7", "8", "9"))
NODES = frozenset(node for row in ROWS for node in row)
HIGH_VARIANCE_FROM = 24
# Mehta et al. measure people against the best route less their robust strategy's mean click cost.
REFERENCE_CLICK_COST = 5.343


def columns_from_values(values: Mapping[str, float]) -> dict[str, Any]:
    """The trial table's `benchmark` and `key_nodes`, as Mehta et al. define them."""
    best_route = sum(max(values[node] for node in row) for row in ROWS)
    return {
        "benchmark": best_route - REFERENCE_CLICK_COST,
        "key_nodes": tuple(n for n, value in values.items() if abs(value) >= HIGH_VARIANCE_FROM),
    }
