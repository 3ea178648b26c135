"""VPI and VPIsub exactly, by carrying distributions through a read-once formula.

A distribution is a [2, atom] array of ascending values and their probabilities, with a length.
"""

import numpy as np

from thumbrule.jit import inner, kernel
from thumbrule.planning.model import Model
from thumbrule.planning.voc.formula import Formula


@inner
def _append(out: np.ndarray, size: int, value: float, probability: float) -> int:
    if size and out[0, size - 1] == value:
        out[1, size - 1] += probability
        return size
    out[0, size], out[1, size] = value, probability
    return size + 1


@inner
def _add(a: np.ndarray, na: int, b: np.ndarray, nb: int, out: np.ndarray, at: np.ndarray) -> int:
    """The sum of independent variables: a merge of shifted copies of the longer one."""
    if na > nb:
        a, na, b, nb = b, nb, a, na
    size = 0
    for i in range(na):
        at[i] = 0
    for _ in range(na * nb):
        lowest, value = 0, np.inf
        for i in range(na):
            if at[i] < nb and a[0, i] + b[0, at[i]] < value:
                lowest, value = i, a[0, i] + b[0, at[i]]
        size = _append(out, size, value, a[1, lowest] * b[1, at[lowest]])
        at[lowest] += 1
    return size


@inner
def _larger(a: np.ndarray, na: int, b: np.ndarray, nb: int, out: np.ndarray) -> int:
    """The maximum of independent variables, whose CDF is the product of theirs."""
    i, j, size, below_a, below_b = 0, 0, 0, 0.0, 0.0
    while i < na or j < nb:
        if j == nb or (i < na and a[0, i] <= b[0, j]):
            value, probability = a[0, i], a[1, i] * below_b
            i, below_a = i + 1, below_a + a[1, i]
        else:
            value, probability = b[0, j], b[1, j] * below_a
            j, below_b = j + 1, below_b + b[1, j]
        if probability > 0:
            size = _append(out, size, value, probability)
    return size


@inner
def _mean_at_least(a: np.ndarray, na: int, floor: float) -> float:
    total = 0.0
    for i in range(na):
        total += max(a[0, i], floor) * a[1, i]
    return total


@inner
def _reveal_all(
    f: Formula, n: int, laws: np.ndarray, size: np.ndarray, mean: np.ndarray, at: np.ndarray
) -> None:
    """Each term's distribution and mean once every node is seen."""
    for term in range(len(f.left)):
        a, b = f.left[term], f.right[term]
        if term >= n and f.is_sum[term] and f.additive[term]:
            mean[term] = mean[a] + mean[b]
            continue
        if term >= n and f.is_sum[term]:
            size[term] = _add(laws[a], size[a], laws[b], size[b], laws[term], at)
        elif term >= n:
            size[term] = _larger(laws[a], size[a], laws[b], size[b], laws[term])
        mean[term] = _mean_at_least(laws[term], size[term], -np.inf)


@inner
def _reveal_routes_of(
    f: Formula,
    term: int,
    now: np.ndarray,
    laws: np.ndarray,
    size: np.ndarray,
    mean: np.ndarray,
    at: np.ndarray,
) -> float:
    """The expected total with one node, its ancestors and its descendants seen.

    Going up from the node, what it is added to is on its routes, and what it competes with is not.
    """
    law, atoms, sure = laws[term], size[term], laws[-1]
    spare, other_spare = len(laws) - 3, len(laws) - 2
    while not f.additive[term]:
        parent = f.parent[term]
        other = f.left[parent] + f.right[parent] - term
        if f.is_sum[parent]:
            atoms = _add(law, atoms, laws[other], size[other], laws[spare], at)
        else:
            sure[0, 0], sure[1, 0] = now[other], 1.0
            atoms = _larger(law, atoms, sure, 1, laws[spare])
        term, law = parent, laws[spare]
        spare, other_spare = other_spare, spare  # the next step must not write over its input
    return float(_mean_at_least(law, atoms, -np.inf) + mean[-1] - mean[term])


@kernel
def convolved_gains(
    model: Model,
    f: Formula,
    worlds: np.ndarray,
    most_atoms: int,
    seen: np.ndarray,
    worths: np.ndarray,
    weights: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """VPI [row] and VPIsub [row, node], averaged over `worlds` [world, group] by `weights`."""
    n, terms = seen.shape[1], len(f.left)
    vpi, vpi_sub = np.zeros(len(seen)), np.zeros(seen.shape)
    laws, size = np.empty((terms + 3, 2, most_atoms)), np.empty(terms, dtype=np.int64)
    now, mean, at = np.empty(terms), np.empty(terms), np.empty(most_atoms, dtype=np.int64)
    for row in range(len(seen)):
        for term in range(terms):
            a, b = now[f.left[term]], now[f.right[term]]
            now[term] = worths[row, term] if term < n else a + b if f.is_sum[term] else max(a, b)
        for world in range(len(worlds)):
            if weights[row, world] == 0:
                continue
            for node in range(n):
                laws[node, 0, 0], laws[node, 1, 0], atoms = seen[row, node], 1.0, 0
                for k in range(model.value_count[node] if np.isnan(seen[row, node]) else 0):
                    p = model.pmf[node, worlds[world, model.group[node]], k]
                    if p > 0:
                        laws[node, 0, atoms], laws[node, 1, atoms] = model.values[node, k], p
                        atoms += 1
                size[node] = max(1, atoms)
            _reveal_all(f, n, laws, size, mean, at)
            vpi[row] += weights[row, world] * (mean[-1] - now[-1])
            for node in range(n):
                if np.isnan(seen[row, node]):
                    total = _reveal_routes_of(f, node, now, laws, size, mean, at)
                    vpi_sub[row, node] += weights[row, world] * (total - now[-1])
    return vpi, vpi_sub
