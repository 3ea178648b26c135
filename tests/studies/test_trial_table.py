"""A trial table as people really save it."""

from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from thumbrule.errors import InputError
from thumbrule.studies import descriptions
from thumbrule.studies.own import analyse_study
from thumbrule.studies.trials import read_tasks, read_trials, write_trials

FAULTS = Path(__file__).parent / "faults"
HEADER = "participant,condition,trial,score,clicks\n"
CLEAN = HEADER + 'a,non_robust,1,-1.5,"[4, 1]"\na,non_robust,2,12,[]\nb,robust,1,7.25,[2]\n'


def read(tmp_path, text, name="trials.csv"):
    (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return read_trials(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace("4; 1", "4, 1"),
        CLEAN.replace(",", ";").replace("4; 1", "4, 1").replace(".", ","),
        CLEAN.replace(",", "\t").replace("4\t 1", "4, 1"),
        CLEAN.replace(HEADER, " Participant ,CONDITION, Trial,Score,Clicks\n"),
        CLEAN.replace("participant", "Person").replace("condition", "group"),
        "My study, second wave\n\n" + CLEAN,
        CLEAN.replace("\n", "\n\n,,,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("a,non_robust,2", "A ,Non-Robust,2.0").replace("-1.5", "\N{MINUS SIGN}1.5"),
        CLEAN.replace('"[4, 1]"', "4 1").replace("[]", ""),
        CLEAN.replace("[4, 1]", "['4', '1']").replace("[2]", '"""[\\""2\\""]"""'),
        CLEAN.replace("a,non_robust,2", "\N{FULLWIDTH LATIN SMALL LETTER A},non_robust.,2"),
        CLEAN + CLEAN,
        CLEAN.replace('1]"', '1]" '),
        *(
            CLEAN.replace("[4, 1]", two).replace("[]", none)
            for two, none in [
                ("c(4, 1)", "integer(0)"),
                ('c(""4"", ""1"")', "character(0)"),
                ("list(4L, 1L)", "NULL"),
                ("(4, 1)", "()"),
                ("['4' '1']", "NA"),
                ("[np.int64(4), np.str_('1')]", "list()"),
                ("array([4., 1.])", "c()"),
                ("4.0 1.0", ""),
            ]
        ),
    ],
)
def test_other_ways_of_saving_read_alike(tmp_path, text):
    pd.testing.assert_frame_equal(read(tmp_path, text).trials, read(tmp_path, CLEAN).trials)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("score", "points"), "no column 'score'"),
        (CLEAN.replace("clicks", "Score"), "two columns for 'score'"),
        (CLEAN.replace("7.25", "seven"), "line 4, column 'score'"),
        (CLEAN.replace("7.25", "inf"), "line 4, column 'score'"),
        (CLEAN.replace("7.25", '"1,250"'), "thousands"),
        ("participant;condition;trial;score\na;x;1;1.250\na;x;2;980\n", "thousands or decimals"),
        (CLEAN.replace("7.25", '"7,25"'), "one decimal mark"),
        (CLEAN.replace("7.25", "7,25"), "line 4 has 6 cells"),
        (CLEAN[:-8], "line 4 has 4 cells"),
        (CLEAN[:-2], "cut off"),
        (CLEAN.replace("robust,2", "robust,1"), "line 2 and trials.csv, line 3 differ"),
        (CLEAN.replace("non_robust,2", "robust,2"), "line 3 puts a participant in a second"),
        (CLEAN.replace("b,", ",", 1), "line 4 has no participant"),
        (HEADER + "a,x,1,5,3\na,x,2,5,0\n", "seems to hold counts"),
        (
            CLEAN.replace("clicks", "clicks,format").replace("]\n", "],2\n").replace(']"', ']",1'),
            "later",
        ),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (HEADER, "no rows"),
        (CLEAN.replace("[]", '"4').replace("[2]", '2"'), "line 3 has a quote"),
        (CLEAN.replace("[2]", '"2'), "line 4 has a quote"),
        (CLEAN.replace("[2]", "c(2"), "cut off"),
        (CLEAN.replace("[2]", "2024-01-02 00:00:00"), "made a date"),
        ("c,robust,1,3,[]\n" + CLEAN, "line 1 holds data"),
        (CLEAN.replace("b,", "NA,", 1), "line 4 has no participant"),
        ((FAULTS / "open_quote.csv").read_text(), "line 3 has a quote"),
        ((FAULTS / "na_labels.csv").read_text(), "NA and the like count as empty"),
        ((FAULTS / "within.csv").read_text(), "separate groups"),
        ("", "no column"),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_every_row_is_counted(tmp_path):
    ledger = read(tmp_path, CLEAN + "b,robust,1,7.25,[2]\nb,robust,2,NA,[]\n").ledger()["trials"]
    expected = {"read": 5, "left out: saved twice": 1, "left out: no score": 1, "analysed": 3}
    assert ledger.to_dict() == expected


