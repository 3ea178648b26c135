"""Print the speed table. Each area runs in a process of its own, so that cold means cold."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

from bench.harness import AUTHORS_YARDSTICK_S, measure, yardstick


def run_area(area: str) -> int:
    slowness = yardstick()
    print(f"\n### {area} (yardstick {slowness * AUTHORS_YARDSTICK_S:.2f} s)\n")
    missed = 0
    for index, case in enumerate(import_module(f"bench.{area}").cases()):
        row = measure(case, slowness)
        if index == 0:
            print(f"| {' | '.join(row)} |\n|{' --- |' * len(row)}")
        print(f"| {' | '.join(map(str, row.values()))} |", flush=True)
        missed += row["Met"] == "NO"
    return missed


def main(areas: list[str]) -> int:
    if len(areas) == 1:
        return run_area(areas[0])
    files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    areas = areas or [file.stem for file in files if "\ndef cases(" in file.read_text()]
    return max(subprocess.call([sys.executable, "-m", "bench", area]) for area in areas)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
