"""Reading a CSV file, or a folder of them, as people and spreadsheets save it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize

import pandas as pd

from thumbrule.errors import InputError, TooLargeError
from thumbrule.studies import cells

FORMAT = 1
MAX_BYTES = 500_000_000
SUFFIXES = (".csv", ".tsv")
SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 50

_DECIMAL = re.compile(r"[^\d,.]{0,2}\d*(?P<mark>[,.])\d*(e[+-]?\d+)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[^\d,.]{0,2}[1-9]\d{0,2}[,.]\d{3}")
_NUMERIC = (cells.number, cells.whole_number)

Row = dict[str, Any]


@dataclass(frozen=True)
class Column:
    """How to read one column. Columns that a table's schema does not list are never read."""

    parse: Callable[[str], Any]
    required: bool = False
    empty: Any = None  # what an empty cell stands for
    aliases: tuple[str, ...] = ()


Schema = Mapping[str, Column]


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TooLargeError(f"{path.name} is larger than {MAX_BYTES // 10**6} MB.")
        csv.field_size_limit(MAX_BYTES)
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def table_files(path: Path) -> list[Path]:
    """The file itself, or the tables in a folder and its subfolders."""
    if not path.is_dir():
        return [path]
    visible = (
        file
        for file in sorted(path.rglob("*"))
        if not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
    )
    files = [file for file in visible if file.is_file() and file.name != "README.md"]
    for file in files:
        if file.suffix.lower() not in SUFFIXES:
            # Passing over it could lose a participant without a word.
            raise InputError(f"{file.name} is not a .csv file. Save it as one, or move it away.")
    return files


def read_table(path: Path, schema: Schema) -> pd.DataFrame:
    """The schema's columns of a file or folder, parsed. The index says where each row stood."""
    rows = {
        f"{file.relative_to(path) if path.is_dir() else file.name}, line {line}": row
        for file in table_files(path)
        for line, row in _read_file(file, schema).items()
    }
    if not rows:
        raise InputError(f"{path} has no rows of data.")
    return pd.DataFrame(list(rows.values()), index=list(rows)).filter(list(schema))


def _read_file(path: Path, schema: Schema) -> dict[int, Row]:
    schema = {**schema, "format": Column(_known_format)}
    text = normalize("NFC", read_text(path)).replace("\N{NO-BREAK SPACE}", " ")
    lines = io.StringIO(text).readlines()
    start, separator = _find_header(lines, schema, path)
    rows = dict(_written_rows(lines, start, separator, schema, path))
    numeric = {name for name, column in schema.items() if column.parse in _NUMERIC}
    mark = _decimal_mark([row[n] for row in rows.values() for n in numeric & row.keys()], separator)
    for line, row in rows.items():
        for name, cell in row.items():
            try:
                row[name] = _parse(cell, schema[name], mark)
            except ValueError as cure:
                # The cell itself is not quoted: a stray one could be a worker id.
                raise InputError(f"{path.name}, line {line}, column '{name}': {cure}.") from None
    return rows


def _known_format(cell: str) -> None:
    if cells.number(cell) > FORMAT:
        raise ValueError("a later release of thumbrule wrote this table, so upgrade to read it")


def _decimal_mark(numbers: Sequence[str], separator: str) -> str | None:
    """`1,250` and `1.250` could be thousands. One `12,5` or `12.5` settles it for the file."""
    decimals = (_DECIMAL.fullmatch(cell) for cell in numbers if not _THOUSANDS.fullmatch(cell))
    marks = {decimal["mark"] for decimal in decimals if decimal}
    if "," in marks:
        return ","
    # Spreadsheets write semicolons where a point marks thousands.
    return "." if marks or separator != ";" else None


def _parse(cell: str, column: Column, decimal_mark: str | None) -> Any:
    if not cell or (cell.lower() in cells.MISSING and column.parse is not cells.label):
        return column.empty
    if column.parse in _NUMERIC and decimal_mark != ".":
        if decimal_mark is None and _THOUSANDS.fullmatch(cell):
            raise ValueError("this could mean thousands or decimals; write 1250, or 1.2500")
        if "." in cell:
            raise ValueError("other numbers have a decimal comma; use one decimal mark throughout")
        cell = cell.replace(",", ".")
    return column.parse(cell)


def _written_rows(
    lines: Sequence[str], start: int, separator: str, schema: Schema, path: Path
) -> Iterator[tuple[int, Row]]:
    """The line number and the cells of each row below the header, except the empty rows."""
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    first = next(reader)
    header = _column_names(first, schema)
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise InputError(f"{path.name} has two columns for '{repeated[0]}'. Keep one.")
    width = max(position for position, cell in enumerate(first, start=1) if cell.strip())
    for written in reader:
        row, line = [cell.strip() for cell in written], start + reader.line_num
        if not any(row) or [written[0].lstrip("\ufeff"), *written[1:]] == first:
            continue  # Joining files by hand repeats the header.
        if len(row) < width or any(row[len(header) :]):
            raise InputError(
                f"{path.name}, line {line} has {len(row)} cells and the header has {width}. "
                f"Is the row cut off, a note, or missing quotes around a {separator!r}?"
            )
        yield line, {name: cell for name, cell in zip(header, row) if name}


def _column_names(written: Sequence[str], schema: Schema) -> list[str | None]:
    """Each cell's column in the schema. An alias counts only if the name itself is absent."""
    spelt = [cells.label(cell) for cell in written]
    known = {alias: name for name in schema if name not in spelt for alias in schema[name].aliases}
    return [cell if cell in schema else known.get(cell) for cell in spelt]


def _find_header(lines: Sequence[str], schema: Schema, path: Path) -> tuple[int, str]:
    """The first line that names the required columns, and the separator with which it does."""
    required = [name for name, column in schema.items() if column.required]
    fewest_missing = required
    for position, line in enumerate(lines[:MAX_TITLE_LINES]):
        for separator in SEPARATORS:
            written = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            header = _column_names(written, schema)
            if not (missing := [name for name in required if name not in header]):
                return position, separator
            fewest_missing = min(fewest_missing, missing, key=len)
    raise InputError(
        f"{path.name} has no column '{fewest_missing[0]}'. "
        f"Its header must name: {', '.join(required)}."
    )
