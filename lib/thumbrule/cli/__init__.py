"""The command line. Heavy imports wait for a command, so that --help is instant."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from thumbrule.cli import tutor as tutor_command
from thumbrule.errors import InputError

Result = dict[str, Any]


def _status(message: str) -> None:
    print(message, file=sys.stderr)


def _with_se(mean: float, se: float) -> str:
    return f"{mean:.4f} ± {se:.4f} (simulated)" if se else f"{mean:.4f}"


def solve(arguments: argparse.Namespace) -> tuple[Result, str]:
    from thumbrule import api
    from thumbrule.planning.exact.solver import ExactStrategy, optimum

    problem = api.load(arguments.file)
    if arguments.save and arguments.save.suffix.lower() in (".yaml", ".yml"):
        raise InputError(f"--save would write over {arguments.save}. Name it *.safetensors.")
    _status(f"Solving '{problem.name}' ...")
    robust = api.discover(problem, arguments.method, seed=arguments.seed)
    trusting = robust
    if problem.groups:
        trusting = api.discover(problem, arguments.method, robust=False, seed=arguments.seed)
    optimal = robust.value if isinstance(robust, ExactStrategy) else None
    if optimal is None and arguments.method:
        optimal = optimum(problem)
    result: Result = {"name": problem.name, "method": robust.method, "optimal": optimal}
    lines = [
        problem.name,
        f"Optimal:    {'too large to solve' if optimal is None else f'{optimal:.4f}'}",
    ]
    scores = {s: api.score(s, problem, seed=arguments.seed) for s in {robust, trusting}}
    for key, label, strategy in (
        ("robust", "Robust:", robust),
        ("non_robust", "Non-robust:", trusting),
    ):
        (mean, se), first = scores[strategy], strategy.next_click({})
        result |= {key: mean, f"{key}_se": se, f"{key}_method": strategy.method}
        opening = "no click" if first is None else f"first click: {first}"
        lines.append(f"{label:11} {_with_se(mean, se)}  [{strategy.method}; {opening}]")
    if arguments.save:
        robust.save(arguments.save)
    return result, "\n".join(lines)


def aid(arguments: argparse.Namespace) -> tuple[Result, str]:
    from thumbrule import api

    problem = api.load(arguments.file)
    _status(f"Solving '{problem.name}' ...")
    strategy = api.discover(problem, arguments.method, seed=arguments.seed)
    _status(f"Searching for instructions (strategy: {strategy.method}) ...")
    found = api.explain(strategy, seed=arguments.seed)
    return found.summary(), str(found)


def init(arguments: argparse.Namespace) -> tuple[Result, str]:
    from thumbrule.workflow.working_copy import write_working_copy

    written, kept = write_working_copy(arguments.dir, arguments.own)
    text = f"Wrote {len(written)} files to {arguments.dir}. There, run `dvc repro`."
    if kept:
        text += f"\nLeft {len(kept)} existing files as they were: {', '.join(kept[:5])}"
        text += ", ..." * (len(kept) > 5)
    return {"folder": str(arguments.dir), "written": written, "kept": kept}, text


def tutor(arguments: argparse.Namespace) -> tuple[Result, str]:
    result = tutor_command.run(arguments)
    return result, f"Wrote {result['page']}. Open it in a browser."


def _add_problem_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE", help="a problem file, or an example's name")
    command.add_argument(
        "--method",
        help="exact, bmps, myopic, random, drqn or meta_rl (default: exact if it fits, else bmps)",
    )
    command.add_argument("--seed", type=_seed, default=0)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="thumbrule", description="Find a robust decision strategy, and put it into words."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for run, about in (
        (solve, "score the optimal, the robust and the non-robust strategy"),
        (aid, "write instructions that a person can follow"),
        (tutor, "write a page that runs a study with people"),
        (init, "write a working copy of the workflow; never overwrites a file"),
    ):
        command = commands.add_parser(run.__name__, help=about, description=about)
        command.set_defaults(run=run)
        command.add_argument("--json", action="store_true", help="print one JSON object")
    named = commands.choices
    _add_problem_arguments(named["solve"])
    named["solve"].add_argument(
        "--save", type=Path, metavar="PATH", help="save the robust strategy"
    )
    _add_problem_arguments(named["aid"])
    tutor_command.add_arguments(named["tutor"])
    named["init"].add_argument("dir", type=Path, metavar="DIR")
    named["init"].add_argument(
        "--own", action="store_true", help="only your own problem and study, without the papers"
    )
    return parser


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**31:
        raise argparse.ArgumentTypeError("give a whole number from 0 to 2147483647")
    return int(text)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack a name's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        result, text = arguments.run(arguments)
    except (InputError, OSError) as error:
        _status(f"error: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    print(json.dumps(result) if arguments.json else text)
    return 0