def test_other_programs_tables():
    ledger = read_trials(FAULTS / "spss_missing.csv").ledger()
    assert ledger.loc["left out: no score", "trials"] == 2
    people = read_trials(FAULTS / "codes_1_and_1.0.csv").people
    assert people["condition"].value_counts().to_dict() == {"0": 4, "1": 4}
    assert set(analyse_study(FAULTS / "tuple_clicks.csv")["task"].trials["fsq"]) == {1}
    assert set(read_trials(FAULTS / "python_list.csv").trials["clicks"]) == {("north", "south")}
    assert len(read_trials(FAULTS / "survey_headers.csv").people) == 8


def test_r_writes_a_run_of_nodes_as_a_range(tmp_path):
    trials = read(tmp_path, CLEAN.replace("[]", "3:5").replace("[2]", "2:1")).trials
    assert trials["clicks"].tolist()[1:] == [("3", "4", "5"), ("2", "1")]


def test_a_note_may_span_lines(tmp_path):
    text = 'participant,condition,trial,score,note\na,x,1,1,"One,\ntwo, three, and, then, more"\n'
    assert len(read(tmp_path, text + "b,x,1,2,\n").people) == 2


def test_ids_that_differ_only_in_case_are_pointed_out():
    notes = analyse_study(FAULTS / "caseids.csv")["task"].tables["notes"]
    assert "first in caseids.csv, line 3" in notes["sentence"][0]


def test_a_workbook_reads_like_its_csv(tmp_path):
    expected, book = read(tmp_path, CLEAN).trials, tmp_path / "book.xlsx"
    table = pd.read_csv(tmp_path / "trials.csv")
    with pd.ExcelWriter(book) as writer:
        table[:2].to_excel(writer, sheet_name="first", index=False, startrow=2)
        table[2:].to_excel(writer, sheet_name="second", index=False)
        pd.DataFrame().to_excel(writer, sheet_name="blank")
    pd.testing.assert_frame_equal(read_trials(book).trials, expected)
    table.assign(score=[1, 2, "x"]).to_excel(book, sheet_name="all", startrow=2)
    with pytest.raises(InputError, match="sheet 'all', line 6, column 'score'"):
        read_trials(book)


def test_ones_own_headings_win_over_ours(tmp_path):
    (tmp_path / "t.csv").write_text("Subject ID,Arm,trial,score,Points\na,x,1,junk,4\n")
    columns = {"participant": "Subject ID", "condition": "arm", "score": "Points"}
    assert read_trials(tmp_path / "t.csv", columns).trials["score"].tolist() == [4]
    with pytest.raises(InputError, match="no column 'RT'"):
        read_trials(tmp_path / "t.csv", columns | {"seconds": "RT"})
    with pytest.raises(InputError, match="its name first"):
        read_trials(tmp_path / "t.csv", {"Points": "score"})


def test_each_tasks_ledger_counts_its_own_rows_alone(tmp_path):
    rows = ["participant,condition,task,trial,score", "a,x,one,1,1", "a,x,one,1,1", "b,x,one,1,2"]
    (tmp_path / "t.csv").write_text("\n".join([*rows, "c,x,two,1,3", "d,x,two,1,NA"]))
    one, two = (sample.ledger() for sample in read_tasks(tmp_path / "t.csv").values())
    assert (one["trials"].tolist(), two["trials"].tolist()) == ([3, 1, 0, 2], [2, 0, 1, 1])
    ledger = analyse_study(tmp_path / "t.csv")["one"].tables["sample"]
    assert ledger.loc[["read", "left out: no test trial"], "people"].tolist() == [2, 0]


def test_a_linked_folder_is_read_once(tmp_path):
    folder, elsewhere = tmp_path / "trials", tmp_path / "elsewhere"
    folder.mkdir()
    elsewhere.mkdir()
    (elsewhere / "t.csv").write_text(CLEAN)
    (folder / "wave").symlink_to(elsewhere)
    (elsewhere / "loop").symlink_to(folder)
    assert read_trials(folder).ledger()["trials"].tolist() == [3, 0, 0, 3]
    (folder / "lost").symlink_to(tmp_path / "absent")
    with pytest.raises(InputError, match="lost is a link"):
        read_trials(folder)


def test_a_trial_table_replaces_only_one_that_we_wrote(tmp_path):
    trials = read(tmp_path, CLEAN).trials
    for rows in 3, 1:
        write_trials(tmp_path / "ours.csv", trials.head(rows))
        assert len(read_trials(tmp_path / "ours.csv").trials) == rows
    with pytest.raises(InputError, match="Choose another name"):
        write_trials(tmp_path / "trials.csv", trials)


