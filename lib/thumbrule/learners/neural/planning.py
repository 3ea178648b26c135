"""Planning, as a network sees it, and the strategy that a trained network is."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from thumbrule.learners.neural.arena import NO_CLICK, Observation, Shape, paper_cells
from thumbrule.learners.neural.experience import greedy
from thumbrule.learners.neural.networks import Network, one_thread
from thumbrule.learners.neural.recipes import recipe_for
from thumbrule.learners.neural.training import train
from thumbrule.learnt import Learnt
from thumbrule.planning.beliefs import boards_at, nothing_seen, worths
from thumbrule.planning.model import extremes, prior_moments
from thumbrule.planning.problem import Problem
from thumbrule.planning.routes import best_totals, route_leads
from thumbrule.planning.strategies import PlanningStrategy

OTHER_VALUES = 4  # over which a click's reward is averaged
_CHUNK_CELLS = 20_000  # states x nodes that a network decides at once


class Observer:
    """Turns belief states into observations, for problems that differ only in their description.

    Of the posterior it shows only the means by which the route will be chosen. What a value says
    about the spread of other nodes, a network has to learn.
    """

    def __init__(self, problems: Sequence[Problem], published: bool) -> None:
        self.problem, self.published = problems[0], published
        graph, nodes = self.problem.graph, len(self.problem.nodes)
        self.described = np.array([_describe(problem) for problem in problems])
        widest = max(law.sd for law in self.problem.distributions.values())
        if self.problem.weights:  # kinds are then in units of their own
            widest = self.described[0, 1].max()
        self.unit = 1.0 if published else float(widest / 2 or 1)
        same_parents = graph.leads_to.T @ graph.leads_to | np.outer(graph.is_root, graph.is_root)
        relations = [
            [same_parents, graph.shares_route, np.equal.outer(p.description, p.description)]
            for p in problems
        ]
        others = np.array(relations) & ~np.eye(nodes, dtype=bool)
        sizes = np.sqrt(others.sum(axis=3, keepdims=True).clip(1))
        by_node = (others / sizes).transpose(0, 2, 1, 3).astype(np.float32)
        self.relations = by_node.reshape(len(problems), -1, nodes)
        blank = nothing_seen(self.problem)
        first = self.observe(blank, np.zeros_like(blank), np.array([NO_CLICK]), np.array([0]))
        group = min(size for size in range(1, nodes + 1) if nodes % size == 0 and size**2 >= nodes)
        self.shape = Shape(nodes, first.cells.shape[2], first.overview.shape[1], group, True)

    def observe(
        self, seen: np.ndarray, worth: np.ndarray, last: np.ndarray, described: np.ndarray
    ) -> Observation:
        hidden, costs = np.isnan(seen), self.problem.model.cost
        clicks_left = self.problem.click_limit - (~hidden).sum(axis=1, keepdims=True)
        if self.published:
            cells, overview = paper_cells(worth, hidden), np.zeros((len(seen), 0), np.float32)
        else:
            cells, overview = self._features(worth, hidden, described)
            overview = np.hstack([overview, 1 / (1 + clicks_left)], dtype=np.float32)
        reward = np.where(last == NO_CLICK, 0, -costs[last] / self.unit)
        allowed = hidden & (clicks_left > 0) & (costs < np.inf)
        return Observation(cells, overview, allowed, last, reward)

    def _features(
        self, worth: np.ndarray, hidden: np.ndarray, described: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        mean, spread, lowest, highest = self.described[described].transpose(1, 0, 2) / self.unit
        model = self.problem.model
        lead = route_leads(self.problem.graph.edges, worth)[:, model.subject]
        lead = (lead / self.unit).clip(-6, 6)
        change = worth / self.unit - mean
        surprise = ~hidden * (np.abs(change) - spread)
        closeness = np.exp(-2 * np.abs(lead))
        own = [spread, highest - mean, mean - lowest, lead, np.abs(lead), closeness, change]
        own += [spread / (spread + np.abs(lead) + 1e-6)]
        if self.problem.click_costs:
            own.append(np.broadcast_to((model.cost / self.unit).clip(max=6), worth.shape))
        # What each node tells its relatives: siblings, those on its routes, those described alike.
        told = np.stack([~hidden, hidden * spread, ~hidden * np.abs(change), surprise], axis=2)
        told = np.concatenate([told, np.tanh(8 * told[..., 3:])], axis=2, dtype=np.float32)
        heard = np.empty((*hidden.shape, 3 * told.shape[2]), np.float32)
        for index, relations in enumerate(self.relations):
            rows = described == index
            heard[rows] = (relations @ told[rows]).reshape(-1, *heard.shape[1:])
        cells = np.concatenate([np.stack(own, axis=2), heard], axis=2, dtype=np.float32)
        return cells, np.hstack([~hidden, change, surprise]) / 2


def _describe(problem: Problem) -> np.ndarray:
    """[statistic, node]: the described mean, standard deviation, lowest and highest value."""
    model = problem.as_described().model
    return np.array([*prior_moments(model), *extremes(model)])


class PlanningBatch:
    def __init__(self, arena: "PlanningArena", games: int, rng: np.random.Generator) -> None:
        self.arena, problem = arena, arena.believed[0]
        self.described = rng.integers(len(arena.believed), size=games)
        self.seen, self.last = nothing_seen(problem, games), np.full(games, NO_CLICK)
        # Board 0 is played. The others are from the same world, at evenly spread quantiles.
        levels = np.arange(1 + OTHER_VALUES)[:, None, None] / OTHER_VALUES
        levels = (levels + rng.random(self.seen.shape)) % 1
        self.boards = np.empty_like(levels)
        for index, model in enumerate(problem.model for problem in arena.believed):
            rows = np.flatnonzero(self.described == index)
            worlds = rng.random((len(rows), len(model.prior)))
            self.boards[:, rows] = [boards_at(model, worlds, level[rows]) for level in levels]

    def _worths(self, seen: np.ndarray, described: np.ndarray) -> np.ndarray:
        worth = np.empty_like(seen)
        for index, problem in enumerate(self.arena.believed):
            worth[described == index] = worths(problem.model, seen[described == index])
        return worth

    def _totals(self, seen: np.ndarray, described: np.ndarray) -> np.ndarray:
        return best_totals(self.arena.view.problem.graph.edges, self._worths(seen, described))

    def observe(self, rows: np.ndarray) -> Observation:
        seen, described = self.seen[rows], self.described[rows]
        worth = self._worths(seen, described)
        return self.arena.view.observe(seen, worth, self.last[rows], described)

    def cost(self, rows: np.ndarray, cells: np.ndarray) -> np.ndarray:
        return np.asarray(self.arena.believed[0].model.cost[cells])

    def stop_values(self, rows: np.ndarray) -> np.ndarray:
        return self._totals(self.seen[rows], self.described[rows])

    def click(self, rows: np.ndarray, cells: np.ndarray) -> np.ndarray:
        """The stop value averaged over what the node could have shown, which takes out the luck."""
        self.seen[rows, cells], self.last[rows] = self.boards[0, rows, cells], cells
        others = np.tile(self.seen[rows], (OTHER_VALUES, 1, 1))
        others[:, np.arange(len(rows)), cells] = self.boards[1:, rows, cells]
        totals = self._totals(np.concatenate(others), np.tile(self.described[rows], OTHER_VALUES))
        return np.asarray(totals.reshape(OTHER_VALUES, -1).mean(axis=0))


class PlanningArena:
    """Games from each problem's posterior if `robust`, and else from its description.

    Parameters
    ----------
    problems : sequence of Problem
        They may differ only in their descriptions.
    robust : bool
    published : bool
        Show a network only what the paper's networks see.

    Examples
    --------
    >>> import thumbrule
    >>> PlanningArena([thumbrule.load("web")], robust=True).shape.cells
    12
    """

    def __init__(self, problems: Sequence[Problem], robust: bool, published: bool = False) -> None:
        self.believed = [problem if robust else problem.as_described() for problem in problems]
        self.view = Observer(problems, published)
        self.shape, self.unit = self.view.shape, self.view.unit

    def deal(self, games: int, rng: np.random.Generator) -> PlanningBatch:
        return PlanningBatch(self, games, rng)


class NetworkStrategy(PlanningStrategy):
    """Takes the network's highest-scoring action."""

    remembers_last_click = True

    def __init__(self, problem: Problem, robust: bool, network: Network) -> None:
        super().__init__(problem, robust)
        self.network, self.view = network, Observer([problem], network.recipe.as_published)

    def initial_memory(self, rows: int) -> np.ndarray:
        return self.network.blank_memory(rows)

    def act(
        self, seen: np.ndarray, last: np.ndarray, memory: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        actions, after = np.empty(len(seen), int), np.empty_like(memory)
        chunk = _CHUNK_CELLS // seen.shape[1]
        with one_thread():
            for rows in (slice(first, first + chunk) for first in range(0, len(seen), chunk)):
                states, described = seen[rows], np.zeros_like(last[rows])
                observation = self.view.observe(states, self.worths(states), last[rows], described)
                scores, after[rows] = self.network.step(observation, memory[rows])
                actions[rows] = greedy(scores)
        return actions[:, None] == np.arange(seen.shape[1] + 1), after

    def learnt(self) -> Learnt:
        return self.network.stored()


class DrqnStrategy(NetworkStrategy):
    method = "drqn"


class MetaRlStrategy(NetworkStrategy):
    method = "meta_rl"


def network_strategy(problem: Problem, robust: bool, network: Network) -> NetworkStrategy:
    """A trained network as a strategy.

    Parameters
    ----------
    problem : Problem
    robust : bool
    network : Network
        As `train` gives it.

    Returns
    -------
    Strategy

    Examples
    --------
    >>> import thumbrule
    >>> problem = thumbrule.load("web")
    >>> network = train_strategy(problem, "drqn", length=0.005).network
    >>> network_strategy(problem, True, network).method
    'drqn'
    """
    kind = DrqnStrategy if network.recipe.method == "drqn" else MetaRlStrategy
    return kind(problem, robust, network)


def train_strategy(
    problem: Problem,
    method: str,
    robust: bool = True,
    seed: int = 0,
    device: str = "cpu",
    *,
    length: float = 1.0,
    checkpoint: str | Path | None = None,
) -> NetworkStrategy:
    """`length` scales the training. With a `checkpoint` file, an interrupted run resumes.

    Parameters
    ----------
    problem : Problem
    method : {"drqn", "meta_rl"}
    robust : bool
    seed : int
    device : str
    length : float
    checkpoint : str or Path, optional

    Returns
    -------
    Strategy

    Examples
    --------
    >>> import thumbrule
    >>> train_strategy(thumbrule.load("web"), "meta_rl", length=0.005)
    <Strategy for 'Web of Cash': robust, method 'meta_rl'>
    """
    arena, recipe = PlanningArena([problem], robust), recipe_for(method, "planning", length=length)
    recipe = recipe.fitted_to(len(problem.nodes), problem.click_limit)
    trained = train(arena, recipe, seed, device, Path(checkpoint) if checkpoint else None)
    return network_strategy(problem, robust, trained.network)
