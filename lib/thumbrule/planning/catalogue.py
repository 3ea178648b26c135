"""Where problems come from: files, dictionaries and the shipped examples."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from thumbrule.errors import InputError, suggestion
from thumbrule.planning.benchmarks import BENCHMARKS
from thumbrule.planning.io.problem_file import parse_problem, read_problem
from thumbrule.planning.problem import Problem

EXAMPLES = Path(__file__).parent / "examples"
GENERATED = {"flight": "LMH", "web": "HHH"}  # a benchmark, and which of its descriptions


def example_names() -> list[str]:
    return sorted([*GENERATED, *(path.stem for path in EXAMPLES.glob("*.yaml"))])


def load_problem(source: str | Path | Mapping[str, Any]) -> Problem:
    """A path, the name of a shipped example, or a dictionary with a problem file's keys."""
    if isinstance(source, Mapping):
        return parse_problem(dict(source))
    path = Path(source).expanduser()
    if path.is_file():
        return read_problem(path)
    name = str(source)
    if name not in example_names():
        cure = suggestion(name, example_names())
        raise InputError(f"{name}: there is no such file, and no such example. {cure}")
    if name in GENERATED:
        return BENCHMARKS[name]().problem(GENERATED[name])
    return read_problem(EXAMPLES / f"{name}.yaml")
