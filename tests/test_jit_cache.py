"""Where kernels are cached when folders can't be written to. A file in the way stands for that."""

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
