"""`python -m bench pipeline`: every stage, by DVC and papermill, in a fresh working copy.

The copy has compiled nothing, so each profile pays for all of Numba's compilation.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.harness import Case
from thumbrule.workflow.working_copy import write_working_copy


def _repro(folder: Path, profile: str) -> None:
    """Also tells stderr how long each stage took."""
    command = [sys.executable, "-m", "thumbrule.workflow", "repro", profile]
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    starts = []
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        for line in process.stdout:
            if stage := re.match(r"Running stage '(?:.*:)?(\w+)'", line):
                starts.append((stage[1], time.perf_counter()))
    if process.returncode:
        raise RuntimeError(f"The {profile} profile failed.")
    ends = [*(start for _, start in starts[1:]), time.perf_counter()]
    if len(starts) > 1:
        print(
            ", ".join(f"{name} {end - start:.0f} s" for (name, start), end in zip(starts, ends)),
            file=sys.stderr,
        )


def cases() -> Iterator[Case]:
    for profile, minutes in (("smoke", 4), ("default", 15)):
        with tempfile.TemporaryDirectory() as folder:
            write_working_copy(Path(folder))
            run = partial(_repro, Path(folder), profile)
            name = f"dvc repro, {profile}: from nothing (cold), and with nothing to do (warm)"
            yield Case(name, run, limit_s=5, cold_limit_s=60 * minutes)
