"""Numba compilation with a cache that never outlives an edit."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, overload

import numba
import platformdirs

from thumbrule.compiler import QuickCompiler, register_fragment
from thumbrule.sources import digest

F = TypeVar("F", bound=Callable[..., Any])
USER_CACHE = platformdirs.user_cache_path("thumbrule")
OPTIONS = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True}


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """`numba.njit(cache=True)`, made safe for kernels that call kernels in other files.

    Numba checks only the caller's own file, so it would keep serving an edited callee's old
    code. Here the cache folder is named after all the code that the caller's module imports.
    It lies beside the module or else in the user's cache; with neither writable there is none.
    """
    if function is None:
        return partial(kernel, **options)
    module, config = Path(inspect.getfile(function)), vars(numba.config)
    jit = partial(numba.jit, nogil=True, pipeline_class=QuickCompiler, **OPTIONS, **options)
    before = {name: config[name] for name in ("CACHE_DIR", "CACHE_LOCATOR_CLASSES")}
    # Left to itself, Numba would fall back on a folder that is not named after the code.
    config["CACHE_LOCATOR_CLASSES"] = "UserProvidedCacheLocator"
    try:
        for root in (before["CACHE_DIR"] or module.parent / "__pycache__", USER_CACHE):
            config["CACHE_DIR"] = str(Path(root, f"numba-{digest(module)}"))
            with suppress(RuntimeError):  # the folder can't be written to
                return jit(cache=True)(function)
        return jit()(function)
    finally:
        config.update(before)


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
    """A `step` that only kernels call. It compiles much sooner, and is inlined."""
    if function is None:
        return partial(inner, **options)
    # Left unset, fastmath would come from whichever caller happens to be compiled first.
    defaults = {"_nrt": False, "forceinline": True, "fastmath": False}
    register_fragment(function, OPTIONS | defaults | options)
    return function
