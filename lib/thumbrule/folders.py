"""Which files a folder of tables holds."""

from collections.abc import Iterator
from pathlib import Path

from thumbrule.errors import InputError

SUFFIXES = (".csv", ".tsv", ".xlsx")
_NOT_DATA = ("readme.md", "thumbs.db", "desktop.ini", "icon\r")


def table_files(path: Path) -> list[Path]:
    """The file itself, or the tables in a folder and its subfolders, linked ones included."""
    if not path.is_dir():
        return [path]
    files = [entry for entry in _entries(path, set()) if not entry.is_dir()]
    for file in files:
        # Passing over either could lose a participant without a word.
        if not file.is_file():
            raise InputError(f"{file.name} is a link that leads to no file. Mend or remove it.")
        if file.suffix.lower() not in SUFFIXES:
            raise InputError(
                f"{file.name} is not a .csv or .xlsx file. Save it as one, or move it away."
            )
    return files


def linked_folders(path: Path) -> list[Path]:
    """The subfolders that are symbolic links."""
    entries = _entries(path, set()) if path.is_dir() else []
    return [entry for entry in entries if entry.is_symlink() and entry.is_dir()]


def _entries(folder: Path, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from None
    for entry in entries:
        if entry.name.startswith((".", "~$")) or entry.name.lower() in _NOT_DATA:
            continue
        yield entry
        if entry.is_dir() and entry.resolve() not in visited:
            yield from _entries(entry, visited)
