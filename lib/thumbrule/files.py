"""Writing files whole, and tables that a spreadsheet won't execute."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"(?!-[\d.]+( to -?[\d.]+)?$)[=+\-@\t\r]")


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that an interruption never leaves half a file."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def write_table(path: Path, table: pd.DataFrame) -> None:
    """Save as CSV. A named index becomes columns; text that looks like a formula gets a quote."""
    table = table.reset_index(drop=not any(table.index.names))
    for column in table.columns:
        if table[column].dtype.kind == "O":
            table[column] = table[column].map(_as_text)
    write_whole(path, table.rename(columns=_as_text).to_csv(index=False, lineterminator="\n"))
