"""How a problem's numbers are shown to people."""

from dataclasses import replace

import numpy as np

from thumbrule.planning.problem import Problem
from thumbrule.planning.words import Words


def in_unit(number: float, unit: str = "{}") -> str:
    digits = np.format_float_positional(abs(number), precision=10, fractional=False, trim="-")
    if unit[0] in "$£€" and len(digits.partition(".")[2]) == 1 and unit.endswith("{}"):
        digits += "0"
    return ("-" if number < 0 else "") + unit.replace("{}", digits)


class Amounts:
    """Each node is shown in its own unit, as it was typed.

    One exception: a graph has no weights, so it states costs as negative values. If all its values
    are costs, they are shown as positive amounts.
    """

    def __init__(self, problem: Problem) -> None:
        flipped = problem.are_costs and problem.table is None
        self.scale = np.array(problem.node_weights) * (-1 if flipped else 1)  # points per unit
        self.lower_is_better = bool((self.scale < 0).all())
        self.words = problem.words
        if self.lower_is_better and self.words.value == Words().value:
            self.words = replace(self.words, value="cost", values="costs")
        columns = problem.table.columns if problem.table else ()
        units = {cell: column.unit for column in columns for cell in column.cells}
        self.units = [units.get(node, self.words.unit) for node in problem.nodes]

    def shown(self, node: int, points: float) -> str:
        return in_unit(points / self.scale[node] + 0.0, self.units[node])

    def size(self, points: float) -> str:
        """A cost of looking, or a margin."""
        return in_unit(points, self.words.unit)

    def total(self, points: float) -> str:
        return self.size(-points + 0.0 if self.lower_is_better else points)
