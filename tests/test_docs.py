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
    table, graph, *additions = blocks("problem-file.md", "yaml")
    assert len(table.splitlines()) <= 15
    for text, nodes in [(table, 9), *((graph + addition, 4) for addition in ["", *additions])]:
        (tmp_path / "p.yaml").write_text(text, encoding="utf-8")
        assert len(thumbrule.load(tmp_path / "p.yaml").nodes) == nodes


def test_the_documented_aid_file_loads(tmp_path):
    (tmp_path / "aid.yaml").write_text(*blocks("aids.md", "yaml"), encoding="utf-8")
    aid = thumbrule.load_aid(tmp_path / "aid.yaml", thumbrule.load("supplier"))
    assert aid.allowed_clicks({"Acme price": 115}) == ["Bolt price"]
    assert aid.allowed_clicks({"Acme price": 95, "Acme defects": 5}) == [None]


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", PAGES[page].read_text(encoding="utf-8"))
    if not (ROOT / "figures").exists():  # a working copy that has never run
        targets = [target for target in targets if "figures/" not in target]
    assert [target for target in targets if not (PAGES[page].parent / target).exists()] == []
