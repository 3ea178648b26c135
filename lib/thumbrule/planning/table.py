"""Options by attributes: how a problem that was stated as a table is shown as one."""

from typing import NamedTuple


class TableColumn(NamedTuple):
    """An attribute or a signal."""

    name: str
    cells: tuple[str | None, ...]  # a node's name for each option that has one
    unit: str


class Table(NamedTuple):
    options: tuple[str, ...]
    columns: tuple[TableColumn, ...]