def test_a_folder_reads_as_one_table_and_passes_over_nothing(tmp_path):
    folder = tmp_path / "saved"
    (folder / "wave 2").mkdir(parents=True)
    _, *rows = CLEAN.splitlines(keepends=True)
    (folder / "first.csv").write_text(HEADER + rows[2])
    (folder / "wave 2" / "second.CSV").write_text(HEADER + rows[0] + rows[1])
    for name in ".DS_Store", "Thumbs.db", "desktop.ini":
        (folder / name).write_bytes(b"\xff")
    pd.testing.assert_frame_equal(read_trials(folder).trials, read(tmp_path, CLEAN).trials)
    (folder / "third.xlsx").write_bytes(b"PK")
    with pytest.raises(InputError, match="third.xlsx"):
        read_trials(folder)


@given(st.lists(st.text(max_size=8) | st.sampled_from(["=1+1", "<b>", "1", "NA"]), min_size=2))
def test_any_node_names_survive_saving(tmp_path_factory, names):
    path = tmp_path_factory.mktemp("table") / "trials.csv"
    row = {"participant": 1, "condition": "=a", "trial": 1, "score": -0.1, "clicks": tuple(names)}
    write_trials(path, pd.DataFrame([row]))
    assert read_trials(path).trials.iloc[0][list(row)].to_dict() == row
    assert ",=a" not in path.read_text()


def test_exclusions_follow_the_paper(tmp_path, make_trials):
    trials = make_trials({"practice": 20, "robust": 30}).assign(attentive=True, block="test")
    trials["clicks"] = [
        () if n in (6, 7, 8, 9, 12, 13, 14) else c for n, c in trials["clicks"].items()
    ]
    trials.loc[0, "attentive"] = False
    trials.loc[20, "block"] = "practice"
    write_trials(tmp_path / "t.csv", trials)
    ledger = analyse_study(tmp_path / "t.csv", exclude_idle=True)["task"].tables["sample"]
    assert ledger[ledger["trials"] > 0][["people", "trials"]].to_numpy().tolist() == [
        [24, 144],
        [1, 6],  # inattentive
        [0, 1],  # practice
        [1, 6],  # four of six trials without a click; three of six is not more than half
        [22, 131],
    ]
    write_trials(tmp_path / "t.csv", trials.assign(task="risky"))
    assert len(analyse_study(tmp_path / "t.csv", exclude_idle=True)["risky"].people) == 23


def test_nine_rewards_are_enough_for_the_flight_quotient(tmp_path):
    header = "participant,condition,task,trial,score,clicks,values\n"
    (tmp_path / "t.csv").write_text(header + "a,robust,flight,1,30,1 5 9,24 1 4 2 -48 8 1 4 48\n")
    person = analyse_study(tmp_path / "t.csv")["flight"].people.iloc[0]
    assert person["quotient"] == pytest.approx(100 * 30 / (24 + 8 + 48 - 5.343))
    assert person["all_key_nodes"] == 1


@pytest.mark.parametrize("change", [{"score": 1.0}, {"condition": "one"}])
def test_a_study_with_nothing_to_compare_gets_no_tests(tmp_path, make_trials, change):
    make_trials({"a": 0, "b": 0}).drop(columns=["clicks", "key_nodes"]).assign(**change).to_csv(
        tmp_path / "t.csv"
    )
    tables = analyse_study(tmp_path / "t.csv")["task"].tables
    assert "sample" in tables
    assert "no tests" in tables["notes"]["sentence"][0]
    assert not any("p" in table for table in tables.values())


def test_the_four_rules_of_the_description_studies(tmp_path):
    bell, skewed = "0 0 2 8 15 15 8 2 0 0", "1 0 2 8 15 15 8 1 0 0"
    flat, rising = "5 5 5 5 5 5 5 5 5 5", "0 0 0 0 0 5 5 10 10 20"
    rows = ["participant,stock,prior,report,truthful"]
    for person, prior, first, second, truthful in [
        ("kept", flat, bell, skewed, "yes"),
        ("untruthful", flat, bell, rising, "no"),
        ("unmoved", bell, bell, skewed, "yes"),
        ("monotone", flat, bell, rising, "yes"),
        ("identical", flat, bell, bell, "yes"),
    ]:
        rows += [f"{person},{n},{prior},{r},{truthful}" for n, r in enumerate([first, second])]
    (tmp_path / "reports.csv").write_text("\n".join(rows))
    kept = descriptions.analysed(descriptions.read_reports(tmp_path / "reports.csv"))
    assert kept.ledger()["people"].tolist() == [5, 0, 1, 1, 1, 1, 1]
    assert descriptions.counts(kept)[:, 0].tolist() == [0, 1]
