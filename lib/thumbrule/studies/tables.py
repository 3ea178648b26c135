"""Reading a CSV file, a workbook or a folder of them, as people and spreadsheets save it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

import pandas as pd

from thumbrule.errors import InputError, TooLargeError
from thumbrule.files import unguarded
from thumbrule.folders import table_files
from thumbrule.studies import cells

FORMAT = 1
MAX_BYTES = 500_000_000
SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 50

_DECIMAL = re.compile(r"[^\d,.]{0,2}(?=.*\d)\d*(?P<mark>[,.])\d*(e[+-]?\d+)?", re.IGNORECASE)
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
    heading: str = ""  # the user's own name for it, which then is the only one


Schema = Mapping[str, Column]


class _Header(NamedTuple):
    position: int  # among the lines
    separator: str
    names: list[str | None]  # each cell's column in the schema


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise TooLargeError(f"{path.name} is larger than {MAX_BYTES // 10**6} MB.")


def read_text(path: Path) -> str:
    try:
        _check_size(path, path.stat().st_size)
        csv.field_size_limit(MAX_BYTES)
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _texts(path: Path, name: str) -> dict[str, str]:
    """The file's text, or each filled sheet of a workbook as CSV, under its name in messages."""
    if path.suffix.lower() != ".xlsx":
        return {name: read_text(path)}
    try:
        with ZipFile(path) as archive:
            _check_size(path, sum(part.file_size for part in archive.infolist()))
        sheets = pd.read_excel(
            path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="openpyxl"
        )
    except TooLargeError:
        raise
    except (BadZipFile, KeyError, OSError, SyntaxError, ValueError, ZlibError):
        raise InputError(f"Cannot open {name} as a workbook. Save it again, or as CSV.") from None
    texts = {
        # A line for each row, so that a message's line is the row that the user sees.
        f"{name}, sheet '{title}'": sheet.map(_on_one_line).to_csv(index=False, header=False)
        for title, sheet in sheets.items()
        if not sheet.empty
    }
    return texts or {name: ""}


def _on_one_line(cell: object) -> str:
    return " ".join(str(cell).splitlines())


def read_table(path: Path, schema: Schema) -> pd.DataFrame:
    """The schema's columns of a file or folder, parsed. The index says where each row stood."""
    path = path.expanduser()
    rows: dict[str, Row] = {}
    for file in table_files(path):
        named = str(file.relative_to(path)) if path.is_dir() else file.name
        for name, text in _texts(file, named).items():
            rows |= {f"{name}, line {n}": row for n, row in _read_rows(text, schema, name).items()}
    if not rows:
        raise InputError(f"{path} has no rows of data.")
    return pd.DataFrame(list(rows.values()), index=list(rows)).filter(list(schema))


