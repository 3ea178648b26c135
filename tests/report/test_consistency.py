"""The notebook's checks, on the printed numbers and on those of simulated studies."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from thumbrule.report.claims import read_published
from thumbrule.report.consistency import Audit
from thumbrule.workflow.layout import notebooks
from thumbrule.workflow.notebook import Notebook

ROOT = Path(__file__).parents[2]
PUBLISHED = read_published(ROOT / "data" / "published")


def flagged(published):
    variables = {"audit": Audit(published), "np": np, "stats": stats}
    for cell in Notebook(notebooks(ROOT)["consistency"]).cells:
        if cell["source"].startswith(("def one_sided", "size = ")):
            exec(cell["source"], variables)
    return set(variables["audit"].by_number().query("consistency == 'inconsistent'").index)


def test_the_known_slips_of_the_planning_tutor_study_are_found():
    assert flagged(PUBLISHED) == {f"fp{n}" for n in (13, 14, 18, 20, 41, 44, 46, 53, 56, 63)}


def simulated_statistics(rng):
    sizes = {"control": 69, "practice": 78, "non_robust": 87, "robust": 86}
    means = {"control": 33, "practice": 36, "non_robust": 33, "robust": 44}
    groups = {name: rng.normal(means[name], 15, n) for name, n in sizes.items()}
    printed = {13: "4", 14: f"{100 - 100 * 320 / 343:.0f}"}
    for first, scores in zip((15, 18, 21, 24), groups.values()):
        w, p = stats.shapiro(scores)
        printed |= {first: f"{w:.2f}", first + 1: str(len(scores) - 1), first + 2: f"{p:.3f}"}
    f, p = stats.f_oneway(*groups.values())
    printed |= {27: f"{f:.1f}", 28: f"{p:.3f}" if p > 0.0005 else f"{p:.8f}", 63: "4"}
    for id, name in {29: "robust", 30: "control", 31: "practice", 32: "non_robust"}.items():
        printed[id] = f"{groups[name].mean():.1f}"
    for id, name in {53: "control", 56: "non_robust"}.items():
        printed[id] = f"{100 * groups[name].mean() / 54:.1f}"
    pairs = {33: ("robust", "control"), 37: ("robust", "practice"), 41: ("non_robust", "control")}
    pairs |= {45: ("non_robust", "practice"), 49: ("non_robust", "robust")}
    for first, names in pairs.items():
        a, b = (groups[name] for name in names)
        test = stats.ttest_ind(a, b)
        squares = len(a) * a.var() + len(b) * b.var()
        d = abs(a.mean() - b.mean()) / np.sqrt(squares / test.df)
        printed |= {first: f"{test.statistic:.2f}", first + 1: f"{test.df:.0f}"}
        printed |= {first + 2: f"{test.pvalue / 2:.3f}", first + 3: f"{d:.3f}"}
    return pd.Series({f"fp{number}": text for number, text in printed.items()})


@pytest.mark.parametrize("seed", range(10))
def test_nothing_is_flagged_in_a_simulated_study(seed):
    printed = simulated_statistics(np.random.default_rng(seed))
    paper = PUBLISHED["id"].map(printed).fillna(PUBLISHED["paper"])
    assert flagged(PUBLISHED.assign(paper=paper)) == set()
