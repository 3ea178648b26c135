"""Small pieces of English."""

from collections.abc import Iterable


def listing(items: Iterable[str], conjunction: str = "and") -> str:
    *rest, last = items
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def a(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"


def capital(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}"


def sentence(text: str) -> str:
    return f"{capital(text)}."
