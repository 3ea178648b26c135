"""Becker et al.'s Experiment 1: are procedural instructions easier to follow than a flowchart?"""

import numpy as np
import pandas as pd

from thumbrule.studies.exclusions import without_idle, without_unfinished
from thumbrule.studies.inference import correlation, mann_whitney, results_table, t_test
from thumbrule.studies.mixed import trial_model
from thumbrule.studies.sample import Sample, person_means

FORMATS = ("static", "procedural")
MEASURES = ("agreement", "score", "seconds")


def analysed(sample: Sample) -> Sample:
    return without_idle(without_unfinished(sample))


def people(trials: pd.DataFrame) -> pd.DataFrame:
    """Each person's means. As in the paper, a trial's time counts in whole seconds."""
    return person_means(trials.assign(seconds=np.floor(trials["seconds"])), MEASURES)


def format_tests(means: pd.DataFrame) -> pd.DataFrame:
    tests = {
        "agreement": mann_whitney(means, "agreement", "static", "procedural", "less"),
        "score": t_test(means, "score", "static", "procedural", "less"),
        "seconds": t_test(means, "seconds", "static", "procedural", "greater"),
        "correlation": correlation(means, "agreement", "score"),
    }
    return results_table(tests, "measure")


def control_tests(means: pd.DataFrame) -> pd.DataFrame:
    """Each format against the people who had no aid."""
    tests = {}
    for aid in FORMATS:
        tests["agreement", aid] = mann_whitney(means, "agreement", "control", aid, "less")
        tests["score", aid] = t_test(means, "score", aid, "control", "greater")
    return results_table(tests, "measure", "aid")


def learning_models(trials: pd.DataFrame) -> pd.DataFrame:
    """Each format's slope from a model of its own, and the formats' gap from a joint model."""
    tests = {}
    for measure in ("agreement", "score"):
        for aid in FORMATS:
            tests[measure, f"slope_{aid}"] = trial_model(trials, measure, [aid])["trial"]
        tests[measure, "condition"] = trial_model(trials, measure, FORMATS)["procedural vs static"]
    return results_table(tests, "measure", "term")
