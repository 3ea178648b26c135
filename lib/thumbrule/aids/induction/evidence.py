"""How well a procedure explains demonstrations."""

import numpy as np
from scipy.special import betaln

from thumbrule.aids.demonstrations import Demonstrations

SLIP_PRIOR = 1, 7  # Beta prior on how often a demonstration departs from the procedure


def log_evidence(allowed: np.ndarray, shown: Demonstrations) -> float:
    """The log marginal likelihood of the actions shown, for a follower who slips at some rate.

    The follower picks uniformly among the allowed actions or, in a slip, among the other ones.
    """
    hit = allowed[np.arange(len(allowed)), shown.action]
    options, legal = allowed.sum(axis=1), np.isnan(shown.seen).sum(axis=1) + 1
    a, b = SLIP_PRIOR
    choices = np.log(np.where(hit, options, legal - options)).sum()
    return float(betaln(a + (~hit).sum(), b + hit.sum()) - betaln(a, b) - choices)
