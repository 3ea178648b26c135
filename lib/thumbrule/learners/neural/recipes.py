"""Architectures and hyperparameters: the paper's, and ones that learn in seconds."""

from dataclasses import dataclass, replace

from thumbrule.errors import InputError, suggestion

METHODS = ("drqn", "meta_rl")
FULL_BATCH_WORK = 32 * 32  # cells times the most clicks in an episode


@dataclass(frozen=True)
class Recipe:
    method: str
    episodes: int
    actors: int  # episodes played at once
    batch: int  # episodes in each update
    learning_rate: float
    exploration: tuple[float, float]  # at the start and the end: ε, or the weight of entropy
    trace_decay: float  # λ of the λ-return
    discount: float = 1.0
    buffer: int = 0  # episodes that DRQN can replay
    filters: tuple[int, ...] = ()  # of the paper's convolutions; none for the cell network
    memory: int = 32  # LSTM units
    validation: int = 1000  # games behind each point of the learning curve
    max_gradient: float | None = 5.0  # a longer gradient is shortened to this

    @property
    def as_published(self) -> bool:
        """Raw inputs and rewards, a constant learning rate, and early stopping."""
        return bool(self.filters)

    def fitted_to(self, cells: int, clicks: int) -> "Recipe":
        """As many updates on smaller batches, so that a large task fits in memory and time."""
        batch = max(1, min(self.batch, self.batch * FULL_BATCH_WORK // max(1, cells * clicks)))
        sizes = "episodes", "actors", "batch", "buffer", "validation"
        return replace(self, **{n: -(-getattr(self, n) * batch // self.batch) for n in sizes})


_FAST_DRQN = Recipe(
    "drqn",
    episodes=100_000,
    actors=512,
    batch=64,
    learning_rate=5e-3,
    exploration=(0.2, 0.02),
    trace_decay=0.8,
    buffer=2048,
)
_FAST_META_RL = replace(
    _FAST_DRQN,
    method="meta_rl",
    episodes=80_000,
    learning_rate=2e-3,
    exploration=(0.03, 0),
    buffer=0,
)

# Section 3.3 and Tables 1 and 2. Meta-RL's entropy weight and gradient limit are the code's.
_DRQN = Recipe(
    "drqn",
    episodes=20_000,
    actors=1,
    batch=1,
    learning_rate=1e-5,
    exploration=(1, 0.15),
    trace_decay=0,
    discount=0.99,
    buffer=4000,
    filters=(32, 64, 128, 200),
    memory=200,
    max_gradient=None,
)
_META_RL = Recipe(
    "meta_rl",
    episodes=80_000,
    actors=3,
    batch=1,
    learning_rate=1e-5,
    exploration=(0.05, 0.05),
    trace_decay=1,
    discount=0.9,
    filters=(32, 128, 264),
    memory=400,
)
_PUBLISHED = {
    ("drqn", "planning"): _DRQN,
    ("drqn", "risky"): replace(_DRQN, episodes=80_000, learning_rate=1e-4, exploration=(1, 0.02)),
    ("meta_rl", "planning"): _META_RL,
    ("meta_rl", "risky"): replace(
        _META_RL, episodes=100_000, actors=1, learning_rate=2e-4, discount=0.9999
    ),
}


def check_length(length: float) -> None:
    if not 0 < length < float("inf"):
        raise InputError(f"The length of training must be above 0, not {length!r}.")


def recipe_for(method: str, task: str, published: bool = False, length: float = 1.0) -> Recipe:
    """`task` is "planning" or "risky", and `length` scales the number of episodes.

    Parameters
    ----------
    method : {"drqn", "meta_rl"}
    task : str
    published : bool
        The paper's architecture and hyperparameters, in place of ours.
    length : float

    Returns
    -------
    Recipe

    Examples
    --------
    >>> recipe_for("drqn", "planning", published=True).as_published
    True
    """
    if method not in METHODS:
        raise InputError(f"There is no neural method '{method}'. {suggestion(method, METHODS)}")
    check_length(length)
    fast = _FAST_DRQN if method == "drqn" else _FAST_META_RL
    recipe = _PUBLISHED[method, task] if published else fast
    return replace(recipe, episodes=max(1, round(length * recipe.episodes)))
