"""Scoring a policy in a problem that lists the same nodes in another order."""

from dataclasses import replace

from thumbrule.errors import InputError
from thumbrule.planning.problem import NEVER, Problem


def renumbered(problem: Problem, like: Problem) -> Problem:
    """The same problem with its nodes in `like`'s order."""

    def edges(p: Problem) -> set[tuple[str | None, str]]:
        names = (*p.nodes, None)
        return {(a, p.nodes[b]) for a, children in zip(names, p.graph.children) for b in children}

    def closed(p: Problem) -> set[str]:
        return {node for node, cost in p.click_costs.items() if cost == NEVER}

    if edges(problem) != edges(like) or problem.signals != like.signals:
        raise InputError(f"'{problem.name}' doesn't have the nodes and edges of '{like.name}'.")
    if problem.weights != like.weights or not closed(problem) <= closed(like):
        raise InputError(
            f"'{problem.name}' and '{like.name}' differ in their weights, or in what can be seen."
        )
    number, kinds = (
        [like.nodes.index(n) for n in problem.nodes],
        dict(zip(problem.nodes, problem.description)),
    )
    return replace(
        problem,
        nodes=like.nodes,
        graph=like.graph,
        description=tuple(kinds[node] for node in like.nodes),
        doubts=(),
        groups=tuple(replace(g, nodes=tuple(number[n] for n in g.nodes)) for g in problem.groups),
    )
