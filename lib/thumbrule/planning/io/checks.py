"""Refusals of a file's content that name the key and the cure."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from thumbrule.errors import InputError, TooLargeError, suggestion

S = TypeVar("S", bound=BaseModel)


def validated(section: type[S], content: Any, *where: str) -> S:
    try:
        return section.model_validate(content)
    except ValidationError as error:
        raise _explained(error.errors(include_input=False)[0], where) from None


def _explained(error: ErrorDetails, within: tuple[str, ...]) -> InputError:
    key = ".".join(str(p + 1 if isinstance(p, int) else p) for p in (*within, *error["loc"]))
    where, context = f"{key}: " if key else "", error.get("ctx", {})
    if error["type"] == "too_long":
        return TooLargeError(
            f"{where}There are more entries than the limit of {context['max_length']}."
        )
    messages = {
        "value_error": str(context.get("error")),
        "missing": "This key is missing. Add it.",
        "finite_number": "NaN and infinity are not allowed. Give a finite number.",
        "dict_type": "Write this as `name: value` pairs.",
        "list_type": "Write this as a list, like [a, b].",
        "string_type": "Give one name here. Quote it if it holds brackets or a colon.",
        "float_type": "Give one number here.",
    }
    if context.get("ge") == 0:
        return InputError(f"{where}This can't be negative. Give 0 or more.")
    if context.get("le") == 1:
        return InputError(f"{where}A chance is at most 1. Write it like 0.3 or 30%.")
    return InputError(where + messages.get(error["type"], f"{error['msg']}."))


def require(key: str, noun: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"{key}: There is no {noun} '{name}'. {suggestion(name, known)}")


def require_once(key: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{key}: '{name}' is listed twice. Remove one.")
