"""The nouns and verbs in which a problem's aid and tutor speak."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    verb: str = "check"
    item: str = "option"
    items: str = "options"
    value: str = "value"
    values: str = "values"
    route: str = "route"
    routes: str = "routes"
    unit: str = "{}"  # how a number is written, such as "${}" or "{}%"
    story: str = ""  # what a study's participants read first
    # Names for sets of nodes, as (singular, plural, node names).
    sets: tuple[tuple[str, str, tuple[str, ...]], ...] = ()


def plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "x", "z", "ch", "sh")) else f"{noun}s"
