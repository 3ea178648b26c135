"""A study from Prolific's link to its completion link, against a stand-in for DataPipe."""

import io
import subprocess
from collections import Counter

import pandas as pd
import pytest

import thumbrule
from thumbrule.cli import main
from thumbrule.studies.own import analyse_study
from thumbrule.tutor.design import Design
from thumbrule.tutor.planning import planning_page
from thumbrule.tutor.study_file import read_study_file

MARKUP = "<img src=x onerror=alert(1)></script>"
STUDY = """
conditions: [no_help, practice, robust]
training_rounds: 1
test_rounds: 2
consent: |
  {markup}

  Questions? See https://example.org/ethics.
datapipe: {pipe.EXPERIMENT}
datapipe_url: {pipe.address}
completion:
  finished: {pipe.site}/complete?cc=DONE
  failed_quiz: {pipe.site}/complete?cc=FAILED
  no_consent: {pipe.site}/complete?cc=NO
bonus: {{per_point: 0.02, above: -20, at_most: 1.5}}
"""
REFUSALS = [
    *("MISSING_PARAMETER", "EXPERIMENT_NOT_FOUND", "DATA_COLLECTION_NOT_ACTIVE"),
    *("SESSION_LIMIT_REACHED", "INVALID_DATA", "INVALID_OWNER", "INVALID_OSF_TOKEN"),
    "OSF_UPLOAD_ERROR",
]
# Many people take part here, so each plays within the page, by its buttons.
PLAY_TO_THE_LAST_QUESTION = """looks => {
    const press = (selector) => document.querySelector(selector).click();
    for (let screen; (screen = currentScreen()).kind !== "yesOrNo"; press("#next")) {
        screen.questions?.forEach(({ answer }, n) => {
            document.getElementsByName(`q${n}`)[answer].click();
        });
        while (screen.kind === "demonstration" && document.querySelector("#next[aria-disabled]")) {
            tick(screen.number);
        }
        if (screen.kind !== "trial") continue;
        range(looks).forEach((cell) => press(`#cell-${cell}`));
        ["#choose", "#cell-2", "#confirm"].forEach(press);
    }
}"""


@pytest.fixture(scope="module")
def strategy():
    return thumbrule.discover(thumbrule.load("increasing"))


@pytest.fixture(autouse=True)
def hosted(datapipe, strategy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "study.yaml").write_text(STUDY.format(pipe=datapipe, markup=MARKUP))
    study = read_study_file("study.yaml")
    datapipe.page = planning_page(strategy, design=study.design(Design())).online(study).html
    datapipe.conditions = 3


def link(number):
    return f"?PROLIFIC_PID={number:024x}&STUDY_ID=study1?SESSION_ID=session{number}"


def play(person, looks=1):
    person.until(kind="rules").tab.evaluate(PLAY_TO_THE_LAST_QUESTION, looks)
    person.press("#yes")
    return person


def wait_for(person, condition, step_ms=0):
    """Let the page's clock run, in steps, until something holds."""
    for _ in range(1000):
        if condition():
            return
        person.tab.wait_for_timeout(10)
        person.tab.clock.run_for(step_ms)
    raise AssertionError(person.tab.inner_text("main"))


def goes_back_to(person):
    person.tab.wait_for_selector("#return")
    person.tab.clock.run_for(2500)
    person.tab.wait_for_url("**/complete?*")
    return person.tab.url.split("cc=")[1]


def download_all(datapipe, folder):
    folder.mkdir()
    for name, text in datapipe.files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def test_24_people_go_from_the_link_to_the_analysis_and_the_pay_list(recruit, datapipe, tmp_path):
    rehearsal = recruit("?rehearse")
    rehearsal.press("#check")
    rehearsal.tab.wait_for_selector(".right + .right")
    for number in range(24):
        rehearsal.tab.goto(f"{datapipe.site}/page.html{link(number)}")  # one browser, many ids
        assert goes_back_to(play(rehearsal, looks=1 + number % 4)) == "DONE"
    assert (rehearsal.problems, rehearsal.downloads) == ([], [])
    uploads = download_all(datapipe, tmp_path / "uploads")
    assert not any("0000" in name for name in datapipe.files)

    (analysis,) = analyse_study(uploads).values()
    assert Counter(analysis.people["condition"]) == {"no_help": 8, "practice": 8, "robust": 8}
    assert "prolific_pid" not in analysis.trials

    assert main(["pay", "uploads", "--study", "study.yaml"]) == 0
    raw = pd.concat(pd.read_csv(file, dtype={"prolific_pid": str}) for file in uploads.iterdir())
    assert set(raw["assignment"]) == {"in turn"}
    totals = raw.query("block == 'test'").groupby("prolific_pid")["score"].sum()
    due = {
        f"{pid},{min(0.02 * (sum_ + 20), 1.5):.2f}" for pid, sum_ in totals.items() if sum_ > -20
    }
    assert set((tmp_path / "pay/bonuses.txt").read_text().split()) == due != set()


