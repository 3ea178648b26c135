"""A flowchart as a tree of boxes."""

from __future__ import annotations

from typing import NamedTuple


class Box(NamedTuple):
    text: str
    branches: tuple[Box, ...] = ()  # for yes and for no
    outcome: bool | None = None

    @property
    def width(self) -> int:
        return sum(branch.width for branch in self.branches) or 1

    @property
    def height(self) -> int:
        return 1 + max((branch.height for branch in self.branches), default=0)
