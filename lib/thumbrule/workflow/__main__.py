"""`python -m thumbrule.workflow`: the commands behind dvc.yaml and the Makefile."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from thumbrule.errors import InputError
from thumbrule.workflow.layout import find_root, results_folder
from thumbrule.workflow.pipeline import check_in_step, pipeline_path, write_pipeline
from thumbrule.workflow.settings import check_profile, read_params


def run(root: Path, stage: str, profile: str) -> int:
    # If JupyterLab has installed it, jsonschema spends a second on this grammar for nothing.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    from thumbrule.workflow.runner import StageError, run_notebook

    if os.environ.get("DVC_STAGE"):
        check_in_step(root, stage, profile)
    try:
        run_notebook(root, stage, profile)
    except StageError as error:
        print(f"The stage '{stage}' failed. {error}", file=sys.stderr)
        return 1
    return 0


def repro(root: Path, profile: str) -> int:
    # DVC reads every dvc.yaml, so the root's must be current, and another's must not linger.
    write_pipeline(root, "default")
    pipeline = write_pipeline(root, profile)
    # Stage commands take `python` from PATH, and the environment may not be activated.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [sys.executable, "-m", "dvc", "repro", str(pipeline_path(profile))]
    try:
        status = subprocess.run(command, env=os.environ | {"PATH": path}, check=False).returncode
    finally:
        if profile != "default":
            pipeline.unlink()
    if status == 0:
        print(f"\nThe report is at {root / results_folder(profile) / 'report.html'}")
    return status


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m thumbrule.workflow")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help="run one stage's notebook").add_argument("stage")
    commands.add_parser("repro", help="bring a profile's results up to date")
    commands.add_parser("stages", help="regenerate a profile's dvc.yaml")
    for command in commands.choices.values():
        command.add_argument("profile", nargs="?", default="default")
    arguments = parser.parse_args()
    try:
        root = find_root()
        os.chdir(root)
        check_profile(arguments.profile)
        read_params(root)
        if arguments.command == "run":
            return run(root, arguments.stage, arguments.profile)
        if arguments.command == "repro":
            return repro(root, arguments.profile)
        write_pipeline(root, arguments.profile)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
