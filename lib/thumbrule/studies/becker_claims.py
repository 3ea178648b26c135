"""Our value for each number that Becker et al. print, under its id in data/published."""

import pandas as pd

from thumbrule.studies.sample import Sample, demographics

Claims = dict[str, float]

_SHORT = {"agreement": "ca", "seconds": "time"}


def _rank_test(prefix: str, test: pd.Series) -> Claims:
    return {
        f"{prefix}_U": test["value"],
        f"{prefix}_p": test["p"],
        f"{prefix}_A": test["effect_size"],
    }


def _t_test(prefix: str, test: pd.Series) -> Claims:
    values = {"t": test["value"], "df": test["df"], "p": test["p"], "d": abs(test["effect_size"])}
    return _prefixed(prefix, values)


def _prefixed(prefix: str, values: Claims | pd.Series) -> Claims:
    return {f"{prefix}_{name}": value for name, value in values.items()}


def _model_term(prefix: str, test: pd.Series) -> Claims:
    return {f"{prefix}_beta": test["effect_size"], f"{prefix}_p": test["p"]}


def experiment_1_sample(sample: Sample) -> Claims:
    who = demographics(sample.people)
    del who["n"]
    groups = _prefixed("e1_n", sample.people["condition"].value_counts())
    return _prefixed("e1", who) | groups | {"e1_n_excluded": sample.dropped[-1].people}


def experiment_1_agreement(groups: pd.DataFrame, tests: pd.DataFrame) -> Claims:
    claims = _rank_test("e1_ca", tests.loc["agreement"])
    for aid in ("static", "procedural"):
        claims |= _prefixed(
            f"e1_ca_{aid}", 100 * groups.loc["agreement", aid][["mean", "median", "sd"]]
        )
    r = tests.loc["correlation"]
    return claims | {"e1_corr_r": r["value"], "e1_corr_df": r["df"], "e1_corr_p": r["p"]}


def experiment_1_performance(groups: pd.DataFrame, tests: pd.DataFrame) -> Claims:
    claims = _t_test("e1_score", tests.loc["score"]) | _t_test("e1_time", tests.loc["seconds"])
    for aid in ("static", "procedural"):
        claims |= _prefixed(f"e1_score_{aid}", groups.loc["score", aid][["mean", "sd"]])
        claims[f"e1_time_{aid}"] = groups.loc["seconds", aid]["mean"]
    return claims


def experiment_1_control(groups: pd.DataFrame, tests: pd.DataFrame) -> Claims:
    agreement, score = groups.loc["agreement", "control"], groups.loc["score", "control"]
    claims = {"e1_control_n": score["n"]}
    claims |= _prefixed("e1_control_ca", 100 * agreement[["mean", "sd"]])
    claims |= _prefixed("e1_control_score", score[["mean", "sd"]])
    for aid in ("static", "procedural"):
        claims |= _rank_test(f"e1_control_ca_{aid}", tests.loc["agreement", aid])
        claims |= _t_test(f"e1_control_score_{aid}", tests.loc["score", aid])
    return claims


def experiment_1_learning(models: pd.DataFrame, measure: str) -> Claims:
    claims: Claims = {}
    for term, test in models.loc[measure].iterrows():
        claims |= _model_term(f"a2_{_SHORT.get(measure, measure)}_{term}", test)
    return claims


def experiment_2_sample(everyone: Sample) -> Claims:
    people = everyone.people
    failed = people[people["failed_quiz"]]
    recruited = people["finished"].sum() + len(failed)
    claims = {
        "e2_n_recruited": recruited,
        "e2_n_excluded": len(failed),
        "e2_pct_excluded": 100 * len(failed) / recruited,
        "e2_n_excluded_aid": failed["condition"].eq("aid").sum(),
        "e2_mortgage_stop_met": everyone.trials.query("task == 'mortgage'")["found_best"].sum(),
    }
    for condition, group in people[people["finished"]].groupby("condition"):
        claims |= _prefixed(f"e2_{condition}", demographics(group))
    return claims


def experiment_2_groups(groups: pd.DataFrame, tests: pd.DataFrame) -> Claims:
    claims = {"e2_fig9_max_p": tests["p"].max()}
    for (task, measure), test in tests.iterrows():
        prefix = f"e2_{task}_{_SHORT.get(measure, measure)}"
        claims |= _rank_test(prefix, test)
        scale = 1 if (task, measure) == ("roadtrip", "score") else 100
        printed = ["mean"] if (task, measure) == ("mortgage", "agreement") else ["mean", "median"]
        for condition, group in groups.loc[task, measure].iterrows():
            claims |= _prefixed(f"{prefix}_{condition}", scale * group[printed])
    return claims


def experiment_2_after_a_find(trials: pd.DataFrame) -> Claims:
    return _prefixed("e2_followup_fsq", 100 * trials.groupby("condition")["fsq"].mean())


def experiment_2_follow_up(tests: pd.DataFrame) -> Claims:
    return _rank_test("e2_followup", tests.loc["as published"])


def experiment_2_deviations(shares: pd.Series) -> Claims:
    return _prefixed("e2_deviation", shares)


def experiment_2_learning(models: pd.DataFrame) -> Claims:
    claims: Claims = {}
    for (task, measure, term), test in models.iterrows():
        appendix = "a4" if measure == "fsq" else "a5"
        claims |= _model_term(f"{appendix}_{task}_{measure}_{term}", test)
    return claims
