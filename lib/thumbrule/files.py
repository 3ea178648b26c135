"""Writing files whole and never over another kind, and tables that a spreadsheet won't execute."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from thumbrule.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

# Where commas mark decimals, Excel starts a new cell at a semicolon, even inside our quotes.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"""['" ]*[=+\-@]|'*[\t\r]"""
_UNSAFE = re.compile(rf"(?!^-[\d.]+( to -?[\d.]+)?$){_CELL_START}(?={_FORMULA})")
_GUARD = re.compile(rf"{_CELL_START}'(?={_FORMULA})")


def check_replaceable(path: str | Path, kind: str, is_kind: Callable[[Path], bool]) -> Path:
    """The path, if a file can be written there and would replace only an earlier `kind`."""
    path = Path(path).expanduser()
    try:
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: give a file name in a folder that exists.")
        if not all(os.access(part, os.W_OK) for part in (path.parent, path) if part.exists()):
            raise InputError(f"Cannot write {path}: it, or its folder, is read-only.")
        if path.exists() and not (path.is_file() and (not path.stat().st_size or is_kind(path))):
            raise InputError(f"{path} exists and is not a {kind}. Choose another name.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return path


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that an interruption never leaves half a file."""
    partial = path.with_name(f".{path.name[:40]}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def _guarded(cell: object) -> object:
    return _UNSAFE.sub("'", cell) if isinstance(cell, str) else cell


def unguarded(cell: str) -> str:
    """Text without the apostrophes that `write_table` puts before formulas."""
    return _GUARD.sub("", cell)


def write_table(path: Path, table: pd.DataFrame) -> None:
    """Save as CSV. A named index becomes columns; text that looks like a formula gets a quote."""
    table = table.reset_index(drop=not any(table.index.names))
    for column in table.columns:
        if table[column].dtype.kind == "O":
            table[column] = table[column].map(_guarded)
    text = table.rename(columns=_guarded).to_csv(index=False, lineterminator="\n")
    # Excel needs a byte-order mark to read UTF-8. Plain ASCII is spared it, for other programs.
    write_whole(path, text.encode("ascii" if text.isascii() else "utf-8-sig"))
