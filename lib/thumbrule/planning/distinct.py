"""Numbering the distinct rows of batches of belief states."""

import numpy as np

from thumbrule.jit import inner, kernel


@inner
def mix(x: np.uint64) -> np.uint64:
    """SplitMix64's finaliser: every input bit affects every output bit."""
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@kernel
def _number(rows: np.ndarray, start: int, slots: np.ndarray, numbers: np.ndarray) -> int:
    """Number `rows[start:]`, moving each new one up to follow the `start` known ones."""
    count, mask = start, len(slots) - 1
    for row in range(start, len(rows)):
        code = np.uint64(0)
        for column in range(rows.shape[1]):
            code = mix(code + rows[row, column] + np.uint64(1))
        slot = np.int64(code >> np.uint64(1)) & mask
        while slots[slot] >= 0:
            same = True
            for column in range(rows.shape[1]):
                same &= rows[slots[slot], column] == rows[row, column]
            if same:
                break
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            for column in range(rows.shape[1]):
                rows[count, column] = rows[row, column]
            slots[slot] = count
            count += 1
        numbers[row - start] = slots[slot]
    return count


class RowIndex:
    """Numbers rows 0, 1, 2, ... in order of first appearance. NaN equals NaN."""

    def __init__(self, width: int) -> None:
        self._bits = np.empty((0, width), dtype=np.uint64)
        self._slots = np.full(1, -1, dtype=np.int32)
        self.count = 0

    @property
    def rows(self) -> np.ndarray:
        return self._bits[: self.count].view(np.float64)

    def add(self, rows: np.ndarray) -> np.ndarray:
        end = self.count + len(rows)
        if end > len(self._bits):
            self._grow(end + self.count)
        self._bits[self.count : end] = rows.view(np.uint64)
        numbers = np.empty(len(rows), dtype=np.int64)
        self.count = _number(self._bits[:end], self.count, self._slots, numbers)
        return numbers

    def _grow(self, capacity: int) -> None:
        known, self.count = self.rows, 0
        self._bits = np.empty((capacity, known.shape[1]), dtype=np.uint64)
        self._slots = np.full(2 << capacity.bit_length(), -1, dtype=np.int32)
        self.add(known)


def distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, and which of them each row is."""
    index = RowIndex(rows.shape[1])
    numbers = index.add(rows)
    return index.rows, numbers
