"""BMPS's features: what revealing one node, its routes, or everything adds to the stop reward.

Revealed nodes are drawn from each world in turn; hidden ones count at their posterior means.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from thumbrule.planning.beliefs import posteriors_of, worths
from thumbrule.planning.memo import Memo
from thumbrule.planning.myopic import myopic_gains
from thumbrule.planning.problem import Problem
from thumbrule.planning.voc.convolution import convolved_gains
from thumbrule.planning.voc.formula import most_atoms, read_once_formula
from thumbrule.planning.voc.sampling import sampled_gains, stratified_draws, work_per_state

MAX_EXACT_WORLDS, MAX_EXACT_NODES, MAX_EXACT_ATOMS = 32, 24, 1000
CHUNK_CELLS = 1_000_000


class Features(NamedTuple):
    voi1: np.ndarray  # [row, node]
    vpi: np.ndarray  # [row]
    vpi_sub: np.ndarray  # [row, node]


def likeliest(probabilities: np.ndarray, p_thresh: float) -> np.ndarray:
    """Along the last axis, keep the fewest worlds that hold `p_thresh` of the mass."""
    if p_thresh >= 1 or probabilities.shape[-1] == 1:
        return probabilities
    order = np.argsort(-probabilities, axis=-1, kind="stable")
    ranked = np.take_along_axis(probabilities, order, axis=-1)
    ranked *= ranked.cumsum(axis=-1) - ranked < p_thresh - 1e-12
    kept = np.empty_like(probabilities)
    np.put_along_axis(kept, order, ranked / ranked.sum(axis=-1, keepdims=True), axis=-1)
    return kept


class FeatureMap:
    """Belief states to features, each state computed once.

    They are exact on small series-parallel problems. Elsewhere VPI and VPIsub are sampled, and
    `p_thresh` applies to each group's worlds, which are never multiplied out.
    """

    def __init__(self, problem: Problem, p_thresh: float = 1.0) -> None:
        self.problem, self.p_thresh, model = problem, p_thresh, problem.model
        n = len(problem.nodes)
        small = n <= MAX_EXACT_NODES and problem.world_count <= MAX_EXACT_WORLDS
        small = small and not problem.signals
        formula = read_once_formula(problem.graph) if small else None
        counts = (model.pmf > 0).sum(axis=2).max(axis=1).tolist()
        self._atoms = most_atoms(formula, counts) if formula else 0
        self._formula = formula if self._atoms <= MAX_EXACT_ATOMS else None
        self._design = stratified_draws(problem)
        self.work = work_per_state(problem, self._design) + model.prior.size // 4
        if self._formula:
            self._worlds = np.array(list(product(*map(range, model.world_count))))
        chunk = 1 + CHUNK_CELLS // (n + model.prior.size)
        self._remembered = Memo(n, 2 * n + 1, chunk)

    def __call__(self, seen: np.ndarray) -> Features:
        n, known = seen.shape[1], self._remembered(self._compute, seen)
        return Features(known[:, :n], known[:, n], known[:, n + 1 :])

    def _compute(self, seen: np.ndarray) -> np.ndarray:
        model, edges = self.problem.model, self.problem.graph.edges
        posteriors, means = posteriors_of(model, seen), worths(model, seen)
        if self._formula is None:
            posteriors = likeliest(posteriors, self.p_thresh)
            gains = sampled_gains(model, edges, self._design, seen, means, posteriors)
        else:
            joint = posteriors[:, np.arange(len(model.prior)), self._worlds].prod(axis=2)
            joint = np.ascontiguousarray(likeliest(joint, self.p_thresh))
            member = self._worlds[..., None] == np.arange(model.prior.shape[1])
            posteriors = np.tensordot(joint, member, axes=1)
            gains = convolved_gains(
                model, self._formula, self._worlds, self._atoms, seen, means, joint
            )
        vpi, vpi_sub = gains  # a signal's routes are those of its subject
        voi1 = myopic_gains(model, edges, seen, means, posteriors)
        return np.column_stack([voi1, vpi, vpi_sub[:, model.subject]])
