"""Robust decision strategies, and instructions that people can follow."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from thumbrule.extras import MissingExtras

if TYPE_CHECKING:
    from .api import (
        bound,
        discover,
        draw_clicks,
        explain,
        load,
        load_aid,
        load_strategy,
        score,
        simulate,
    )

__all__ = [
    "bound",
    "discover",
    "draw_clicks",
    "explain",
    "load",
    "load_aid",
    "load_strategy",
    "score",
    "simulate",
]

sys.meta_path.append(MissingExtras())


def __getattr__(name: str) -> Any:
    # Lazy, so that `thumbrule --help` and light stages never import Numba.
    if name in __all__:
        return getattr(import_module(".api", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
