import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from scipy import stats

import thumbrule
from thumbrule.learners.environments import PlanningEnv, RiskyChoiceEnv
from thumbrule.planning.benchmarks import web_of_cash
from thumbrule.risky.task import Task

COUNTS = [0, 0, 2, 8, 15, 15, 8, 2, 0, 0]


@pytest.fixture(params=["planning", "risky"], scope="module")
def env(request):
    if request.param == "risky":
        return RiskyChoiceEnv(COUNTS, Task(cost=1))
    return PlanningEnv(web_of_cash().problem("MMH"))


@pytest.mark.filterwarnings("error")
def test_check_env_passes(env):
    check_env(env, skip_render_check=True)


def test_a_masked_click_costs_and_shows_nothing_until_the_episode_is_cut_short(env):
    env.reset(seed=0)
    first, *_, info = env.step(4)
    assert np.flatnonzero(info["action_mask"] == 0).tolist() == [4]
    assert (env.action_masks() == info["action_mask"]).all()
    for step in range(2, 2 * env.cells + 1):
        observation, *rest, _ = env.step(4)
        assert (observation == first).all()
        assert rest == [-1, False, step == 2 * env.cells]
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_a_strategy_earns_its_exact_score_in_the_environment():
    problem = web_of_cash().problem("MMM")
    env, strategy, returns = PlanningEnv(problem), thumbrule.discover(problem, "myopic"), []
    for episode in range(200):
        env.reset(seed=episode)
        seen = {}
        while (node := strategy.next_click(seen)) is not None:
            index = problem.nodes.index(node)
            seen[node] = float(env.step(index)[0][index])
        returns.append(env.step(env.cells)[1] - len(seen))
    assert stats.ttest_1samp(returns, thumbrule.score(strategy).mean).pvalue > 0.01
