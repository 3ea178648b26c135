"""The errors that are the user's to fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the fault and the cure, and needs no traceback.

    Examples
    --------
    >>> import thumbrule
    >>> try:
    ...     thumbrule.load("webb")
    ... except InputError as error:
    ...     print(error)
    webb: there is no such file, and no such example. Did you mean 'web'?
    """


class TooLargeError(InputError):
    """Valid input that is past a stated limit."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """The cure for a name that is not among the known ones."""
    known = list(known)
    by_lower_case = {option.lower(): option for option in known}
    if close := get_close_matches(name.lower(), by_lower_case, n=1):
        return f"Did you mean '{by_lower_case[close[0]]}'?"
    return f"Choose from: {', '.join(known[:12])}{', ...' if len(known) > 12 else '.'}"
