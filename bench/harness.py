"""Timing one unit of work, cold and warm, against the authors' code."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import psutil

AUTHORS_YARDSTICK_S = 0.33


@dataclass(frozen=True)
class Case:
    """`run` does `units` units of work, each of which costs the authors' code `authors_s`."""

    name: str
    run: Callable[[], object]
    units: float = 1
    authors_s: float | None = None
    goal: float | None = None
    limit_s: float | None = None
    cold_limit_s: float | None = None


def seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def yardstick() -> float:
    """How much slower this machine is than the one that timed the authors' code."""
    best = min(seconds(lambda: sum(i * i for i in range(10_000_000))) for _ in range(3))
    return best / AUTHORS_YARDSTICK_S


def _resident_bytes() -> int:
    me, total = psutil.Process(), 0
    for process in (me, *me.children(recursive=True)):
        try:
            total += process.memory_info().rss
        except psutil.Error:  # it has just ended
            continue
    return total


def seconds_and_peak(run: Callable[[], object]) -> tuple[float, float]:
    """Wall seconds, and the peak resident megabytes of this process with its children."""
    peak, done = [_resident_bytes()], threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            peak.append(_resident_bytes())

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        elapsed = seconds(run)
    finally:
        done.set()
        watcher.join()
    return elapsed, max(*peak, _resident_bytes()) / 1e6


def measure(case: Case, slowness: float) -> dict[str, object]:
    cold, peak = seconds_and_peak(case.run)
    warm = min(seconds(case.run) for _ in range(3 if cold < 2 else 1))
    ratio = case.authors_s and case.authors_s * slowness * case.units / warm
    targets = [f"{case.goal:,.0f}x"] if case.goal else []
    targets += [f"{case.limit_s:g} s"] if case.limit_s else []
    targets += [f"{case.cold_limit_s:g} s cold"] if case.cold_limit_s else []
    in_time = warm <= (case.limit_s or warm) and cold <= (case.cold_limit_s or cold)
    met = in_time and (not case.goal or (ratio or 0) >= case.goal)
    return {
        "Work": case.name,
        "Cold (s)": f"{cold:.3g}",
        "Warm (s)": f"{warm:.3g}",
        "Peak (MB)": f"{peak:.0f}",
        "Against the authors": f"{ratio:,.0f}x" if ratio else "",
        "Goal": ", ".join(targets),
        "Met": ("yes" if met else "NO") if targets else "",
    }
