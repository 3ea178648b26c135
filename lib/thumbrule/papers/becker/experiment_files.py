"""Becker et al.'s files as trial tables, with every measure recomputed from the raw clicks."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from thumbrule.errors import InputError
from thumbrule.papers.availability import Unavailable, load
from thumbrule.papers.becker import agreement
from thumbrule.studies import cells, measures
from thumbrule.studies.sample import Sample, is_female
from thumbrule.studies.tables import Column, read_table

_FOLDER = "becker2022/BehavioralExperiments/02_DNF2LTL_experiments_22"
EXPERIMENT_1 = f"{_FOLDER}/Exp1/Analysis/data/dataframe_raw.csv"
EXPERIMENT_1_MEASURES = f"{_FOLDER}/Exp1/Analysis/data/dataframe_complete.csv"
EXPERIMENT_1_CONTROL = f"{_FOLDER}/Exp1/Analysis/data/previouswork/df_valid.csv"
EXPERIMENT_2 = f"{_FOLDER}/Exp2/Analysis/data/participant_frame.csv"
EXPERIMENT_2_MEASURES = f"{_FOLDER}/Exp2/Analysis/data/trial_frame.csv"

QUIT = 6  # psiTurk's status for a person who left early
QUIZ_ATTEMPTS = 3

# Experiment 1's board: three branches, each two inner nodes and then a choice of two leaves.
ROUTES = [(str(n), str(n + 1), str(n + leaf)) for n in (1, 5, 9) for leaf in (2, 3)]
TOP_REWARD = 10

ROAD_TRIP_BUDGET, ROAD_TRIP_LOOKUP, CHEAPEST_AIRPORT = 500, 10, 20
MORTGAGE_PLANS = ("Plan A", "Plan B", "Plan C")
MORTGAGE_YEARS = (1, 5, 25)
IMMEDIATE, INTERMEDIATE, FINAL = 1, 2, 3

Record = dict[str, Any]


def experiment_1(manifest: Path) -> Sample | Unavailable:
    return load(manifest, [EXPERIMENT_1], read_experiment_1)


def experiment_1_control(manifest: Path) -> pd.DataFrame | Unavailable:
    return load(manifest, [EXPERIMENT_1_CONTROL], read_control_group)


def experiment_1_measures(manifest: Path) -> pd.DataFrame | Unavailable:
    return load(manifest, [EXPERIMENT_1_MEASURES], read_experiment_1_measures)


def experiment_2(manifest: Path) -> Sample | Unavailable:
    return load(manifest, [EXPERIMENT_2], read_experiment_2)


def experiment_2_measures(manifest: Path) -> pd.DataFrame | Unavailable:
    return load(manifest, [EXPERIMENT_2_MEASURES], read_experiment_2_measures)


def _people(rows: pd.DataFrame, condition: pd.Series) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "participant": rows["pid"],
            "condition": condition,
            "finished": rows["status"] != QUIT,
            "age": rows["age"],
            "female": rows["gender"].map(is_female),
            "minutes": rows["totalTime"],
        }
    )


def read_experiment_1(path: Path) -> Sample:
    rows = pd.read_csv(path, na_values="-")
    people = _people(rows, rows["condition"].map({0: "static", 1: "procedural"}))
    trials = [
        {"participant": pid, "condition": condition, "trial": number, **_board_trial(record)}
        for pid, condition, records in zip(rows["pid"], people["condition"], rows["testingTrials"])
        for number, record in enumerate(json.loads(records), start=1)
    ]
    return Sample.of(pd.DataFrame(trials), people)


def _board_trial(record: Record) -> Record:
    values = cells.node_values(record["stateRewards"][1:])
    clicks = cells.names(record["queries"]["click"]["state"]["target"])
    return {
        "task": "board",
        # People only planned in this experiment, so the expected score is the only score.
        "score": agreement.best_seen_total(ROUTES, values, clicks) - len(clicks),
        "clicks": clicks,
        "values": values,
        "agreement": agreement.taught_agreement(ROUTES, values, clicks, TOP_REWARD),
        "seconds": record["trialTime"] / 1000,
    }


def read_control_group(path: Path) -> pd.DataFrame:
    """The unaided group of Skirzynski et al. (2021), of which only each person's means are used."""
    columns = {
        "condition_type": Column(cells.label, required=True),
        "pair_agreement": Column(cells.number, required=True),
        "mean_rew_exp": Column(cells.number, required=True),
    }
    rows = read_table(path, columns).rename(
        columns={
            "condition_type": "condition",
            "pair_agreement": "agreement",
            "mean_rew_exp": "score",
        }
    )
    control = rows[rows["condition"] == "control"].reset_index(drop=True)
    if len(control) < 2:
        raise InputError(f"{path.name} has no group called 'control'.")
    # Negative numbers keep these people apart from those of Experiment 1.
    return control.assign(participant=-1 - control.index).round(10)


