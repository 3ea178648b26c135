"""`python -m bench pipeline`: every stage, by DVC and papermill, in a fresh working copy.

The copy has compiled nothing, so each profile pays for all of Numba's compilation.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.harness import Case
from thumbrule.workflow.working_copy import write_working_copy


def _repro(folder: Path, profile: str) -> None:
    """Also tells stderr how long each stage took, beside whichever shared the cores with it."""
    command = [sys.executable, "-m", "thumbrule.workflow", "repro", profile]
    said = subprocess.run(command, cwd=folder, text=True, capture_output=True, check=True).stdout
    if len(stages := re.findall(r"^Finished (.*)", said, re.MULTILINE)) > 1:
        print(", ".join(stages), file=sys.stderr)


def cases() -> Iterator[Case]:
    for profile, minutes in (("smoke", 4), ("default", 15)):
        with tempfile.TemporaryDirectory() as folder:
            write_working_copy(Path(folder))
            run = partial(_repro, Path(folder), profile)
            name = f"make, {profile}: from nothing (cold), and with nothing to do (warm)"
            yield Case(name, run, limit_s=5, cold_limit_s=60 * minutes)
