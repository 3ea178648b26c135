"""The training loop, with its learning curve and its checkpoints."""

import hashlib
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from thumbrule.errors import InputError
from thumbrule.learners.neural.algorithms import LEARNERS
from thumbrule.learners.neural.arena import Arena
from thumbrule.learners.neural.experience import Experience, gather, greedy
from thumbrule.learners.neural.networks import Network, new_network, one_thread
from thumbrule.learners.neural.recipes import Recipe
from thumbrule.parallel import progress
from thumbrule.sources import digest
from thumbrule.storage import (
    CHECKPOINT,
    Stored,
    check_destination,
    read_strategy,
    restoring,
    write_strategy,
)

CURVE_POINTS = 20
CHECKPOINT_SECONDS = 30.0


class Trained(NamedTuple):
    network: Network
    curve: np.ndarray  # rows of (episodes played, greedy score on held-out games of the arena)


def _usable(device: str) -> torch.device:
    try:
        return torch.ones(1, device=device).add(1).to("cpu").to(device).device
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"torch can't use the device '{device}': {reason}") from None


class Training:
    """Everything that a run needs to go on exactly where it was."""

    def __init__(self, arena: Arena, recipe: Recipe, seed: int, device: str = "cpu") -> None:
        self.arena, self.recipe, self.seed = arena, recipe, seed
        self.network = new_network(arena.shape, recipe, seed).to(_usable(device))
        self.learner = LEARNERS[recipe.method](self.network)
        self.parameters = list(self.network.parameters())
        self.optimizer = torch.optim.Adam(self.parameters, fused=True)
        self.rng = np.random.default_rng([seed, 0])
        self.rounds, self.done = -(-recipe.episodes // recipe.actors), 0
        self.curve, self.kept = [(0, self._validate())], self.network.arrays()
        self.fingerprint = self._fingerprint()

    def _fingerprint(self) -> str:
        """Differs if the code, the recipe, the seed or the arena's games do."""
        rng = np.random.default_rng(self.seed)
        explore = partial(self.learner.explore, rng=rng)
        games, _ = gather(self.network, self.arena, self.recipe.validation // 4 + 1, explore, rng)
        setup = f"{digest(Path(__file__))} {self.recipe} {self.seed}".encode()
        return hashlib.sha256(
            b"".join([setup, *(c.tobytes() for c in games.columns())])
        ).hexdigest()

    def _validate(self) -> float:
        rng = np.random.default_rng([self.seed, 1])
        return gather(self.network, self.arena, self.recipe.validation, greedy, rng)[1]

    def advance(self) -> None:
        """One round: the actors each gather an episode, and the network learns."""
        recipe, learner, elapsed = self.recipe, self.learner, self.done / self.rounds
        learner.exploration = float(np.interp(elapsed, (0, 1), recipe.exploration))
        cooling = 1 if recipe.as_published else 1 - elapsed
        self.optimizer.param_groups[0]["lr"] = cooling * recipe.learning_rate
        explore = partial(learner.explore, rng=self.rng)
        fresh, _ = gather(self.network, self.arena, recipe.actors, explore, self.rng)
        for batch in learner.lessons(fresh, self.rng):
            self.optimizer.zero_grad()
            torch.autograd.backward(learner.loss(batch))
            if recipe.max_gradient:
                torch.nn.utils.clip_grad_norm_(self.parameters, recipe.max_gradient)
            self.optimizer.step()
        self.done += 1
        if self.done * CURVE_POINTS // self.rounds >= len(self.curve):
            self._record()

    def _record(self) -> None:
        """Early stopping keeps the network that did best here. Otherwise the last one is kept."""
        score = self._validate()
        earlier = (score for _, score in self.curve[1:])  # the untrained network doesn't compete
        if not self.recipe.as_published or score > max(earlier, default=-np.inf):
            self.kept = self.network.arrays()
        self.curve.append((self.done * self.recipe.actors, score))

    def save(self, path: Path) -> None:
        arrays = {f"kept/{name}": array for name, array in self.kept.items()}
        if self.done < self.rounds:
            arrays |= {f"network/{name}": array for name, array in self.network.arrays().items()}
            for index, state in self.optimizer.state_dict()["state"].items():
                arrays |= {
                    f"adam{index}/{key}": value.cpu().numpy() for key, value in state.items()
                }
            if replay := list(self.learner.replay):
                columns = Experience.joined(replay).columns()
                arrays |= {f"replay/{index}": column for index, column in enumerate(columns)}
        state = {"done": self.done, "curve": self.curve, "rng": self.rng.bit_generator.state}
        write_strategy(path, Stored(CHECKPOINT, state | {"run": self.fingerprint}, arrays))

    def resume(self, path: Path) -> None:
        """A checkpoint of some other run is ignored."""
        kind, state, arrays = read_strategy(path)
        if kind != CHECKPOINT:
            raise InputError(f"{path} is a saved strategy. Name another file for checkpoints.")
        if state["run"] != self.fingerprint:
            return
        parts: dict[str, dict[str, np.ndarray]] = {}
        for name, array in arrays.items():
            parts.setdefault(name.partition("/")[0], {})[name.partition("/")[2]] = array
        self.done, self.curve, self.kept = state["done"], state["curve"], parts["kept"]
        self.rng.bit_generator.state = state["rng"]
        self.network.set_arrays(parts.get("network", self.kept))
        moments = {
            int(name.removeprefix("adam")): {key: torch.tensor(a) for key, a in part.items()}
            for name, part in parts.items()
            if name.startswith("adam")
        }
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
        if columns := parts.get("replay"):
            replay = Experience.from_columns([columns[str(i)] for i in range(len(columns))])
            self.learner.replay.extend(replay.batches(self.recipe.batch))


def train(
    arena: Arena, recipe: Recipe, seed: int = 0, device: str = "cpu", checkpoint: Path | None = None
) -> Trained:
    """Train a network. With a `checkpoint` file, an interrupted run resumes to the same result.

    Parameters
    ----------
    arena : Arena
        Deals the games, as `PlanningArena` does.
    recipe : Recipe
    seed : int
    device : str
    checkpoint : Path, optional

    Returns
    -------
    tuple
        The network, and its learning curve.

    Examples
    --------
    >>> import thumbrule
    >>> from thumbrule.learners.neural.planning import PlanningArena
    >>> from thumbrule.learners.neural.recipes import recipe_for
    >>> arena = PlanningArena([thumbrule.load("web")], robust=True)
    >>> network, curve = train(arena, recipe_for("drqn", "planning", length=0.005))
    >>> network.recipe.method
    'drqn'
    """
    with one_thread():
        run, saved_at = Training(arena, recipe, seed, device), time.monotonic()
        if checkpoint and checkpoint.exists():
            with restoring(checkpoint):
                run.resume(checkpoint)
        elif checkpoint:
            checkpoint.parent.mkdir(parents=True, exist_ok=True)
            check_destination(checkpoint, checkpoint=True)
        for _ in progress(range(run.done, run.rounds), f"Training {recipe.method}"):
            run.advance()
            due = run.done == run.rounds or time.monotonic() - saved_at >= CHECKPOINT_SECONDS
            if checkpoint and due:
                run.save(checkpoint)
                saved_at = time.monotonic()
    run.network.set_arrays(run.kept)
    return Trained(run.network.cpu(), np.array(run.curve))
