"""A risky-choice strategy for one description: ten counts in, clicks and a choice out."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thumbrule.errors import InputError, suggestion
from thumbrule.learners.methods import TrainingOptions, for_risky, train_policy
from thumbrule.learnt import Learnt
from thumbrule.planning.scoring import Score
from thumbrule.risky.beliefs import Beliefs, DirichletBeliefs, MixtureBeliefs
from thumbrule.risky.games import Games, LearntPolicy, deal, start_games
from thumbrule.risky.posterior import check_counts, check_prior, infer, infer_either_kind
from thumbrule.risky.task import LOWEST, STOP, Task
from thumbrule.storage import Stored
from thumbrule.strategy import Strategy

_BELIEFS = {"fixed": Beliefs, "dirichlet": DirichletBeliefs, "mixture": MixtureBeliefs}
_BATCH = 2000


@dataclass(frozen=True, repr=False)
class RiskyStrategy(Strategy):
    """`seen` maps the names in `task.cell_names` to values, in the order clicked."""

    task: Task
    method: str
    robust: bool
    beliefs: Beliefs
    policy: LearntPolicy

    def next_click(self, seen: Mapping[str, float]) -> str | None:
        cell = self._replay(seen)[1]
        return None if cell == STOP else self.task.cell_names[cell]

    def choice(self, seen: Mapping[str, float]) -> int:
        """The gamble that it would choose now, counted from 1."""
        return int(self._replay(seen)[0].choices()[0]) + 1

    def draw_trials(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Trials as it expects them: from the posterior if robust, or else the description."""
        return deal(self.task, self.beliefs, count, rng)[0].trials

    def play(self, trials: np.ndarray) -> Games:
        return self._games(trials).play(self.policy)

    def score(
        self, law: ArrayLike | Beliefs | None = None, episodes: int = 20_000, seed: int = 0
    ) -> Score:
        """The mean return if `law` (ten shares or counts) is true, or else by its own beliefs."""
        if episodes < 2:
            raise InputError("A standard error needs at least 2 episodes.")
        truth = self.beliefs if law is None else law
        if not isinstance(truth, Beliefs):
            truth = Beliefs(check_counts(truth, whole=False)[None])
        rng, sums = np.random.default_rng([seed, 2]), np.zeros(2)
        for done in range(0, episodes, _BATCH):
            games, laws = deal(self.task, truth, min(_BATCH, episodes - done), rng)
            returns = self.play(games.trials).expected_returns(laws)
            sums += returns.sum(), returns @ returns
        mean, square = sums / episodes
        return Score(float(mean), float(max(square - mean**2, 0) / (episodes - 1)) ** 0.5)

    def stored(self) -> Stored:
        learnt, arrays = self.policy.stored()
        kind = next(name for name, kind in _BELIEFS.items() if type(self.beliefs) is kind)
        arrays |= {f"beliefs.{name}": array for name, array in asdict(self.beliefs).items()}
        settings = {"task": asdict(self.task), "method": self.method, "robust": self.robust}
        settings |= {"beliefs": kind, "learnt": learnt}
        return Stored("risky", settings, arrays)

    def _games(self, trials: np.ndarray) -> Games:
        return start_games(self.task, trials, self.beliefs, np.zeros(len(trials), int))

    def _replay(self, seen: Mapping[str, float]) -> tuple[Games, int]:
        """The game after these clicks, and the policy's next. A network must see each in turn."""
        cells, trial = _read_seen(self.task, seen)
        games, row = self._games(trial[None]), np.array([0])
        choose = self.policy.start(games)
        for cell in cells:
            choose(row)
            games.click(row, np.array([cell]))
        return games, int(choose(row)[0])

    @property
    def subject(self) -> str:
        return f"risky choice, {self.task.condition}"


def _read_seen(task: Task, seen: Mapping[str, float]) -> tuple[list[int], np.ndarray]:
    names, cells, trial = task.cell_names, [], np.full(task.cells, np.nan)
    for name, value in seen.items():
        if name not in names:
            raise InputError(f"There is no cell '{name}'. {suggestion(str(name), names)}")
        cells.append(names.index(name))
        low, high = (0, 1) if cells[-1] < task.events else (LOWEST, -LOWEST)
        if not (isinstance(value, Real) and low <= float(value) <= high):
            raise InputError(f"'{name}' must be a number from {low:g} to {high:g}, not {value!r}.")
        trial[cells[-1]] = value
    probabilities, rounding = trial[: task.events], 0.005 * task.events + 1e-9  # to hundredths
    if np.nansum(probabilities) > 1 + rounding or probabilities.sum() < 1 - rounding:
        raise InputError(f"The probabilities sum to {np.nansum(probabilities):g}, and not to 1.")
    return cells, trial


def believe(
    counts: ArrayLike,
    robust: bool = True,
    biases: ArrayLike | None = None,
    seed: int = 0,
    prior: str = "open",
) -> Beliefs:
    """Algorithm 1's beliefs: a Dirichlet fit to the posterior, or the description as it stands."""
    if robust:
        return DirichletBeliefs(infer(counts, biases, seed=seed, prior=prior).dirichlet[None])
    return Beliefs(check_counts(counts)[None])


def discover(
    counts: ArrayLike,
    task: Task | None = None,
    method: str = "best",
    robust: bool = True,
    *,
    prior: str = "open",
    biases: ArrayLike | None = None,
    seed: int = 0,
    device: str = "cpu",
    length: float = 1.0,
) -> RiskyStrategy:
    """A strategy for payoffs that someone described by `counts`, as `infer` takes them.

    Parameters
    ----------
    counts : array_like
        How often a payoff is said to fall in each of the ten bins from -100 to 100.
    task : Task, optional
    method : str
    robust : bool
        False takes the description as true.
    prior : {"open", "stocks"}
        "stocks" is the paper's, which takes any payoffs for stock returns.
    biases : array_like, optional
        Rows of `w_uws`, `w_rare` and `k`: the people whom the describer may resemble.
    seed : int
    device : str
        Where the neural methods train.
    length : float
        Scales the training.

    Examples
    --------
    >>> discover([25, 25, 0, 0, 0, 0, 0, 0, 0, 0], method="myopic", length=0.1)
    <Strategy for risky choice, alpha=0.15 cost=1: robust, method 'myopic'>
    """
    task = Task() if task is None else task
    if not isinstance(task, Task):
        raise InputError(f"The task must be a Task, such as Task(alpha=10, cost=2), not {task!r}.")
    if isinstance(method, Task):
        raise InputError("Give the task by name, as in task=Task(cost=2).")
    for_risky(method)  # refuses a wrong name before the slow inference
    check_prior(prior)
    if robust and method == "best":
        beliefs: Beliefs = infer_either_kind(counts, biases, seed, prior)
    else:
        beliefs = believe(counts, robust, biases, seed, prior)
    policy = train_policy(method, task, beliefs, TrainingOptions(seed, device, length))
    return RiskyStrategy(task, method, robust, beliefs, policy)


def restore(settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> RiskyStrategy:
    """The strategy in a file that `RiskyStrategy.save` wrote."""
    fields = {n.removeprefix("beliefs."): a for n, a in arrays.items() if n.startswith("beliefs.")}
    method, beliefs = settings["method"], _BELIEFS[settings["beliefs"]](**fields)
    policy = for_risky(method).restore(Learnt(settings["learnt"], arrays))
    return RiskyStrategy(Task(**settings["task"]), method, settings["robust"], beliefs, policy)
