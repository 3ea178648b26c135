"""`python -m thumbrule.workflow`: the commands behind dvc.yaml and the Makefile."""

import argparse
import logging
import os
import sys
from pathlib import Path
from typing import NoReturn

from thumbrule.errors import InputError
from thumbrule.extras import MissingExtraError
from thumbrule.workflow import pipeline
from thumbrule.workflow.layout import find_root, home_of, results_folder, upstream_folder
from thumbrule.workflow.project import Project
from thumbrule.workflow.upstream import Upstream

LANES = 2  # each stage may start a worker for every core, so more would mostly cost memory


def run(project: Project, name: str, in_pipeline: bool) -> int:
    # If JupyterLab has installed it, jsonschema spends a second on this grammar for nothing.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    from thumbrule.workflow.runner import StageError, run_notebook, write_metrics

    try:
        if in_pipeline:
            pipeline.check_in_step(project, name)
            pipeline.write_source(project, name)  # `dvc repro --single-item` skips that stage
            results = project.root / home_of(name, project.profile)
            run_notebook(project, name, results, project.folder, in_pipeline=True)
            if metrics := pipeline.metrics_path(project, name):
                write_metrics(results / name / "scores.csv", metrics)
        else:
            results = project.root / upstream_folder(project.profile)
            run_notebook(project, name, results, Upstream(project).folder, in_pipeline=False)
            print(f"This ran outside DVC, so its results are in {results / name}")
    except StageError as error:
        print(f"The stage '{name}' failed. {error}", file=sys.stderr)
        return 1
    return 0


def repro(project: Project) -> int:
    from dvc.exceptions import DvcException

    from thumbrule.workflow.lanes import reproduce

    # DVC reads every dvc.yaml, so the root's must be current, and another's must not linger.
    is_default = project.profile == "default"
    if not is_default:
        pipeline.write_pipeline(Project(project.root, "default"))
    path = pipeline.write_pipeline(project)
    # Stage commands take `python` from PATH, and the environment may not be activated.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    logging.getLogger("dvc").setLevel(logging.ERROR)
    try:
        reproduce(project, 1 if os.environ.get("THUMBRULE_WORKERS") == "1" else LANES)
    except DvcException as error:
        causes = filter(None, [error, error.__cause__])
        print(f"error: {': '.join(map(str, causes))}", file=sys.stderr)
        return 1
    finally:
        if not is_default:
            path.unlink()
    print(f"\nThe report is at {project.root / results_folder(project.profile) / 'report.html'}")
    return 0


def lab(options: list[str]) -> NoReturn:
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    command = [sys.executable, "-m", "jupyterlab", "--ContentsManager.preferred_dir=notebooks"]
    command.append("--ContentsManager.pre_save_hook=thumbrule.workflow.saving.pre_save")
    os.execv(sys.executable, [*command, *options])


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m thumbrule.workflow")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help="run one stage's notebook").add_argument("stage")
    commands.add_parser("refresh", help="rerun a frozen stage, then repro").add_argument("stage")
    commands.add_parser("repro", help="bring a profile's results up to date")
    commands.add_parser("stages", help="regenerate a profile's dvc.yaml")
    commands.add_parser("sources", help="extract each stage's code, for DVC to compare")
    for command in commands.choices.values():
        command.add_argument("profile", nargs="?", default="default")
    commands.choices["sources"].add_argument("stages", nargs="*")
    options = commands.add_parser("lab", help="open JupyterLab on the whole project")
    options.add_argument("options", nargs="*", help="JupyterLab's own, after --")
    arguments = parser.parse_args()
    try:
        os.chdir(find_root())
        if arguments.command == "lab":
            lab(arguments.options)
        project = Project(Path.cwd(), arguments.profile)
        match arguments.command:
            case "run":
                return run(project, arguments.stage, bool(os.environ.pop("DVC_STAGE", None)))
            case "refresh":
                pipeline.write_pipeline(project)
                return run(project, arguments.stage, in_pipeline=True) or repro(project)
            case "repro":
                return repro(project)
            case "stages":
                pipeline.write_pipeline(project)
            case "sources":
                for name in arguments.stages:
                    pipeline.write_source(project, name)
    except (InputError, MissingExtraError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
