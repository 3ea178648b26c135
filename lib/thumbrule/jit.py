"""Numba compilation with a cache that never outlives an edit."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, overload

import numba
from numba.extending import register_jitable

from thumbrule.sources import digest

F = TypeVar("F", bound=Callable[..., Any])


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """`numba.njit(cache=True)`, made safe for kernels that call kernels in other files.

    Numba checks only the caller's own file, so it would keep serving an edited callee's old
    code. Here the cache folder is named after all the code that the caller's module imports.
    """
    if function is None:
        return partial(kernel, **options)
    module = Path(inspect.getfile(function))
    config: Any = numba.config
    chosen = config.CACHE_DIR
    folder = Path(chosen or module.parent / "__pycache__") / f"numba-{digest(module)}"
    config.CACHE_DIR = str(folder)
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
    finally:
        config.CACHE_DIR = chosen


@overload
def step(function: F, /) -> F: ...
@overload
def step(**options: Any) -> Callable[[F], F]: ...
def step(function: Any = None, /, **options: Any) -> Any:
    """A kernel that allocates no array, and so can skip reference counting.

    Counting each array of a named tuple on every call would cost more than the arithmetic.
    """
    decorate = kernel(_nrt=False, **options)
    return decorate if function is None else decorate(function)


@overload
def inner(function: F, /) -> F: ...
@overload
def inner(**options: Any) -> Callable[[F], F]: ...
def inner(function: Any = None, /, **options: Any) -> Any:
    """A `step` that only kernels call. It compiles much sooner, and by default is inlined."""
    if function is None:
        return partial(inner, **options)
    options = {"forceinline": True} | options
    return register_jitable(_nrt=False, error_model="numpy", **options)(function)
