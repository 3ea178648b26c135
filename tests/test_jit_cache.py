"""Where kernels are cached when folders can't be written to. A file in the way stands for that."""

import gc
import runpy

import pytest

from thumbrule import jit

MODULE = "from thumbrule.jit import kernel\n\n@kernel\ndef next_one(x):\n    return x + 1\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    (tmp_path / "module.py").write_text(MODULE)
    (tmp_path / "__pycache__").touch()
    monkeypatch.setattr(jit.numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(jit, "USER_CACHE", tmp_path / "home" / "cache")

    def load_with(digest):
        monkeypatch.setattr(jit, "digest", lambda module: digest)
        return runpy.run_path(str(tmp_path / "module.py"))["next_one"]

    return load_with


def test_a_read_only_installation_caches_under_the_codes_digest(load):
    for digest in "before", "after":
        assert load(digest).stats.cache_path.startswith(str(jit.USER_CACHE / f"numba-{digest}"))


def test_with_a_read_only_home_too_kernels_run_uncached(load, tmp_path):
    (tmp_path / "home").touch()
    next_one = load("any")
    assert (next_one(1), next_one.stats.cache_path) == (2, None)


def test_a_callers_fastmath_does_not_leak_into_an_inner_function():
    @jit.inner
    def lost(x, huge):
        return (x + huge) - huge

    for fastmath in True, False:
        result = jit.numba.njit(lambda x, huge: lost(x, huge), fastmath=fastmath)(1.0, 1e30)
    assert result == 0


def test_an_inner_function_serves_python_and_any_types_and_leaves_the_collector_on():
    @jit.inner
    def twice(x):
        return x + x

    both = jit.numba.njit(lambda n, x: (twice(n), twice(x), twice(4)))
    assert (both(1, 0.25), twice("a"), gc.isenabled()) == ((2, 0.5, 8), "aa", True)
