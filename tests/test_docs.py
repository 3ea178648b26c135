import re
import shutil
from pathlib import Path

import pytest

import thumbrule

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", PAGES[page].read_text(encoding="utf-8"), re.S | re.M
    )


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "problems", tmp_path / "problems")
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for code in blocks(page, "python"):
        exec(compile(code, page, "exec"), namespace)
    assert namespace.keys() - {"__builtins__"}


def test_the_documented_problem_file_loads(tmp_path):
    base, *additions = blocks("problem-file.md", "yaml")
    for addition in ["", *additions]:
        (tmp_path / "p.yaml").write_text(base + addition, encoding="utf-8")
        assert thumbrule.load(tmp_path / "p.yaml").nodes


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", PAGES[page].read_text(encoding="utf-8"))
    if not (ROOT / "figures").exists():  # a working copy that has never run
        targets = [target for target in targets if "figures/" not in target]
    assert [target for target in targets if not (PAGES[page].parent / target).exists()] == []
