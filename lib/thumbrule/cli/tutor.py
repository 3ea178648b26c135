"""`thumbrule tutor`. Heavy imports wait for `run`, so that --help is instant."""

from __future__ import annotations

import argparse
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thumbrule.cli import risky
from thumbrule.errors import InputError
from thumbrule.tutor.design import CONDITIONS, PLANNING, RISKY_CHOICE, Design

if TYPE_CHECKING:
    from thumbrule.tutor.page import Page

_DESIGN = ("conditions", "training_rounds", "test_rounds", "closing")
_TUTORS = ("method", "non_robust_method")
_RISKY = (*risky.OPTIONS, "reports")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file",
        metavar="FILE",
        help="a problem file or an example's name; or `risky` for risky choice; "
        "or `descriptions` for the study that collects descriptions of payoffs",
    )
    add("-o", "--output", type=Path, default=Path("page.html"), help="default: page.html")
    add("--study", type=Path, metavar="FILE", help="a study file, to run the page online")
    add("--aid", type=Path, metavar="FILE", help="an aid file to show (default: the best found)")
    add("--conditions", type=_names, metavar="A,B", help=f"some of {', '.join(CONDITIONS)}")
    add("--training-rounds", type=int, metavar="N", help="default: 10; for risky choice, 5")
    add("--test-rounds", type=int, metavar="N", help="default: 15; for risky choice, 10")
    add("--closing", metavar="TEXT", help="where participants send their file")
    add("--method", help="how both tutors find their strategies (default: as for solve)")
    add("--non-robust-method", metavar="METHOD", help="another for that tutor, such as drqn")
    add("--seed", type=int, default=0)
    risky.add_arguments(parser).add_argument(
        "--reports",
        type=Path,
        metavar="PATH",
        help="a description study's files (default: the paper's 86 descriptions)",
    )


def _items(text: str) -> list[str]:
    return re.split(r"[,\s]+", text.strip("[], "))


def _names(text: str) -> list[str]:
    return _items(text.lower().replace("-", "_"))


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    """Write the page, and say what it holds."""
    from thumbrule.tutor.page import check_destination
    from thumbrule.tutor.study_file import read_study_file

    check_destination(arguments.output)
    if not 0 <= arguments.seed < 2**31:
        raise InputError("--seed must be a whole number from 0 to 2147483647.")
    make = {"risky": _risky, "descriptions": _descriptions}.get(arguments.file, _planning)
    study_file = read_study_file(arguments.study) if arguments.study else None
    if study_file:
        _adopt(arguments, study_file.design_keys)
    page = make(arguments)
    if study_file:
        page = page.online(study_file)
    path = page.save(arguments.output)
    return {"page": str(path), "name": page.study["name"], "conditions": page.conditions}


def _adopt(arguments: argparse.Namespace, settings: dict[str, Any]) -> None:
    for name in _given(arguments, tuple(settings)):
        raise InputError(f"--{name.replace('_', '-')} is set in {arguments.study} too. Keep one.")
    vars(arguments).update(settings)


def _given(arguments: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def _refuse(arguments: argparse.Namespace, names: tuple[str, ...], study: str) -> None:
    for name in _given(arguments, names):
        raise InputError(f"--{name.replace('_', '-')} does not apply to {study}.")


def _design(arguments: argparse.Namespace, default: Design) -> Design:
    return replace(default, **_given(arguments, _DESIGN))


def _descriptions(arguments: argparse.Namespace) -> Page:
    from thumbrule.tutor.descriptions import description_page

    others = ("conditions", "training_rounds", "test_rounds", "aid", *_TUTORS, *_RISKY)
    _refuse(arguments, others, "the description study")
    return description_page(**_given(arguments, ("closing",)))


def _planning(arguments: argparse.Namespace) -> Page:
    import thumbrule
    from thumbrule.tutor.planning import planning_page

    _refuse(arguments, _RISKY, "a planning problem")
    design, problem, seed = (
        _design(arguments, PLANNING),
        thumbrule.load(arguments.file),
        arguments.seed,
    )
    aid = thumbrule.load_aid(arguments.aid, problem) if arguments.aid else None
    print(f"Preparing the tutors for '{problem.name}' ...", file=sys.stderr)
    non_robust = None
    if "non_robust" in design.conditions:
        method = arguments.non_robust_method or arguments.method
        non_robust = thumbrule.discover(problem, method, robust=False, seed=seed)
    robust = thumbrule.discover(problem, arguments.method, seed=seed)
    return planning_page(robust, non_robust, design, seed, aid)


def _risky(arguments: argparse.Namespace) -> Page:
    from thumbrule.tutor.risky import risky_page

    _refuse(arguments, ("aid",), "risky choice")
    design = _design(arguments, RISKY_CHOICE)
    task = risky.task_of(arguments)
    options = _risky_source(arguments) | _given(arguments, (*_TUTORS, "prior"))
    print("Preparing the tutors for risky choice ...", file=sys.stderr)
    return risky_page(task=task, design=design, seed=arguments.seed, **options)


def _risky_source(arguments: argparse.Namespace) -> dict[str, Any]:
    """The descriptions, and what else is known with them, as arguments of `risky_page`."""
    if arguments.counts:
        return {"descriptions": arguments.counts}
    if arguments.reports:
        from thumbrule.tutor.reports import usable_reports

        reports = usable_reports(arguments.reports)
        print(*reports.remarks, sep="\n", file=sys.stderr)
        return {"descriptions": reports.counts, "true_laws": reports.true_laws}
    return risky.published_descriptions()
