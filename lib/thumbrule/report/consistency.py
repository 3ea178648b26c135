"""Testing a paper's printed numbers against each other, allowing for their rounding."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from thumbrule.report.claims import half_unit, read_number

SLACK = 1e-9  # for floating-point error at the very end of an interval


class Audit:
    """Checks on a table with the columns id, quantity and paper."""

    def __init__(self, published: pd.DataFrame) -> None:
        self._rows = published.set_index("id")
        self._checks: dict[tuple[str, str], dict[str, Any]] = {}

    def value(self, id: str) -> float:
        return float(read_number(self._rows["paper"][id])[1])

    def _interval(self, id: str) -> tuple[float, float]:
        """All that would be printed so. A whole number is exact, unless it is a percentage."""
        prefix, digits = read_number(self._rows["paper"][id])
        number = float(digits)
        if prefix.startswith("<"):
            return -math.inf, number
        if prefix.startswith(">"):
            return number, math.inf
        if "." not in digits and "%" not in self._rows["quantity"][id]:
            return number, number
        return number - half_unit(digits), number + half_unit(digits)

    def check(
        self,
        id: str,
        rule: str,
        formula: Callable[..., Any],
        *inputs: str,
        also: Sequence[str] = (),
    ) -> None:
        """Can `formula` give the number `id`, from any values that round to `inputs`?

        A formula returns a number, or two bounds. It must be monotone on either side of each
        printed input. A failure is laid on `id` and on `also`.
        """
        ranges = [{*self._interval(other), self.value(other)} for other in inputs]
        implied = np.array([formula(*values) for values in product(*ranges)], dtype=float)
        low, high = self._interval(id)
        self._checks[id, rule] = {
            "id": id,
            "rule": rule,
            "printed": self._rows["paper"][id],
            "implied_low": implied.min(),
            "implied_high": implied.max(),
            "consistent": implied.min() <= high + SLACK and implied.max() >= low - SLACK,
            "inputs": " ".join(inputs),
            "also": " ".join(also),
        }

    def checks(self) -> pd.DataFrame:
        return pd.DataFrame(self._checks.values())

    def by_number(self) -> pd.DataFrame:
        """A number is inconsistent if a failure is laid on it, or else consistent if in a pass."""
        found: dict[str, tuple[str, str]] = {}
        for check in self._checks.values():
            if check["consistent"]:
                for id in [check["id"], *check["inputs"].split()]:
                    found.setdefault(id, ("consistent", ""))
                continue
            ends = dict.fromkeys(f"{check[end]:.3g}" for end in ("implied_low", "implied_high"))
            implied = " to ".join(ends).replace(" to inf", " or more")
            why = f"{check['rule']}: {check['id']} would be {implied}, not {check['printed']}."
            for id in [check["id"], *check["also"].split()]:
                found[id] = ("inconsistent", why)
        return pd.DataFrame(found.values(), pd.Index(found, name="id"), ["consistency", "why"])


def with_consistency(claims: pd.DataFrame, by_number: pd.DataFrame | None) -> pd.DataFrame:
    """Add the column `consistency`, and to a note the reason for an inconsistency."""
    if by_number is None:
        return claims.assign(consistency="")
    found = by_number.set_index("id").reindex(claims["id"]).fillna("").set_axis(claims.index)
    note = (found["why"] + " " + claims["note"]).str.strip()
    return claims.assign(consistency=found["consistency"], note=note)
