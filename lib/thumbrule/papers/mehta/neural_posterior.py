"""Appendix 2: a classifier that learns P(environment | description) from simulated describers."""

import numpy as np
import pandas as pd
import torch
from torch import nn

from thumbrule.learners.neural.networks import one_thread, seeded
from thumbrule.papers.limits import check_counts
from thumbrule.planning.benchmarks import Benchmark

WIDTH, STEPS = 64, 400


def _encode(benchmark: Benchmark) -> torch.Tensor:
    """Each description as its nodes' kinds, one-hot."""
    kinds = [list(benchmark.environments[name].values()) for name in benchmark.descriptions]
    one_hot = np.equal.outer(kinds, list(benchmark.template.distributions))
    return torch.tensor(one_hot, dtype=torch.float32).flatten(1)


def neural_posterior(benchmark: Benchmark, examples: int, seed: int = 0) -> pd.DataFrame:
    """The network's and the exact posterior, a row for each description and true environment.

    The loss is the cross-entropy of sampled (environment, description) pairs. Equal pairs are
    counted and not repeated, so a million examples cost no more than a hundred.
    """
    check_counts(1, examples=examples)
    joint = benchmark.joint.T[benchmark.joint.any(axis=0)]
    counts = np.random.default_rng(seed).multinomial(examples, joint.ravel() / joint.sum())
    shares, inputs = torch.tensor(counts.reshape(joint.shape) / examples), _encode(benchmark)
    with seeded(seed), one_thread():
        network = nn.Sequential(
            nn.Linear(inputs.shape[1], WIDTH), nn.ReLU(), nn.Linear(WIDTH, joint.shape[1])
        )
        optimizer = torch.optim.Adam(network.parameters(), lr=0.01, fused=True)
        for _ in range(STEPS):
            optimizer.zero_grad()
            loss = -(shares * network(inputs).log_softmax(dim=1)).sum()
            loss.backward()
            optimizer.step()
        learnt = network(inputs).softmax(dim=1).detach().numpy()
    names = [list(benchmark.descriptions), list(benchmark.environments)]
    table = pd.DataFrame(
        {"neural": learnt.ravel(), "exact": (joint / joint.sum(axis=1, keepdims=True)).ravel()},
        pd.MultiIndex.from_product(names, names=["description", "true"]),
    )
    return table.reset_index().assign(task=benchmark.task, examples=examples)


def worst_distances(posteriors: pd.DataFrame) -> pd.DataFrame:
    """The largest total variation from exact Bayes over each task's descriptions."""
    errors = posteriors.assign(distance=(posteriors["neural"] - posteriors["exact"]).abs() / 2)
    distances = errors.groupby(["examples", "task", "description"])["distance"].sum()
    return distances.groupby(["examples", "task"]).max().unstack()
