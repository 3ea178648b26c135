"""The metalevel MDP written out in plain Python, sharing no code with the kernels."""

from functools import cache
from itertools import product
from math import prod


class BruteForce:
    """A state is a tuple with None for each hidden node."""

    def __init__(self, problem):
        self.problem, self.routes = problem, list(problem.graph.routes())
        laws = {k: dict(zip(d.values, d.probabilities)) for k, d in problem.distributions.items()}
        self.worlds = [([laws[k] for k in kinds.values()], p) for kinds, p in problem.worlds()]
        self.root = (None,) * len(problem.nodes)
        self.value, self.posterior = cache(self.value), cache(self.posterior)

    def posterior(self, state):
        joint = [
            p * prod(law.get(v, 0) for law, v in zip(laws, state) if v is not None)
            for laws, p in self.worlds
        ]
        return [j / sum(joint) for j in joint] if len(joint) > 1 else [1]

    def outcomes(self, state, node):
        chances = {}
        for (laws, _), weight in zip(self.worlds, self.posterior(state)):
            for value, p in laws[node].items():
                chances[value] = chances.get(value, 0) + weight * p
        return [(state[:node] + (v,) + state[node + 1 :], p) for v, p in chances.items() if p]

    def worths(self, state):
        return [
            sum(s[n] * p for s, p in self.outcomes(state, n)) if v is None else v
            for n, v in enumerate(state)
        ]

    def best(self, worths):
        return max(sum(worths[node] for node in route) for route in self.routes)

    def q(self, state, node):
        after = sum(p * self.value(s) for s, p in self.outcomes(state, node))
        return after - self.problem.click_cost

    def value(self, state):
        hidden = [node for node, v in enumerate(state) if v is None]
        may_click = len(state) - len(hidden) < self.problem.click_limit
        return max(
            [self.best(self.worths(state)), *(self.q(state, n) for n in hidden if may_click)]
        )

    def gain(self, state, revealed):
        """What revealing some nodes adds to the stop reward, the others keeping their means."""
        means, total = self.worths(state), 0
        for (laws, _), weight in zip(self.worlds, self.posterior(state)):
            options = [
                laws[n].items() if n in revealed and state[n] is None else [(means[n], 1)]
                for n in range(len(state))
            ]
            for draw in product(*options):
                total += weight * prod(p for _, p in draw) * self.best([v for v, _ in draw])
        return total - self.best(means)

    def follow(self, allowed_clicks, route, seen=()):
        """The score of picking uniformly from `allowed_clicks(seen)`, then `route(seen)`."""
        names, seen = self.problem.nodes, dict(seen)
        state, scores = tuple(map(seen.get, names)), []
        for name in allowed_clicks(seen):
            if name is None:
                worths = self.worths(state)
                scores.append(sum(worths[names.index(node)] for node in route(seen)))
                continue
            node = names.index(name)
            after = (
                p * self.follow(allowed_clicks, route, seen | {name: s[node]})
                for s, p in self.outcomes(state, node)
            )
            scores.append(sum(after) - self.problem.click_cost)
        return sum(scores) / len(scores)
