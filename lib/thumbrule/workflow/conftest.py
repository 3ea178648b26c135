"""The examples in this package's docstrings run inside a project, as a notebook does."""

from pathlib import Path

import pytest

from thumbrule.workflow.working_copy import write_working_copy


@pytest.fixture(autouse=True)
def in_a_project(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    write_working_copy(tmp_path, own=True)
    monkeypatch.chdir(tmp_path)
