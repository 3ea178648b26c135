from dataclasses import replace

import numpy as np
import pytest
import torch

import thumbrule
from thumbrule.errors import InputError
from thumbrule.learners.neural import training
from thumbrule.learners.neural.experience import gather, greedy, lambda_returns
from thumbrule.learners.neural.networks import new_network, seeded
from thumbrule.learners.neural.planning import PlanningArena, network_strategy, train_strategy
from thumbrule.learners.neural.recipes import METHODS, recipe_for
from thumbrule.learners.neural.recurrence import unroll
from thumbrule.learners.neural.risky import RiskyArena
from thumbrule.learners.neural.training import Training, train
from thumbrule.papers.mehta.neural_posterior import neural_posterior, worst_distances
from thumbrule.planning.benchmarks import BENCHMARKS
from thumbrule.planning.scoring import share_of_optimum
from thumbrule.planning.simulation import simulate
from thumbrule.risky.beliefs import DirichletBeliefs
from thumbrule.risky.laws import PRIOR
from thumbrule.risky.task import CONDITIONS

# Most likely the description has a and b the wrong way round. The means differ, so what a click
# shows about the world also changes the best route.
SWAPPED = {
    "start": "home",
    "max_clicks": 2,
    "edges": {"home": ["a", "b", "c"]},
    "distributions": {"calm": {"values": [2, 4]}, "wild": {"values": [-30, 0, 30]}},
    "description": {"a": "wild", "b": "calm", "c": "wild"},
    "worlds": [{"probability": 0.2}, {"probability": 0.8, "nodes": {"a": "calm", "b": "wild"}}],
}


@pytest.fixture(scope="module")
def problem():
    return thumbrule.load(SWAPPED)


def arena_for(task, published):
    if task == "risky":
        return RiskyArena(CONDITIONS, DirichletBeliefs(PRIOR[None]), published)
    return PlanningArena([BENCHMARKS["flight"]().problem("LMH")], True, published)


def at_random(scores):
    return greedy(np.random.default_rng(len(scores)).random(scores.shape) + (scores > -1e8))


@pytest.mark.parametrize("method", METHODS)
def test_a_network_learns_to_doubt_the_description(problem, method, tmp_path):
    strategy = train_strategy(problem, method, length=0.15)
    optimum = thumbrule.score(thumbrule.discover(problem, "exact")).mean
    assert share_of_optimum(thumbrule.score(strategy).mean, optimum, problem) > 0.95
    strategy.save(tmp_path / "file")
    reloaded = thumbrule.load_strategy(tmp_path / "file")
    assert (reloaded.method, reloaded.robust) == (method, True)
    assert (
        simulate(reloaded, problem, 200).clicks == simulate(strategy, problem, 200).clicks
    ).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("task", ["planning", "risky"])
@pytest.mark.parametrize("published", [False, True])
def test_playing_turn_by_turn_equals_replaying_whole_episodes(method, task, published):
    arena, played = arena_for(task, published), []
    network = new_network(arena.shape, recipe_for(method, task, published))

    def select(scores):
        played.append(scores)
        return at_random(scores)

    experience, _ = gather(network, arena, 8, select, np.random.default_rng(0))
    replayed, _ = network(experience.observation, experience.turns, experience.episodes)
    by_turn = replayed.detach().numpy()[np.argsort(experience.turns, kind="stable")]
    assert by_turn == pytest.approx(np.concatenate(played), abs=1e-5)


@pytest.mark.parametrize("turns", [1, 2, 7])
def test_one_episode_gives_the_outputs_and_gradients_of_torchs_lstm(turns):
    with seeded(turns):
        lstm = torch.nn.LSTM(5, 3).double()
        inputs = torch.randn(turns, 1, 5, dtype=torch.double, requires_grad=True)
        weights = torch.randn(turns, 1, 3, dtype=torch.double)
    ours, theirs = (
        (outputs, *torch.autograd.grad(outputs, [inputs, *lstm.parameters()], weights))
        for outputs in (unroll(lstm, inputs), lstm(inputs)[0])
    )
    torch.testing.assert_close(ours, theirs)


@pytest.mark.parametrize("published", [False, True])
def test_rewards_add_up_to_the_exact_score(problem, published):
    arena = PlanningArena([problem], True, published)
    network = new_network(arena.shape, recipe_for("drqn", "planning", published), seed=3)
    experience, score = gather(network, arena, 8000, greedy, np.random.default_rng(0))
    exact = thumbrule.score(network_strategy(problem, True, network)).mean
    assert (experience.turns > 0).any()
    assert score == pytest.approx(exact, abs=0.4)
    free = 0 if published else arena.deal(1, np.random.default_rng(0)).stop_values(np.array([0]))[0]
    assert experience.rewards.sum() * arena.unit / 8000 + free == pytest.approx(exact, abs=0.4)


