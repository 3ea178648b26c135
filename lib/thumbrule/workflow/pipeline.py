"""dvc.yaml, generated from what each notebook reads and writes."""

import io
import os
import re
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from thumbrule.errors import InputError
from thumbrule.files import write_whole
from thumbrule.folders import linked_folders
from thumbrule.workflow.layout import DOWNLOAD_STAGE, FROZEN, SOURCES_STAGE, home_of, results_folder
from thumbrule.workflow.project import Project
from thumbrule.workflow.settings import full_key

HEADER = "# Generated from the notebooks by `make stages`: edit those, not this file.\n"
COMMAND = "python -m thumbrule.workflow"
CONFLICT = re.compile(
    r"^<{7}.*?\n(?P<ours>.*?)(?:^\|{7}.*?)?^={7}\n(?P<theirs>.*?)^>{7}.*?\n", re.M | re.S
)


def pipeline_path(profile: str) -> Path:
    """Only the default profile is in the root's dvc.yaml, so bare `dvc repro` runs no other."""
    return Path("dvc.yaml") if profile == "default" else results_folder(profile) / "dvc.yaml"


def source_path(name: str, profile: str) -> Path:
    return results_folder(profile) / SOURCES_STAGE / f"{name}.json"


def executed_path(project: Project, name: str) -> Path:
    return home_of(name, project.profile) / "notebooks" / project.stages[name].name


def metrics_path(project: Project, name: str) -> Path | None:
    """DVC compares metrics through git, so they lie in a tracked folder."""
    scored = project.profile == "default" and project.notebook(name).uses("scores")
    return Path("metrics", f"{name}.json") if scored and not project.is_own(name) else None


def _kept(*paths: Path) -> list[dict[str, Any]]:
    """Without `persist`, DVC deletes a result before the stage has had a chance to refuse."""
    return [{path.as_posix(): {"cache": False, "persist": True}} for path in paths]


def _dependencies(project: Project, name: str) -> list[str]:
    profile, inputs = project.profile, project.inputs(name)
    paths = [source_path(name, profile), *project.spelt_paths(name)]
    paths += [home_of(other, profile) / other / file for other, file in inputs]
    # DVC follows a link only if the link itself is named.
    links = (link for path in project.files(name) for link in linked_folders(path))
    paths += [Path(os.path.relpath(link, project.root)) for link in links]
    keys = [full_key(project.params, profile, name, key) for key in project.path_keys(name)]
    return [path.as_posix() for path in paths] + [f"${{{key}}}" for key in keys]


def _tracked_parameters(project: Project, name: str) -> list[str]:
    keys = ["seed"] if "seed" in project.values(name) else []
    block = project.block(name)
    if block and project.profile == "default":
        return [*keys, f"default.{name}"]
    return keys + [full_key(project.params, project.profile, name, key) for key in block]


def _outputs(project: Project, name: str) -> list[Path]:
    notebook, results = project.notebook(name), home_of(name, project.profile)
    paths = [results / name, executed_path(project, name)]
    paths += [results / filename for filename in notebook.shared_outputs()]
    if notebook.uses("publish") and project.profile == "default":
        paths.append(Path("figures"))
    return paths


def _entry(profile: str, command: str, **fields: Any) -> dict[str, Any]:
    wdir = None if profile == "default" else "../.."
    entry = {"cmd": f"{COMMAND} {command}", "wdir": wdir, **fields}
    return {key: value for key, value in entry.items() if value}


def stage_entry(project: Project, name: str) -> dict[str, Any]:
    project.check(name)
    metrics = metrics_path(project, name)
    return _entry(
        project.profile,
        f"run {name} {project.profile}",
        deps=_dependencies(project, name),
        params=_tracked_parameters(project, name),
        outs=_kept(*_outputs(project, name)),
        metrics=metrics and _kept(metrics),
        always_changed=name == DOWNLOAD_STAGE,
    )


def sources_entry(project: Project) -> dict[str, Any]:
    """DVC hashes whole files, outputs and all. So stages depend on an extract of their code."""
    has_library = project.library == project.root / "lib" / "thumbrule"
    code = [*project.stages.values(), *([project.library] if has_library else [])]
    return _entry(
        project.profile,
        # Naming the stages makes DVC rerun this when one of them goes.
        " ".join([SOURCES_STAGE, project.profile, *project.stages]),
        deps=[path.relative_to(project.root).as_posix() for path in code],
        outs=_kept(results_folder(project.profile) / SOURCES_STAGE),
        always_changed=not has_library,  # DVC can't see the installed library being upgraded
    )


def write_source(project: Project, name: str) -> None:
    path = project.root / source_path(name, project.profile)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, project.source(name))


def _stages_in(text: str) -> dict[str, dict[str, Any]]:
    return dict((YAML(typ="safe").load(text) or {}).get("stages", {}))


def _saved_text(root: Path, profile: str) -> str:
    path = root / pipeline_path(profile)
    return path.read_text(encoding="utf-8") if path.exists() else ""


def frozen_stages(root: Path, profile: str) -> set[str]:
    """Regenerating dvc.yaml cures a merge conflict, and keeps what either side froze."""
    text = _saved_text(root, profile)
    sides = {CONFLICT.sub(side, text) for side in (r"\g<ours>", r"\g<theirs>")}
    stages = (stage for side in sides for stage in _stages_in(side).items())
    return {name for name, entry in stages if entry.get("frozen")}


def check_in_step(project: Project, name: str) -> None:
    """Refuse to let DVC record a result under dependencies that are no longer the stage's."""
    listed = _stages_in(_saved_text(project.root, project.profile)).get(name, {})
    listed.pop("frozen", None)
    if listed != stage_entry(project, name):
        raise InputError(
            f"The stage '{name}' no longer uses what dvc.yaml says it does. Run `make stages`, "
            f"or `{COMMAND} stages {project.profile}`."
        )


def pipeline_text(project: Project, frozen: set[str]) -> str:
    stages = {SOURCES_STAGE: sources_entry(project)}
    stages |= {name: stage_entry(project, name) for name in project.stages}
    for name in project.stages:
        if name in frozen or home_of(name, project.profile) == FROZEN:
            stages[name]["frozen"] = True
    variables = {} if project.profile == "default" else {"vars": ["../../params.yaml"]}
    yaml, text = YAML(), io.StringIO()
    yaml.indent(sequence=4, offset=2)
    yaml.width = 200
    yaml.dump(variables | {"stages": stages}, text)
    return HEADER + text.getvalue()


def write_pipeline(project: Project) -> Path:
    """Regenerate a profile's dvc.yaml. What `dvc freeze` froze stays frozen."""
    path = project.root / pipeline_path(project.profile)
    text = pipeline_text(project, frozen_stages(project.root, project.profile))
    if text != _saved_text(project.root, project.profile):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, text)
    return path