def read_experiment_2(path: Path) -> Sample:
    rows = pd.read_csv(path, na_values="-")
    people = _people(rows, rows["conditionType"].replace({"instructions": "aid"}))
    attempts = rows[["RT_attemptsQuiz", "MG_attemptsQuiz"]].max(axis="columns")
    people["failed_quiz"] = ~people["finished"] & (attempts == QUIZ_ATTEMPTS)
    people["first_task"] = rows["firstBlock"]
    trials = [
        {"participant": pid, "condition": condition, "position": position, **read(record)}
        for column, read in (("RT_trials", _road_trip_trial), ("MG_trials", _mortgage_trial))
        for pid, condition, records in zip(rows["pid"], people["condition"], rows[column])
        for position, record in enumerate(json.loads(records))
    ]
    return Sample.of(pd.DataFrame(trials), people)


def _far_sighted_trial(
    record: Record, clicks: tuple[str, ...], levels: dict[str, int], best: set[str]
) -> Record:
    finals = tuple(node for node, level in levels.items() if level == FINAL)
    return {
        # jsPsych's id, such as 0.0-5.0-1.0-6.0, still has the number of the trial as played.
        "trial": int(float(record["internal_node_id"].split("-")[-1])) + 1,
        "clicks": clicks,
        "key_nodes": finals,
        "levels": tuple(levels[node] for node in clicks),
        "found_best": not best.isdisjoint(clicks),
        "fsq": measures.far_sightedness(clicks, finals),
        "agreement": agreement.far_sighted_agreement(clicks, finals, best),
    }


def _road_trip_trial(record: Record) -> Record:
    start, *route = cells.names(record["path"])
    values = {city: -node["reward"] for city, node in record["nodes"].items() if city != start}
    levels = dict.fromkeys(values, INTERMEDIATE)
    levels |= dict.fromkeys(cells.names(record["nodes"][start]["outEdge"]), IMMEDIATE)
    levels |= dict.fromkeys(cells.names(record["end_nodes"]), FINAL)
    best = {city for city, value in values.items() if value == -CHEAPEST_AIRPORT}
    clicks = cells.names(record["clicks"])
    left = ROAD_TRIP_BUDGET + sum(values[city] for city in route) - ROAD_TRIP_LOOKUP * len(clicks)
    trial = _far_sighted_trial(record, clicks, levels, best)
    return trial | {
        "task": "roadtrip",
        "score": max(0, left),
        "values": values,
        "choice": tuple(route),
    }


def _mortgage_trial(record: Record) -> Record:
    """Cell 3 x plan + period holds a rate. A trial without clicks has no stored rates."""
    rates = [float(rate.removesuffix("%")) for rate in record["all_node_values"]]
    levels = {str(cell): IMMEDIATE + cell % 3 for cell in range(9)}
    best = {str(cell) for cell, rate in enumerate(rates) if rate == 0}
    plan = record["response_plan"]
    costs = np.reshape(rates, (-1, 3)) @ MORTGAGE_YEARS
    clicks = cells.names(record["response_interest_rate"])
    return _far_sighted_trial(record, clicks, levels, best) | {
        "task": "mortgage",
        "score": float(record["trial_score"] > 0),
        "values": {str(cell): -rate for cell, rate in enumerate(rates)},
        "choice": (plan,),
        "chose_cheapest": float(MORTGAGE_PLANS[costs.argmin()] == plan) if rates else np.nan,
    }


def read_experiment_1_measures(path: Path) -> pd.DataFrame:
    """The authors' own click agreement and score per trial, to compare with ours."""
    rows = pd.read_csv(path, na_values="-").query("status != @QUIT")
    return pd.DataFrame(
        # `Sample` numbers people from 1, in the order of the authors' ids, which start at 0.
        {"participant": pid + 1, "trial": number, "agreement": agreement, "score": score}
        for pid, *columns in rows[["pid", "pa_complete", "expectedScores"]].to_numpy()
        for number, (agreement, score) in enumerate(zip(*map(json.loads, columns)), start=1)
    )


def read_experiment_2_measures(path: Path) -> pd.DataFrame:
    """The authors' own measures per trial, to compare with ours."""
    names = {"task": "task", "trial": "position", "score": "score", "FSQ": "fsq", "CA": "agreement"}
    rows = pd.read_csv(path, usecols=["pid", "levelOfClicks", *names])
    levels = rows["levelOfClicks"].map(json.loads).map(tuple)
    return (
        rows[list(names)].rename(columns=names).assign(participant=rows["pid"] + 1, levels=levels)
    )


def gaps_to_published(trials: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """For each measure: the trials compared, how many equal the authors', and the largest gap."""
    key = list(published.columns.intersection(["participant", "task", "trial", "position"]))
    names = published.columns.intersection(["fsq", "agreement", "score"])
    ours, theirs = (table.set_index(key)[names] for table in (trials, published))
    gaps = (ours - theirs).abs().rename_axis(columns="measure")
    # The authors store Experiment 1's agreement with three decimals.
    equal = (gaps <= 0.00050001).sum()
    return pd.DataFrame({"trials": len(gaps), "equal": equal, "largest_gap": gaps.max().round(10)})
