"""AI-Interpret: a small DNF that does nearly as well as a policy, from its demonstrations."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage

from thumbrule.aids.demonstrations import Demonstrations
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.engine.tryouts import Tryouts
from thumbrule.aids.induction.examples import Examples, build_examples
from thumbrule.aids.induction.grammar import exit_conditions
from thumbrule.aids.induction.trees import induce
from thumbrule.aids.predicates import HIDDEN, AllTie, Among, Dnf, Not, Predicate, negation, unsigned
from thumbrule.aids.procedure import hold
from thumbrule.planning.scoring import share_of_optimum

ASPIRATION, TOLERANCE = 0.7, 0.025
DEPTHS = range(1, 6)
CLUSTER_COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 20, 25)


class Interpretation(NamedTuple):
    dnf: Dnf
    share: float  # of what the policy's clicks gain, by simulation
    accepted: bool  # if not, this is just the best formula seen

    @property
    def questions(self) -> int:
        """The size of its flowchart."""
        return len(
            {
                (path[:index], frozenset({p, negation(p)}))
                for path in self.dnf
                for index, p in enumerate(path)
            }
        )


def _clusterings(examples: Examples) -> list[list[tuple[int, ...]]]:
    """For each number of clusters, the clicks (as decisions) in each."""
    clicks, rows = examples.decision[examples.positive], examples.matrix[examples.positive]
    if len(clicks) < 2:
        return [[tuple(clicks)]]
    # The L1 distance over all predicates, from the merged columns.
    overlap = (rows * examples.merged.astype(float)) @ rows.T.astype(float)
    distance = np.diag(overlap)[:, None] + np.diag(overlap) - 2 * overlap
    tree = linkage(distance[np.triu_indices(len(rows), 1)], method="average")
    counts = [count for count in CLUSTER_COUNTS if count < len(clicks)]
    return [
        [tuple(clicks[labels == c]) for c in np.unique(labels)]
        for labels in cut_tree(tree, counts).T
    ]


def _preferred(new: Interpretation, old: Interpretation | None) -> bool:
    if old is None or new.share > old.share + TOLERANCE:
        return True
    return new.share >= old.share - TOLERANCE and new.questions < old.questions


def _drop_clusters_until_accepted(
    examples: Examples,
    clusters: list[tuple[int, ...]],
    judge: Callable[[Dnf], Interpretation],
    rng: np.random.Generator,
) -> Interpretation:
    """`clusters` come most valuable first."""
    stops = np.flatnonzero(examples.shown.action == examples.shown.seen.shape[1])
    tried: list[Interpretation] = []
    while clusters:
        kept = [*map(np.array, clusters), *([stops] if len(stops) else [])]
        best = None
        for induced in induce(examples, kept, DEPTHS, rng):
            tried.append(found := judge(induced.dnf(examples)))
            if found.accepted and _preferred(found, best):
                best = found
        if best:
            return best
        clusters = clusters[: len(clusters) * 2 // 3]
    return max(tried, key=lambda found: found.share)


def _plainer(dnf: Dnf, conditions: list[Predicate]) -> Iterator[Dnf]:
    """The formula less a literal inside an `among`, or with a plain condition for an `all_`."""
    for old in dict.fromkeys(unsigned(q) for path in dnf for q in path):
        options = conditions if isinstance(old, AllTie) else []
        if isinstance(old, Among) and len(set(old.literals)) > 1:
            options = [
                replace(old, literals=(kept,))
                for kept in old.literals
                if kept == HIDDEN or HIDDEN not in old.literals
            ]
        for new in options:
            swap = {old: new, Not(old): negation(new)}
            yield tuple(tuple(swap.get(q, q) for q in path) for path in dnf)


def _trimmed(
    found: Interpretation, judge: Callable[[Dnf], Interpretation], facts: Facts
) -> Interpretation:
    """Prefer the plainer formula, within the tolerance that prefers the smaller tree."""
    least = max(found.share - TOLERANCE, ASPIRATION - TOLERANCE if found.accepted else -np.inf)
    conditions = [q for c in exit_conditions(facts) if len(c) == 1 for q in (c[0], negation(c[0]))]
    while plainer := [r for r in map(judge, _plainer(found.dnf, conditions)) if r.share >= least]:
        found = max(plainer, key=lambda r: r.share)
    return found


def ai_interpret(
    shown: Demonstrations,
    facts: Facts,
    expert_score: float,
    seed: int = 0,
    clusterings: int = 4,
) -> Interpretation:
    """Try the `clusterings` numbers of clusters at which the clusters' total value rises most."""
    rng, race = np.random.default_rng(seed), Tryouts(facts, seed)

    @cache
    def judge(dnf: Dnf) -> Interpretation:
        share = share_of_optimum(race.estimate(hold(dnf)), expert_score, facts.problem)
        return Interpretation(dnf, share, share + TOLERANCE >= ASPIRATION)

    if (shown.action == len(facts.means)).all():
        return judge(())
    examples = build_examples(shown, facts, rng)

    @cache
    def value(cluster: tuple[int, ...]) -> float:
        """Its best formula's posterior, times its size. On a log scale."""
        (best,) = induce(examples, [np.array(cluster)], DEPTHS[-1:], rng, prefixes=(0.3,))
        return best.log_posterior + np.log(len(cluster)) if best.paths else -np.inf

    options = _clusterings(examples)
    totals = [np.exp([value(cluster) for cluster in clusters]).sum() for clusters in options]
    steepest = np.argsort(-np.diff(totals, prepend=0), kind="stable")[:clusterings]
    results = [
        _drop_clusters_until_accepted(
            examples, sorted(options[i], key=value, reverse=True), judge, rng
        )
        for i in steepest
    ]
    top = max(result.share for result in results)
    close = [result for result in results if result.share >= top - TOLERANCE]
    smallest = min(close, key=lambda r: (not r.accepted, r.questions, -r.share))
    return _trimmed(smallest, judge, facts)