def test_the_pay_list_gives_reasons_and_stays_out_of_git(recruit, datapipe, tmp_path, capsys):
    failing = recruit(link(1)).until(kind="quiz")
    for _ in range(3):
        failing.do_quiz(failing.screen, wrongly=True)
    assert failing.tab.locator("#again").count() == 0
    assert goes_back_to(failing) == "FAILED"
    for query in link(1), "?PROLIFIC_PID==cmd,99", "?PROLIFIC_PID={{%PROLIFIC_PID%}}":
        person = recruit(query)
        person.tab.clock.run_for(5000)
        if person.tab.locator("#pid").count():
            person.tab.fill("#pid", " typed1 ")
        goes_back_to(play(person))
    uploads = download_all(datapipe, tmp_path / "uploads")
    (uploads / "handed in.csv").write_text([*datapipe.files.values()][-1], encoding="utf-8-sig")

    assert main(["pay", "uploads", "--study", "study.yaml"]) == 0
    people = pd.read_csv("pay/people.csv", dtype=str, keep_default_na=False)
    assert Counter(zip(people["prolific_pid"], people["left_out"])) == {
        (f"{1:024x}", "failed the quiz"): 1,
        (f"{1:024x}", "took part before, under another code"): 1,
        ("'=cmd,99", "no usable Prolific id"): 1,
        ("typed1", ""): 1,
    }
    assert "typed1" not in capsys.readouterr().out
    subprocess.run(["git", "init", "-q"], check=True)
    assert subprocess.check_output(["git", "status", "--short", "pay"]) == b""
    for folder in "uploads/pay", ".":
        assert main(["pay", "uploads", "--study", "study.yaml", "-o", folder]) == 2


def test_after_each_refusal_the_person_holds_the_file_and_can_be_paid(recruit, datapipe):
    mishaps = [*REFUSALS, "hotspot"]
    datapipe.mishaps["data"] = [mishap for mishap in mishaps for _ in range(3)]
    person = play(recruit(link(1)))
    for failures in range(1, len(mishaps) + 1):
        wait_for(person, lambda n=failures: len(person.downloads) == n, step_ms=1000)
        assert "Please send this file" in person.tab.inner_text("main")
        assert person.tab.get_attribute("#return", "href").endswith("DONE")
        assert not datapipe.files
        person.press("#retry")
    assert goes_back_to(person) == "DONE"
    assert [*datapipe.files.values()] == [person.downloads[0].path().read_text("utf-8-sig")]


@pytest.mark.parametrize("mishap", ["hang", "lost reply", "slow reply", "OSF_UPLOAD_ERROR"])
@pytest.mark.parametrize("reloads", [False, True])
def test_a_passing_mishap_ends_with_the_data_saved_once(recruit, datapipe, mishap, reloads):
    datapipe.mishaps["data"] = [mishap]
    person = play(recruit(link(1)))
    wait_for(person, lambda: "data" in datapipe.calls)
    if reloads:
        person.tab.reload()
    wait_for(person, lambda: datapipe.calls.count("data") == 2, step_ms=1000)
    assert goes_back_to(person) == "DONE"
    (text,) = datapipe.files.values()
    assert (pd.read_csv(io.StringIO(text))["block"] == "test").sum() == 2
    assert not person.downloads


@pytest.mark.parametrize(
    ("mishap", "recorded"),
    [
        ("CONDITION_ASSIGNMENT_NOT_ACTIVE", "CONDITION_ASSIGNMENT_NOT_ACTIVE"),
        ("UNKNOWN_ERROR_GETTING_CONDITION", "UNKNOWN_ERROR_GETTING_CONDITION"),
        ("hang", "NO_REPLY"),
        ("", "NO_SUCH_CONDITION"),
    ],
)
def test_a_failed_assignment_is_drawn_and_recorded(recruit, datapipe, mishap, recorded):
    datapipe.mishaps["condition"], datapipe.conditions, datapipe.turn = [mishap], 5, 4
    person = recruit(link(1))
    person.press("#agree")
    wait_for(person, lambda: datapipe.calls)
    person.tab.clock.run_for(15_000 if mishap == "hang" else 0)
    goes_back_to(play(person))
    assert f'"random: {recorded}"' in [*datapipe.files.values()][0]


def test_nothing_is_sent_without_consent_and_text_stays_text(recruit, datapipe):
    person = recruit(link(1))
    assert MARKUP in person.tab.inner_text("main")
    assert person.tab.get_attribute(".consent a", "href") == "https://example.org/ethics"
    person.press("#decline")
    assert person.tab.get_attribute("#return", "href").endswith("cc=NO")
    person.tab.goto(f"{datapipe.site}/page.html?condition={MARKUP}")
    assert "<img" in person.tab.inner_text("main")
    play(recruit("?rehearse&condition=robust"))
    assert (datapipe.calls, person.problems) == ([], [])


@pytest.mark.parametrize("conditions", [1, 4])
def test_a_rehearsal_finds_a_dashboard_that_is_set_wrongly(recruit, datapipe, conditions):
    datapipe.conditions, datapipe.mishaps["data"] = conditions, ["DATA_COLLECTION_NOT_ACTIVE"]
    tab = recruit("?rehearse").tab
    tab.click("#check")
    tab.wait_for_selector(".wrong + .wrong")
    assert "Set the number of conditions to 3" in tab.inner_text("#findings")
    assert "Enable data collection" in tab.inner_text("#findings")


def test_without_a_study_file_a_hosted_page_sends_nothing(recruit, datapipe, strategy):
    datapipe.page = planning_page(strategy, design=Design(["no_help"], test_rounds=1)).html
    assert "fetch(" not in datapipe.page and "connect-src" not in datapipe.page
    person = play(recruit(""))
    wait_for(person, lambda: person.downloads)
    assert (datapipe.calls, person.tab.locator("#again").count()) == ([], 0)
