"""The ranges of the papers' parameters, checked before any long computation starts."""

from thumbrule.errors import InputError


def check_counts(least: int, **counts: int) -> None:
    """Refuse, by name, a parameter that is not a whole number of at least `least`."""
    for name, count in counts.items():
        if not isinstance(count, int) or count < least:
            raise InputError(f"{name} must be a whole number of at least {least}, not {count!r}.")