def _read_rows(text: str, schema: Schema, file: str) -> dict[int, Row]:
    schema = {**schema, "format": Column(_known_format)}
    lines = io.StringIO(normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")).readlines()
    header = _find_header(lines, schema, file)
    rows = dict(_written_rows(lines, header, schema, file))
    numeric = {name for name, column in schema.items() if column.parse in _NUMERIC}
    numbers = [row[name] for row in rows.values() for name in numeric & row.keys()]
    mark = _decimal_mark(numbers, header.separator)
    for line, row in rows.items():
        for name, cell in row.items():
            try:
                row[name] = _parse(unguarded(cell), schema[name], mark)
            except ValueError as cure:
                # The cell itself is not quoted: a stray one could be a worker id.
                column = schema[name].heading or name
                raise InputError(f"{file}, line {line}, column '{column}': {cure}.") from None
    return rows


def _known_format(cell: str) -> None:
    if cells.number(cell.replace(",", ".")) > FORMAT:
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
    if cell.lower() in cells.MISSING:
        return column.empty
    if column.parse in _NUMERIC and decimal_mark != ".":
        if decimal_mark is None and _THOUSANDS.fullmatch(cell):
            raise ValueError("this could mean thousands or decimals; write 1250, or 1.2500")
        if "." in cell:
            raise ValueError("other numbers have a decimal comma; use one decimal mark throughout")
        cell = cell.replace(",", ".")
    return column.parse(cell)


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _looks_like_data(line: str, header: _Header, schema: Schema) -> bool:
    """Whether the line, on its own, fills all the required columns or all but one."""
    required, filled = sum(column.required for column in schema.values()), 0
    for name, written in zip(header.names, _split(line, header.separator)):
        cell = written.strip(' "\n')
        if name and schema[name].required and cell:
            with suppress(ValueError):
                _parse(cell, schema[name], "," if "," in cell else ".")
                filled += 1
    return filled >= max(required - 1, min(required, 2))


def _records(
    lines: Sequence[str], header: _Header, schema: Schema, file: str
) -> Iterator[tuple[int, list[str]]]:
    """Each record from the header on, and the line where it starts. No quote may swallow a row."""
    padding = re.compile(rf'(?<=") +(?={re.escape(header.separator)}|$)')
    tidy = (padding.sub("", line) for line in lines[header.position :])
    reader = csv.reader(tidy, delimiter=header.separator, skipinitialspace=True, strict=True)
    line = header.position + 1
    try:
        for record in reader:
            end = header.position + reader.line_num
            if any(_looks_like_data(inside, header, schema) for inside in lines[line:end]):
                raise csv.Error
            yield line, record
            line = end + 1
    except csv.Error:
        raise InputError(
            f'{file}, line {line} has a quote (") that is not closed where its cell ends. '
            "Close or remove it, unless the row is cut off."
        ) from None


def _written_rows(
    lines: Sequence[str], header: _Header, schema: Schema, file: str
) -> Iterator[tuple[int, Row]]:
    """The line number and the cells of each row below the header, except the empty rows."""
    (_, first), *records = _records(lines, header, schema, file)
    # Qualtrics follows the header with the questions' texts, and then with their ids.
    if len(records) > 1 and any(cell.startswith('{"ImportId"') for cell in records[1][1]):
        records = records[2:]
    width = max(position for position, cell in enumerate(first, start=1) if cell.strip())
    for line, written in records:
        row = [cell.strip() for cell in written]
        if not any(row) or [written[0].lstrip("\ufeff"), *written[1:]] == first:
            continue  # Joining files by hand repeats the header.
        if len(row) < width or any(row[len(first) :]):
            raise InputError(
                f"{file}, line {line} has {len(row)} cells and the header has {width}. "
                f"Is the row cut off, a note, or missing quotes around a {header.separator!r}?"
            )
        yield line, {name: cell for name, cell in zip(header.names, row) if name}


def _column_names(written: Sequence[str], schema: Schema) -> list[str | None]:
    """Each cell's column in the schema. An alias counts only if the name itself is absent."""
    spelt = [cells.label(cell) for cell in written]
    plain = [name for name, column in schema.items() if not column.heading]
    known = {alias: name for name in plain if name not in spelt for alias in schema[name].aliases}
    known |= {name: name for name in plain}
    known |= {cells.label(column.heading): n for n, column in schema.items() if column.heading}
    return [known.get(cell) for cell in spelt]


def _find_header(lines: Sequence[str], schema: Schema, file: str) -> _Header:
    """The first line that names the required columns, and the separator with which it does."""
    required = [name for name, column in schema.items() if column.required or column.heading]
    fewest_missing = required
    for position, line in enumerate(lines[:MAX_TITLE_LINES]):
        for separator in SEPARATORS:
            names = _column_names(_split(line, separator), schema)
            if not (missing := [name for name in required if name not in names]):
                return _checked(_Header(position, separator, names), lines, schema, file)
            fewest_missing = min(fewest_missing, missing, key=len)
    headings = {name: schema[name].heading or name for name in required}
    raise InputError(
        f"{file} has no column '{headings[fewest_missing[0]]}'. "
        f"Its header must name: {', '.join(headings.values())}."
    )


def _checked(header: _Header, lines: Sequence[str], schema: Schema, file: str) -> _Header:
    if repeated := [name for name, count in Counter(header.names).items() if name and count > 1]:
        raise InputError(f"{file} has two columns for '{repeated[0]}'. Keep one.")
    for number, line in enumerate(lines[: header.position], start=1):
        if _looks_like_data(line, header, schema):
            raise InputError(
                f"{file}, line {number} holds data, but the header is on line "
                f"{header.position + 1}. Move the header to the top."
            )
    return header
