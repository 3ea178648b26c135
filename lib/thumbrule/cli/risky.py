"""Risky choice on the command line. Heavy imports wait for a call, so that --help is instant."""

from __future__ import annotations

import argparse
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thumbrule.errors import InputError

if TYPE_CHECKING:
    from thumbrule.risky.task import Task

NAME = "risky"  # in place of a problem file
OPTIONS = ("counts", "click_cost", "alpha", "prior")


def add_arguments(parser: argparse.ArgumentParser) -> argparse._MutuallyExclusiveGroup:
    """Add the options. Another source of descriptions may join the group that is returned."""
    group = parser.add_argument_group(f"risky choice, with `{NAME}` as FILE")
    source = group.add_mutually_exclusive_group()
    source.add_argument(
        "--counts",
        type=lambda text: re.split(r"[,\s]+", text.strip("[], ")),
        metavar="N,...",
        help="how often a payoff falls in each of the ten bins from -100 to 100",
    )
    group.add_argument("--click-cost", type=float, metavar="COST", help="default: 1")
    group.add_argument("--alpha", type=float, help="of the events' probabilities; default: 0.15")
    group.add_argument(
        "--prior",
        choices=("open", "stocks"),
        help="`stocks` is the paper's, which takes any payoffs for stock returns; default: open",
    )
    return source


def is_asked_for(arguments: argparse.Namespace) -> bool:
    """Whether the command is about risky choice. If not, its options are refused."""
    given = [name for name in OPTIONS if getattr(arguments, name) is not None]
    if given and arguments.file != NAME:
        raise InputError(f"--{given[0].replace('_', '-')} needs `{NAME}` in place of FILE.")
    return bool(arguments.file == NAME)


def task_of(arguments: argparse.Namespace) -> Task:
    from thumbrule.risky.task import Task

    given = {"alpha": arguments.alpha, "cost": arguments.click_cost}
    return Task(**{name: value for name, value in given.items() if value is not None})


def solve(arguments: argparse.Namespace) -> tuple[dict[str, Any], str]:
    """Score both strategies by the robust one's beliefs, and as if the description were true."""
    from thumbrule.learners.risky import discover
    from thumbrule.risky.posterior import check_counts
    from thumbrule.risky.task import MIDPOINTS

    if not arguments.counts:
        raise InputError("Describe the payoffs, as in --counts 0,0,2,8,15,15,8,2,0,0.")
    counts, task, seed = check_counts(arguments.counts), task_of(arguments), arguments.seed
    method, prior = arguments.method or "best", arguments.prior or "open"
    name = f"Risky choice, {task.condition}"
    print(f"Solving '{name}' ...", file=sys.stderr)
    robust = discover(counts, task, method, prior=prior, seed=seed)
    trusting = discover(counts, task, method, robust=False, seed=seed)
    believed, described = (float(s.beliefs.laws()[0] @ MIDPOINTS) for s in (robust, trusting))
    result = {"name": name, "method": method, "prior": prior}
    figures = {"no_click": believed, "no_click_as_described": described}
    lines = [name, f"{'':11} {'As inferred':>16} {'As described':>16}"]
    lines.append(f"{'No click:':11} {believed:16.2f} {described:16.2f}")
    for key, label, strategy in (
        ("robust", "Robust:", robust),
        ("non_robust", "Non-robust:", trusting),
    ):
        inferred, stated = (
            strategy.score(truth.beliefs, seed=seed) for truth in (robust, trusting)
        )
        figures |= {key: inferred.mean, f"{key}_se": inferred.se}
        figures |= {f"{key}_as_described": stated.mean, f"{key}_as_described_se": stated.se}
        first = strategy.next_click({})
        opening = "no click" if first is None else f"first click: {first}"
        cells = " ".join(f"{mean:9.2f} ± {se:.2f}" for mean, se in (inferred, stated))
        lines.append(f"{label:11} {cells}  [{method}; {opening}]")
    if arguments.save:
        robust.save(arguments.save)
    return result | figures, "\n".join(lines)


def download_cache() -> Path:
    """The pipeline's own inside a project, and the user's cache elsewhere."""
    from platformdirs import user_cache_path

    from thumbrule.workflow.layout import CACHE, find_root

    try:
        return find_root() / CACHE / "downloads"
    except InputError:
        return user_cache_path("thumbrule") / "downloads"


def published_descriptions() -> dict[str, Any]:
    """The paper's descriptions, and what else is known with them, as `risky_page` takes them."""
    from thumbrule.papers.mehta import description_files
    from thumbrule.studies.download import fetch_all, progress_of, sources

    names = [description_files.BENCHMARKS_FILE, *description_files.BIAS_STUDY_FILES]
    fetched = fetch_all(download_cache(), [source for source in sources() if source.name in names])
    paths = [path for name in names if isinstance(path := fetched[name], Path)]
    if len(paths) < len(names):
        raise InputError(
            f"The paper's descriptions could not be fetched in full: {progress_of(fetched)}. "
            "Run this again to fetch the rest, give your own with --counts or --reports, or set "
            "THUMBRULE_DATA to a mirror."
        )
    counts, laws = description_files.read_descriptions(paths[0])
    biases = description_files.read_bias_study(paths[1:]).stored_biases
    return {"descriptions": counts, "true_laws": laws, "biases": biases, "prior": "stocks"}
