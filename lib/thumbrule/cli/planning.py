"""`thumbrule solve` and `thumbrule aid`. Heavy imports wait, so that --help is instant."""

from __future__ import annotations

import argparse
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thumbrule.cli import risky
from thumbrule.errors import InputError, TooLargeError
from thumbrule.files import check_replaceable

if TYPE_CHECKING:
    from thumbrule.aids.aid import Aid
    from thumbrule.planning.strategies import PlanningStrategy

FIGURE_TYPES = ".png", ".pdf", ".svg"


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**31:
        raise argparse.ArgumentTypeError("give a whole number from 0 to 2147483647")
    return int(text)


def _add_problem_arguments(command: argparse.ArgumentParser, about: str) -> None:
    command.add_argument("file", metavar="FILE", help=about)
    methods = "exact, best, bmps, myopic, random, drqn or meta_rl"
    command.add_argument("--method", help=f"{methods} (default: exact if it fits, else best)")
    command.add_argument("--seed", type=_seed, default=0)


def add_solve_arguments(command: argparse.ArgumentParser) -> None:
    _add_problem_arguments(command, "a problem file, an example's name, or `risky`")
    command.add_argument("--save", type=Path, metavar="PATH", help="save the robust strategy")


def add_aid_arguments(command: argparse.ArgumentParser) -> None:
    _add_problem_arguments(command, "a problem file, an example's name, or a saved strategy")
    add = command.add_argument
    add("--list", action="store_true", help="show the ladder of aids, simplest first")
    add("--rung", metavar="N", help="that rung of the ladder, or `best`, and not the default")
    add("--faithful", action="store_true", help="imitate the strategy, however well it does")
    add("--load", type=Path, metavar="PATH", help="word and score this aid file, with no search")
    add("--save", type=Path, metavar="PATH", help="save the aid as a file that you can edit")
    add("--figure", type=Path, metavar="PATH", help="draw it, as .png, .pdf or .svg")
    add("--part", default="both", choices=("both", "board", "flowchart"), help="of the figure")


def _status(message: str) -> None:
    print(message, file=sys.stderr)


def _trusting(robust: PlanningStrategy, arguments: argparse.Namespace) -> PlanningStrategy:
    """By the same method, so that a gap between the two comes from the doubt."""
    from thumbrule import api

    if not robust.problem.groups:
        return robust
    try:
        return api.discover(robust.problem, robust.method, robust=False, seed=arguments.seed)
    except TooLargeError:
        if arguments.method:
            raise
        return api.discover(robust.problem, robust=False, seed=arguments.seed)


def solve(arguments: argparse.Namespace) -> tuple[dict[str, Any], str]:
    from thumbrule import api
    from thumbrule.planning.scoring import scores
    from thumbrule.planning.yardstick import Yardstick
    from thumbrule.storage import check_destination

    if arguments.save:
        check_destination(arguments.save)
    if risky.is_asked_for(arguments):
        return risky.solve(arguments)
    problem = api.load(arguments.file)
    _status(f"Solving '{problem.name}' ...")
    robust = api.discover(problem, arguments.method, seed=arguments.seed)
    strategies = {"robust": robust, "non_robust": _trusting(robust, arguments)}
    distinct = list(dict.fromkeys(strategies.values()))
    earned = dict(zip(distinct, scores(distinct, problem, seed=arguments.seed)))
    yardstick = Yardstick(problem, robust)
    optimal, bound, floor = yardstick.optimal, yardstick.bound, yardstick.floor
    result: dict[str, Any] = {"name": problem.name, "method": robust.method, "optimal": optimal}
    result |= {"bound": bound, "no_click": floor, "share": yardstick.share(earned[robust].mean)}
    ceiling = f"{bound:.4f}" if optimal is not None else f"at most {bound:.4f} (too large to solve)"
    lines = [problem.name, f"Optimal:    {ceiling}"]
    for key, strategy in strategies.items():
        (mean, se), first = earned[strategy], strategy.next_click({})
        result |= {key: mean, f"{key}_se": se, f"{key}_method": strategy.method}
        label = f"{key.replace('_', '-').capitalize()}:"
        number = f"{mean:.4f} ± {se:.4f} (simulated)" if se else f"{mean:.4f}"
        opening = "no click" if first is None else f"first click: {first}"
        lines.append(f"{label:11} {number}  [{strategy.method}; {opening}]")
    lines.append(f"No click:   {floor:.4f}")
    least = "at least " if optimal is None else ""
    lines.append(f"The robust strategy gets {least}{result['share']:.1%} of what looking can gain.")
    lines += problem.assumptions
    result["assumptions"] = problem.assumptions
    if arguments.save:
        robust.save(arguments.save)
    return result, "\n".join(lines)


