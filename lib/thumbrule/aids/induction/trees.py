"""Logical program policies: the DNF of highest posterior among many decision trees'."""

from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from thumbrule.aids.engine.masks import unpack
from thumbrule.aids.induction.evidence import log_evidence
from thumbrule.aids.induction.examples import Examples
from thumbrule.aids.predicates import Dnf, negation

TRAINING_SHARE = 0.7
PREFIXES = (0.1, 0.3, 1.0)  # of the predicates, likeliest first: simple trees get their chance

Paths = tuple[tuple[tuple[int, bool], ...], ...]  # a DNF, as (column, sign) pairs


class Induced(NamedTuple):
    log_posterior: float
    paths: Paths

    def dnf(self, examples: Examples) -> Dnf:
        columns = examples.predicates
        return tuple(
            tuple(columns[c] if sign else negation(columns[c]) for c, sign in path)
            for path in self.paths
        )


def _paths(tree: Any, depth: int, node: int = 0) -> Paths:
    """The ways to a leaf with a positive majority, in the tree cut at `depth`."""
    if depth == 0 or tree.children_left[node] < 0:
        return ((),) if tree.value[node, 0, -1] > 0.5 else ()
    no, yes = (
        _paths(tree, depth - 1, side[node]) for side in (tree.children_left, tree.children_right)
    )
    if no == yes:
        return yes
    column = int(tree.feature[node])
    return tuple(
        ((column, sign), *path) for sign, side in ((True, yes), (False, no)) for path in side
    )


def _log_posterior(paths: Paths, examples: Examples, held_out: np.ndarray) -> float:
    shown = examples.shown.subset(held_out)
    hidden = np.isnan(shown.seen)
    clicks = np.zeros_like(hidden)
    for path in paths:
        tests = [unpack(examples.masks[c, held_out], hidden.shape[1]) == sign for c, sign in path]
        clicks |= np.all([hidden, *tests], axis=0)
    log_prior = sum(examples.log_priors[column] for path in paths for column, _ in path)
    return log_prior + log_evidence(np.column_stack([clicks, ~clicks.any(axis=1)]), shown)


def induce(
    examples: Examples,
    clusters: list[np.ndarray],
    depths: range,
    rng: np.random.Generator,
    prefixes: tuple[float, ...] = PREFIXES,
) -> list[Induced]:
    """Each depth's best DNF: trained on most of each cluster, and judged on the rest."""
    shuffled = [rng.permutation(cluster) for cluster in clusters]
    splits = [np.split(c, [max(1, int(TRAINING_SHARE * len(c)))]) for c in shuffled]
    training, held_out = (np.concatenate(parts) for parts in zip(*splits))
    rows = np.isin(examples.decision, training)
    matrix, labels = examples.matrix[rows], examples.positive[rows]
    if labels.all() or not labels.any():
        only: Paths = ((),) if labels.any() else ()
        return [Induced(_log_posterior(only, examples, held_out), only)] * len(depths)
    trees = []
    for prefix in prefixes:
        features = np.asfortranarray(
            matrix[:, : int(prefix * matrix.shape[1]) + 1], dtype=np.float32
        )
        tree = DecisionTreeClassifier(
            criterion="entropy", max_depth=depths[-1], random_state=rng.integers(2**31)
        )
        with config_context(assume_finite=True, skip_parameter_validation=True):
            trees.append(tree.fit(features, labels).tree_)
    # Trees grow greedily, so the top of a deep one is the shallow one.
    candidates = (dict.fromkeys(_paths(tree, depth) for tree in trees) for depth in depths)
    return [
        max(Induced(_log_posterior(paths, examples, held_out), paths) for paths in options)
        for options in candidates
    ]
