"""Pictures and training are kept apart, and no picture is drawn twice."""

from collections import Counter
from pathlib import Path

import pytest

from thumbrule.workflow.project import Project

PROJECT = Project(Path(__file__).parents[2], "default")
TRAINING = (
    "planning_scores",
    "risky_posterior",
    "risky_strategies",
    "neural_posterior",
    "neural_training",
    "paper_networks",
)


@pytest.mark.parametrize("stage", TRAINING)
def test_a_stage_that_trains_depends_on_nothing_that_draws(stage):
    parts = {
        part for path in PROJECT.modules(stage) for part in path.relative_to(PROJECT.library).parts
    }
    assert not parts & {"style.py", "display.py", "figures", "report"}


def test_each_figure_is_drawn_once():
    drawn = Counter(
        name
        for stage in PROJECT.stages
        for (name,) in PROJECT.notebook(stage).calls("stage.figure", "name")
    )
    assert set(drawn.values()) == {1}