@pytest.mark.parametrize("task", ["planning", "risky"])
def test_an_observation_shows_nothing_that_is_hidden(task):
    arena, rows = arena_for(task, False), np.arange(50)
    first, second = (arena.deal(50, np.random.default_rng(0)) for _ in range(2))
    truth = second.games.trials if task == "risky" else second.boards
    truth[..., 6:] = -truth[..., 6:] / 2
    if task == "planning":
        truth[1:] = 7  # the boards that only the reward is averaged over
    for batch in first, second:
        for cell in 0, 5:
            batch.click(rows, np.full(50, cell))
    for one, other in zip(first.observe(rows), second.observe(rows)):
        assert (one == other).all()


@pytest.mark.parametrize("trace_decay", [0, 0.5, 1])
def test_lambda_returns_are_weighted_n_step_returns(trace_decay):
    arena, rng = arena_for("planning", False), np.random.default_rng(0)
    recipe = replace(recipe_for("drqn", "planning"), trace_decay=trace_decay, discount=0.9)
    experience, _ = gather(new_network(arena.shape, recipe), arena, 5, at_random, rng)
    values = rng.random(len(experience.turns))
    returns = lambda_returns(experience, values, recipe)
    for episode in range(5):
        rows = np.flatnonzero(experience.episodes == episode)
        steps = np.arange(len(rows))
        rewards, ahead = experience.rewards[rows], np.append(values[rows[1:]], 0)
        n_step = (0.9**steps * rewards).cumsum() + 0.9 ** (steps + 1) * ahead
        weights = trace_decay**steps * np.where(steps < len(rows) - 1, 1 - trace_decay, 1)
        assert returns[rows[0]] == pytest.approx(weights @ n_step, abs=1e-5)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("published", [False, True])
def test_an_interrupted_run_resumes_to_the_same_network(
    problem, method, published, tmp_path, monkeypatch
):
    arena, recipe = (
        PlanningArena([problem], True, published),
        recipe_for(method, "planning", published),
    )
    recipe, path = (
        replace(recipe, episodes=6 * recipe.actors, validation=50),
        tmp_path / "checkpoint",
    )
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    whole, advance, rounds = train(arena, recipe), Training.advance, []

    def advance_until_interrupted(run):
        rounds.append(run.done)
        if len(rounds) == 4:
            raise KeyboardInterrupt
        advance(run)

    monkeypatch.setattr(Training, "advance", advance_until_interrupted)
    with pytest.raises(KeyboardInterrupt):
        train(arena, recipe, checkpoint=path)
    resumed = train(arena, recipe, checkpoint=path)
    finished = train(arena, recipe, checkpoint=path)
    assert rounds == [0, 1, 2, 3, 3, 4, 5]
    for run in resumed, finished:
        assert (run.curve == whole.curve).all()
        np.testing.assert_equal(run.network.arrays(), whole.network.arrays())
    train(PlanningArena([problem], False, published), recipe, checkpoint=path)
    assert rounds[7:] == list(range(6))  # another arena starts over


def test_the_published_networks_have_the_papers_layers():
    shape = arena_for("planning", True).shape
    drqn, meta_rl = (new_network(shape, recipe_for(m, "planning", True)) for m in METHODS)
    assert [layer.out_features for layer in drqn.convolutions] == [32, 64, 128, 200]
    assert (drqn.lstm.input_size, drqn.lstm.hidden_size) == (200, 200)
    assert (meta_rl.lstm.input_size, meta_rl.lstm.hidden_size) == (264 + 9 + 1, 400)


def test_a_checkpoint_never_overwrites_a_saved_strategy(problem, tmp_path):
    thumbrule.discover(problem, "random").save(tmp_path / "file")
    with pytest.raises(InputError, match="is a saved strategy"):
        train_strategy(problem, "drqn", checkpoint=tmp_path / "file")


def test_a_large_problem_gets_as_many_updates_on_smaller_batches():
    full = recipe_for("drqn", "planning")
    small = full.fitted_to(cells=400, clicks=400)
    assert full.fitted_to(cells=12, clicks=12) == full
    assert (small.batch, small.actors, small.buffer) == (1, 8, 32)
    assert small.episodes == pytest.approx(full.episodes / full.batch, abs=1)


def test_a_device_that_is_not_there_is_named(problem):
    with pytest.raises(InputError, match="can't use the device 'cuda:99'"):
        thumbrule.discover(problem, "drqn", device="cuda:99")


@pytest.mark.parametrize("task", BENCHMARKS)
def test_the_neural_posterior_is_near_exact_bayes(task):
    table = neural_posterior(BENCHMARKS[task](), examples=2_000_000)
    assert worst_distances(table).to_numpy().max() < 0.02
    name, chance = {"flight": ("LMH", 1 / 6), "web": ("MMM", (9 / 11) ** 3)}[task]
    assert table.set_index(["description", "true"]).exact[name, name] == pytest.approx(chance)
