"""Small pieces of plain text."""

from collections.abc import Iterable, Sequence


def listing(items: Iterable[str], conjunction: str = "and") -> str:
    *rest, last = items
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def a(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"


def capital(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}"


def sentence(text: str) -> str:
    return f"{capital(text)}."


def aligned(table: Sequence[Sequence[str]]) -> str:
    """In columns, for a fixed-width font."""
    widths = [max(map(len, column)) for column in zip(*table)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)
