"""Architectures and hyperparameters: the paper's, and ones that learn in seconds."""

from dataclasses import dataclass, replace

from thumbrule.errors import InputError, suggestion

METHODS = ("drqn", "meta_rl")


@dataclass(frozen=True)
class Recipe:
    method: str
    episodes: int
    actors: int  # episodes played at once
    batch: int  # episodes in each update
    updates: int  # after each round of play
    learning_rate: float
    exploration: tuple[float, float]  # at the start and the end: ε, or the weight of entropy
    trace_decay: float  # λ of the λ-return
    discount: float = 1.0
    buffer: int = 0  # episodes that DRQN can replay
    filters: tuple[int, ...] = ()  # of the paper's convolutions; none for the cell network
    memory: int = 32  # LSTM units

    @property
    def as_published(self) -> bool:
        """Raw inputs and rewards, a constant learning rate, and early stopping."""
        return bool(self.filters)


_FAST = {
    ("drqn", "planning"): Recipe("drqn", 80_000, 512, 64, 12, 5e-3, (0.5, 0.05), 0.7, buffer=8192),
    ("drqn", "risky"): Recipe("drqn", 120_000, 1024, 128, 12, 5e-3, (0.4, 0.05), 0.5, buffer=8192),
    ("meta_rl", "planning"): Recipe("meta_rl", 120_000, 512, 64, 8, 5e-3, (0.03, 0.0), 0.7),
    ("meta_rl", "risky"): Recipe("meta_rl", 160_000, 1024, 128, 8, 5e-3, (0.03, 0.0), 0.5),
}

# Section 3.3 and Tables 1 and 2. The weight of entropy is from the authors' code.
_DRQN = Recipe("drqn", 20_000, 1, 1, 1, 1e-5, (1, 0.15), 0, 0.99, 4000, (32, 64, 128, 200), 200)
_META_RL = Recipe("meta_rl", 80_000, 3, 1, 3, 1e-5, (0.05, 0.05), 1, 0.9, 0, (32, 128, 264), 400)
_PUBLISHED = {
    ("drqn", "planning"): _DRQN,
    ("drqn", "risky"): replace(_DRQN, episodes=80_000, learning_rate=1e-4, exploration=(1, 0.02)),
    ("meta_rl", "planning"): _META_RL,
    ("meta_rl", "risky"): replace(
        _META_RL, episodes=100_000, actors=1, updates=1, learning_rate=2e-4, discount=0.9999
    ),
}


def recipe_for(method: str, task: str, published: bool = False, length: float = 1.0) -> Recipe:
    """`task` is "planning" or "risky", and `length` scales the number of episodes."""
    if method not in METHODS:
        raise InputError(f"There is no neural method '{method}'. {suggestion(method, METHODS)}")
    recipe = (_PUBLISHED if published else _FAST)[method, task]
    return replace(recipe, episodes=max(1, round(length * recipe.episodes)))