def _is_saved_strategy(name: str) -> bool:
    """A safetensors file starts with the length of its header, which no text does."""
    path = Path(name).expanduser()
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(9)[4:] == b"\0\0\0\0{" or path.suffix.lower() == ".safetensors"


def _strategy(arguments: argparse.Namespace) -> PlanningStrategy:
    from thumbrule import api
    from thumbrule.planning.strategies import PlanningStrategy

    if not _is_saved_strategy(arguments.file):
        problem = api.load(arguments.file)
        _status(f"Solving '{problem.name}' ...")
        return api.discover(problem, arguments.method, seed=arguments.seed)
    if arguments.method:
        raise InputError("A saved strategy has its method. Leave out --method.")
    strategy = api.load_strategy(arguments.file)
    if not isinstance(strategy, PlanningStrategy):
        raise InputError(f"{arguments.file} is for risky choice. Aids are for planning problems.")
    return strategy


def _figure_destination(path: Path) -> Path:
    """A PDF or a picture may be the user's own, so only one that Matplotlib drew is replaced."""
    if path.suffix.lower() not in FIGURE_TYPES:
        raise InputError(f"--figure must end in {', '.join(FIGURE_TYPES)}.")
    return check_replaceable(path, "drawn figure", lambda old: b"Matplotlib v" in old.read_bytes())


def _check_aid_arguments(arguments: argparse.Namespace) -> None:
    from thumbrule.aids.aid_file import check_aid_destination

    searching = [
        f"--{name}" for name in ("list", "rung", "faithful", "method") if vars(arguments)[name]
    ]
    if arguments.load and searching:
        raise InputError(f"--load takes the aid as it is, so {searching[0]} does not apply.")
    if arguments.rung and not (arguments.rung.isdecimal() or arguments.rung.lower() == "best"):
        raise InputError("--rung is a number from --list, or `best`.")
    if arguments.save:
        check_aid_destination(arguments.save)
    if arguments.figure:
        arguments.figure = _figure_destination(arguments.figure)
        import_module("thumbrule.style")  # so that a missing extra is named before the search


def _rung(found: Aid, wanted: str) -> Aid:
    rungs = found.alternatives
    if wanted.lower() == "best":
        return rungs[-1]
    if not 1 <= int(wanted) <= len(rungs):
        raise InputError(f"This ladder has the rungs 1 to {len(rungs)}. --list shows them.")
    return rungs[int(wanted) - 1]


def _ladder_text(chosen: Aid) -> str:
    from thumbrule.aids.wording.english import aligned

    least = " (at least)" if chosen.optimal is None else ""
    rows = [["Rung", "Words", "Operations", f"Share{least}", "With slips", ""]]
    for number, rung in enumerate(chosen.alternatives, start=1):
        figures = number, rung.words, round(rung.operations), f"{rung.share:.1%}"
        mark = "<- shown below" if rung is chosen else ""
        rows.append([*map(str, figures), f"{rung.slipping_share:.1%}", mark])
    return aligned(rows)


def aid(arguments: argparse.Namespace) -> tuple[dict[str, Any], str]:
    from thumbrule import api

    _check_aid_arguments(arguments)
    if arguments.load:
        saved = _is_saved_strategy(arguments.file)
        problem = _strategy(arguments).believed if saved else api.load(arguments.file)
        found = api.load_aid(arguments.load, problem)
    else:
        strategy = _strategy(arguments)
        _status(f"Searching for instructions (strategy: {strategy.method}) ...")
        found = api.explain(strategy, seed=arguments.seed, faithful=arguments.faithful)
    if arguments.rung:
        found = _rung(found, arguments.rung)
    if arguments.save:
        found.save(arguments.save)
    if arguments.figure:
        found.figure(arguments.part).savefig(arguments.figure, dpi=200)
    result = found.summary() | {"rung": 1 + found.alternatives.index(found)}
    if not arguments.list:
        return result, str(found)
    result["alternatives"] = [rung.summary() for rung in found.alternatives]
    return result, f"{_ladder_text(found)}\n\n{found}"
