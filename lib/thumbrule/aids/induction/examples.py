"""The matrix that AI-Interpret learns from: labelled clicks by predicates."""

from typing import NamedTuple

import numpy as np

from thumbrule.aids.demonstrations import Demonstrations
from thumbrule.aids.engine.compiler import Compiler
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.engine.masks import unpack
from thumbrule.aids.induction.grammar import predicates_with_priors
from thumbrule.aids.predicates import Predicate

MAX_DECISIONS, MAX_NEGATIVES = 600, 5000


class Examples(NamedTuple):
    """Predicates that agree on all the states shown are merged into the likeliest of them."""

    shown: Demonstrations
    predicates: list[Predicate]
    log_priors: np.ndarray
    merged: np.ndarray  # how many predicates each stands for
    masks: np.ndarray  # [predicate, decision, word]
    decision: np.ndarray  # [example]
    positive: np.ndarray  # [example]
    matrix: np.ndarray  # [example, predicate]


def build_examples(shown: Demonstrations, facts: Facts, rng: np.random.Generator) -> Examples:
    """Clicks made are positive, and clicks the policy would never make are negative."""
    shown = shown.subset(np.arange(min(MAX_DECISIONS, len(shown.turn))))
    predicates, log_priors = predicates_with_priors(facts)
    masks = Compiler(facts).masks(predicates, shown.seen, shown.last)
    first: dict[bytes, int] = {}
    kept, merged = np.unique(
        [first.setdefault(mask.tobytes(), index) for index, mask in enumerate(masks)],
        return_counts=True,
    )
    masks, n = masks[kept], shown.seen.shape[1]
    clicks = np.flatnonzero(shown.action < n)
    bad = rng.permutation(np.argwhere(~shown.good[:, :n]))[:MAX_NEGATIVES]
    decision, node = np.append(clicks, bad[:, 0]), np.append(shown.action[clicks], bad[:, 1])
    matrix = np.array([unpack(mask, n)[decision, node] for mask in masks]).T
    positive = np.arange(len(decision)) < len(clicks)
    distinct = [predicates[index] for index in kept]
    return Examples(shown, distinct, log_priors[kept], merged, masks, decision, positive, matrix)
