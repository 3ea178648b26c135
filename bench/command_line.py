"""The command line, each call a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.harness import Case
from bench.problems import table_file, tree_file


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, capture_output=True)


def _first_aid(problem: str | Path) -> None:
    with tempfile.TemporaryDirectory() as cache:
        command = Path(sys.executable).with_name("thumbrule"), "aid", problem
        empty = os.environ | {"NUMBA_CACHE_DIR": cache}
        subprocess.run(command, check=True, capture_output=True, env=empty)


def cases() -> Iterator[Case]:
    cli = partial(partial, _run, Path(sys.executable).with_name("thumbrule"))
    small = "problems/field_season.yaml"
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "large.yaml")
        large.write_text(json.dumps(tree_file(5)))
        table = Path(folder, "table.yaml")
        table.write_text(json.dumps(table_file(20, 5)))
        yield Case("thumbrule --help", cli("--help"), limit_s=0.3)
        yield Case("thumbrule solve, 8 nodes", cli("solve", small), limit_s=2)
        yield Case("thumbrule solve, 105 nodes", cli("solve", large), limit_s=20)
        yield Case("thumbrule solve, 100 nodes in a table", cli("solve", table), limit_s=3)
        yield Case("thumbrule aid, 8 nodes", cli("aid", small))
        yield Case("thumbrule aid, 105 nodes", cli("aid", large))
        for name, problem in {"8 nodes": small, "100 nodes in a table": table}.items():
            yield Case(f"the first aid, {name}", partial(_first_aid, problem), limit_s=20)
        yield Case("thumbrule tutor, 8 nodes", cli("tutor", small, "-o", Path(folder, "page.html")))
        yield Case("thumbrule init", cli("init", Path(folder, "study")))
