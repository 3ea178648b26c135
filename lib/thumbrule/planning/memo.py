"""A function of rows that computes each distinct row once."""

from collections.abc import Callable

import numpy as np

from thumbrule.planning.distinct import RowIndex

REMEMBERED_CELLS = 24_000_000  # of rows and their results. Past that, it forgets them all.


class Memo:
    """For rows of `width` numbers with `results` each, computed at most `chunk` at a time."""

    def __init__(self, width: int, results: int, chunk: int) -> None:
        self._width, self._chunk = width, chunk
        self._index, self._known = RowIndex(width), np.empty((0, results))

    def __call__(self, compute: Callable[[np.ndarray], np.ndarray], rows: np.ndarray) -> np.ndarray:
        """`compute(rows)`, where `compute` is always the same function."""
        results = self._known.shape[1]
        if self._index.count * (self._width + results) > REMEMBERED_CELLS:
            self._index = RowIndex(self._width)
        old, numbers = self._index.count, self._index.add(rows)
        count = self._index.count
        if count > len(self._known):
            known, self._known = self._known[:old], np.empty((2 * count, results))
            self._known[:old] = known
        for first in range(old, count, self._chunk):
            new = self._index.rows[first : first + self._chunk]
            self._known[first : first + len(new)] = compute(new)
        return self._known.take(numbers, axis=0)
