"""How often the default tests of `analyse_study` find an effect that is not there.

Every default table is made of these tests, on one number per person. Run from the project's root:
python bench/false_positives.py
"""

import numpy as np
import pandas as pd
from scipy import stats

from thumbrule.studies.unequal import brunner_munzel, welch_james

STUDIES, SLOW_STUDIES = 20_000, 2000
DESIGNS = [  # each group's size and spread
    [(20, 3), (60, 1)],
    [(10, 2), (30, 1)],
    [(8, 3), (16, 1)],
    [(6, 3), (18, 1)],
    [(5, 2), (15, 1)],
    [(3, 3), (12, 1)],
    [(8, 3), (16, 2), (30, 1)],
    [(6, 3), (6, 2), (8, 2), (10, 1), (12, 1), (12, 1)],
]


def interaction(first: np.ndarray, last: np.ndarray) -> float:
    """The p of condition x cost, where half of each group has each cost."""
    halves = [half for group in (first, last) for half in np.array_split(group, 2)]
    cells = pd.DataFrame([(h.mean(), h.var(ddof=1), len(h)) for h in halves])
    return welch_james(
        cells.set_axis(["mean", "var", "count"], axis=1), np.array([[1, -1, -1, 1]])
    )[3]


def rates(design: list[tuple[int, int]], rng: np.random.Generator) -> dict[str, float]:
    groups = [rng.normal(0, spread, (STUDIES, size)) for size, spread in design]
    first, last = groups[0], groups[-1]
    pairs = list(zip(first, last))[:SLOW_STUDIES]
    p = {
        "Student": stats.ttest_ind(first, last, axis=1).pvalue,
        "Welch": stats.ttest_ind(first, last, axis=1, equal_var=False).pvalue,
        "Welch's ANOVA": stats.f_oneway(*groups, axis=1, equal_var=False).pvalue,
    }
    if len(design) == 2:
        p["Brunner-Munzel"] = [brunner_munzel(*pair)["p_val"].item() for pair in pairs]
    if design[0][0] >= 4:
        p["Welch-James"] = [interaction(*pair) for pair in pairs]
    return {test: round(100 * float(np.mean(np.less(ps, 0.05))), 1) for test, ps in p.items()}


if __name__ == "__main__":
    for design in DESIGNS:
        print(design, rates(design, np.random.default_rng(0)), flush=True)
