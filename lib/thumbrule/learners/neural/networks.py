"""Recurrent networks that score each action: an encoder, an LSTM, and a decoder."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from thumbrule.learners.neural.arena import Observation, Shape
from thumbrule.learners.neural.recipes import Recipe
from thumbrule.learners.neural.recurrence import unroll
from thumbrule.learnt import Learnt

WIDTH = 32
FORBIDDEN = -1e9  # finite, so that its zero probability times its logarithm stays zero


@contextmanager
def one_thread() -> Iterator[None]:
    """These networks are too small to gain from threads, and sums would vary with their number."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch's initial weights, and leave the caller's random numbers as they were."""
    with torch.random.fork_rng([]):
        torch.default_generator.manual_seed(seed)
        yield


class Network(nn.Module, ABC):
    """The scores are DRQN's Q-values or meta-RL's logits; the value is meta-RL's critic."""

    def __init__(self, shape: Shape, recipe: Recipe, encoded: int) -> None:
        super().__init__()
        self.shape, self.recipe, self.fed_back = shape, recipe, recipe.method == "meta_rl"
        self.lstm = nn.LSTM(encoded + self.fed_back * (shape.cells + 1), recipe.memory)

    @abstractmethod
    def encode(self, observation: Observation) -> tuple[Tensor, Any]:
        """The LSTM's input, and whatever else `decode` needs."""

    @abstractmethod
    def decode(self, context: Tensor, encoded: Any) -> tuple[Tensor, Tensor]:
        """[row, action] scores, and [row] values."""

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.lstm.all_weights[0][0].device)

    def _inputs(self, observation: Observation) -> tuple[Tensor, Any]:
        inputs, encoded = self.encode(observation)
        if self.fed_back:
            clicked = observation.last_click[:, None] == np.arange(self.shape.cells)
            feedback = np.column_stack([clicked, observation.last_reward]).astype(np.float32)
            inputs = torch.cat([inputs, self.tensor(feedback)], dim=1)
        return inputs, encoded

    def forward(
        self, observation: Observation, turns: np.ndarray, episodes: np.ndarray
    ) -> tuple[Tensor, Tensor]:
        """Whole episodes, one row for each turn. Only the LSTM works on the padding."""
        inputs, encoded = self._inputs(observation)
        length, count = turns.max() + 1, episodes.max() + 1
        places = self.tensor(turns * count + episodes)
        padded = inputs.new_zeros(length * count, inputs.shape[1]).index_copy(0, places, inputs)
        context = unroll(self.lstm, padded.view(length, count, -1))
        return self.decode(context.flatten(0, 1).index_select(0, places), encoded)

    def blank_memory(self, rows: int) -> np.ndarray:
        return np.zeros((rows, 2 * self.recipe.memory), np.float32)

    @torch.inference_mode()
    def step(self, observation: Observation, memory: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """One turn of many episodes: the scores, and the next memory."""
        inputs, encoded = self._inputs(observation)
        state = self.tensor(memory.astype(np.float32, copy=False)).chunk(2, dim=1)
        state = torch.lstm_cell(inputs, state, *self.lstm.all_weights[0])
        scores, _ = self.decode(state[0], encoded)
        return scores.cpu().numpy(), torch.cat(state, dim=1).cpu().numpy()

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: tensor.cpu().numpy().copy() for name, tensor in self.state_dict().items()}

    def stored(self) -> Learnt:
        """For `restore_network`."""
        return Learnt({"shape": self.shape._asdict(), "recipe": vars(self.recipe)}, self.arrays())

    def set_arrays(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.load_state_dict({name: torch.tensor(arrays[name]) for name in self.state_dict()})


class CellNetwork(Network):
    """One small network scores every allowed cell, so what it learns of one holds for all."""

    def __init__(self, shape: Shape, recipe: Recipe) -> None:
        super().__init__(shape, recipe, encoded=2 * WIDTH)
        self.read_cell = nn.Linear(shape.cell_features, WIDTH, bias=False)
        self.read_overview = nn.Linear(shape.overview_features, 2 * WIDTH)
        self.names = nn.Parameter(torch.zeros(shape.cells if shape.named_cells else 0, WIDTH))
        self.read_context = nn.Linear(recipe.memory + 2 * WIDTH, 2 * WIDTH)
        self.rethink_cell = nn.Linear(WIDTH, WIDTH, bias=False)
        self.score_cell = nn.Linear(WIDTH, 1)
        self.value = nn.Linear(WIDTH, 1)

    def encode(self, observation: Observation) -> tuple[Tensor, Any]:
        places = np.nonzero(observation.allowed)
        rows, cells = map(self.tensor, places)
        overview, for_cells = self.read_overview(self.tensor(observation.overview)).chunk(2, dim=1)
        each = self.read_cell(self.tensor(observation.cells[places]))
        each = each + for_cells.index_select(0, rows)
        if self.shape.named_cells:
            each = each + self.names.index_select(0, cells)
        each = each.relu_()
        pooled = torch.zeros_like(overview).index_add(0, rows, each) / self.shape.cells**0.75
        inputs = torch.cat([overview.relu(), pooled], dim=1)
        return inputs, (inputs, each, rows, cells)

    def decode(self, context: Tensor, encoded: Any) -> tuple[Tensor, Tensor]:
        inputs, each, rows, cells = encoded
        whole, for_cells = self.read_context(torch.cat([context, inputs], dim=1)).chunk(2, dim=1)
        each = (self.rethink_cell(each) + for_cells.index_select(0, rows)).relu_()
        scores = context.new_full((len(context), self.shape.cells + 1), FORBIDDEN)
        scores[:, -1] = 0  # a click's score is its advantage over stopping
        scores = scores.index_put((rows, cells), self.score_cell(each)[:, 0])
        return scores, self.value(whole.relu())[:, 0]


class PublishedNetwork(Network):
    """Fig. 4. The convolutions span one cell, then a group of cells, then all groups.

    Each has a stride as long as its kernel, so it is a linear layer on regrouped cells.
    """

    def __init__(self, shape: Shape, recipe: Recipe) -> None:
        super().__init__(shape, recipe, encoded=recipe.filters[-1])
        self.kernels = [1] * (len(recipe.filters) - 2) + [shape.group, shape.cells // shape.group]
        channels = (shape.cell_features, *recipe.filters)
        self.convolutions = nn.ModuleList(
            nn.Linear(kernel * before, after)
            for kernel, before, after in zip(self.kernels, channels, recipe.filters)
        )
        self.head = nn.Linear(recipe.memory, shape.cells + 2)

    def encode(self, observation: Observation) -> tuple[Tensor, Any]:
        activity = self.tensor(observation.cells)
        for kernel, layer in zip(self.kernels, self.convolutions):
            activity = layer(activity.view(len(activity), -1, kernel * activity.shape[2])).relu()
        return activity[:, 0], self.tensor(observation.allowed)

    def decode(self, context: Tensor, encoded: Any) -> tuple[Tensor, Tensor]:
        clicks, stop, value = self.head(context).split([self.shape.cells, 1, 1], dim=1)
        return torch.cat([clicks.where(encoded, FORBIDDEN), stop], dim=1), value[:, 0]


def new_network(shape: Shape, recipe: Recipe, seed: int = 0) -> Network:
    with seeded(seed):
        return (PublishedNetwork if recipe.as_published else CellNetwork)(shape, recipe)


def restore_network(settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Network:
    network = new_network(Shape(**settings["shape"]), Recipe(**settings["recipe"]))
    network.set_arrays(arrays)
    return network
