"""The command line. Heavy imports wait for a command, so that --help is instant."""

import argparse
import io
import json
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from thumbrule.cli import risky
from thumbrule.cli import tutor as tutor_command
from thumbrule.cli.pay import add_pay_arguments, pay
from thumbrule.cli.planning import add_aid_arguments, add_solve_arguments, aid, solve
from thumbrule.errors import InputError
from thumbrule.extras import MissingExtraError

Result = dict[str, Any]


def init(arguments: argparse.Namespace) -> tuple[Result, str]:
    from thumbrule.workflow.working_copy import write_working_copy

    written, kept = write_working_copy(arguments.dir, arguments.own)
    extra = "workflow" if arguments.own else "all"
    text = (
        f"Wrote {len(written)} files to {arguments.dir}. There, run `dvc repro`.\n"
        f'That needs an extra. In a clone of thumbrule: pip install ".[{extra}]"'
    )
    if kept:
        text += f"\nLeft {len(kept)} existing files as they were: {', '.join(kept[:5])}"
        text += ", ..." * (len(kept) > 5)
    return {"folder": str(arguments.dir), "written": written, "kept": kept}, text


def tutor(arguments: argparse.Namespace) -> tuple[Result, str]:
    result = tutor_command.run(arguments)
    rehearse = ", with ?rehearse after its address" if arguments.study else ""
    return result, f"Wrote {result['page']}. Open it in a browser{rehearse}."


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="thumbrule", description="Find a robust decision strategy, and put it into words."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for run, about in (
        (solve, "score the optimal, the robust and the non-robust strategy"),
        (aid, "write instructions that a person can follow"),
        (tutor, "write a page that runs a study with people"),
        (pay, "list who finished an online study, and their bonuses"),
        (init, "write a working copy of the workflow; never overwrites a file"),
    ):
        command = commands.add_parser(run.__name__, help=about, description=about)
        command.set_defaults(run=run)
        command.add_argument("--json", action="store_true", help="print one JSON object")
    named = commands.choices
    add_solve_arguments(named["solve"])
    risky.add_arguments(named["solve"])
    add_aid_arguments(named["aid"])
    tutor_command.add_arguments(named["tutor"])
    add_pay_arguments(named["pay"])
    named["init"].add_argument("dir", type=Path, metavar="DIR")
    named["init"].add_argument(
        "--own", action="store_true", help="only your own problem and study, without the papers"
    )
    return parser


def _run(arguments: argparse.Namespace) -> tuple[Result, str]:
    command: Callable[[argparse.Namespace], tuple[Result, str]] = arguments.run
    if command in (init, pay):  # these compile nothing, and needn't wait for Numba's import
        return command(arguments)
    from thumbrule.cli import compiling

    with compiling.announced("thumbrule.aids.cards.warm_up" if command is aid else None):
        return command(arguments)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack a name's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        result, text = _run(arguments)
    except (InputError, MissingExtraError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    try:
        print(json.dumps(result) if arguments.json else text, flush=True)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
    return 0
