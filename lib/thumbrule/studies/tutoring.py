"""Mehta et al.'s analysis of a tutor experiment, for any trial table with separate groups.

Where the paper counts each trial as a person, a table has both units: `trials` and `people`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import pandas as pd
from statsmodels.stats.multitest import multipletests

from thumbrule.studies import flight, inference
from thumbrule.studies.exclusions import without_idle, without_inattentive
from thumbrule.studies.inference import results_table
from thumbrule.studies.measures import far_sightedness
from thumbrule.studies.sample import Sample, conditions, describe, person_means

MEASURES = ("score", "expected_score", "agreement", "fsq", "key_clicks", "all_key_nodes", "seconds")
SMALLEST_GROUP = 3  # Shapiro-Wilk needs three values


@dataclass(frozen=True)
class Analysis:
    """One task's analysed sample, each person's means, and the tables that the data allow."""

    sample: Sample
    people: pd.DataFrame
    tables: dict[str, pd.DataFrame]

    @property
    def trials(self) -> pd.DataFrame:
        return self.sample.trials

    @property
    def conditions(self) -> list[str]:
        return conditions(self.people)

    @property
    def simulated(self) -> bool:
        return "simulated" in self.trials and bool(self.trials["simulated"].any())

    @property
    def outcomes(self) -> list[str]:
        """The measures of performance that the data allow."""
        return [name for name in ("score", "expected_score", "quotient") if name in self.people]

    @property
    def profile(self) -> list[str]:
        """The measures of strategy that the data allow, and the score."""
        return [name for name in ("fsq", "agreement", "score") if name in self.people]

    def with_tables(self, tables: Mapping[str, pd.DataFrame]) -> "Analysis":
        """Add tables. Those about simulated people say so in every row."""
        stamp = {"simulated": True} if self.simulated else {}
        stamped = {name: table.assign(**stamp) for name, table in tables.items()}
        return Analysis(self.sample, self.people.assign(**stamp), self.tables | stamped)


def analyse(sample: Sample, exclude_idle: bool = True) -> Analysis:
    """Exclusions, group summaries and tests of one task."""
    attentive = _test_trials(sample)
    sample = without_idle(attentive) if exclude_idle else attentive
    sample = Sample(with_measures(sample.trials), sample.people, sample.dropped)
    people = _people(sample.trials)
    tables = {"sample": sample.ledger()}
    if len(people):
        tables["groups"] = describe(people, people.columns.intersection([*MEASURES, "quotient"]))
    if "quotient" in people and len(people) < len(attentive.people):
        # The paper takes its quotients before it leaves out those who hardly clicked.
        everyone = _people(with_measures(attentive.trials))
        if "quotient" in everyone:
            tables["quotients_with_idle"] = describe(everyone, ["quotient"])
    return Analysis(sample, people, {}).with_tables(tables | _tests(sample.trials, people))


def _test_trials(sample: Sample) -> Sample:
    sample = without_inattentive(sample)
    if "block" in sample.trials:
        sample = sample.without_trials(sample.trials["block"] != "test", "not a test trial")
    return sample.without_absentees("no test trial")


def with_measures(trials: pd.DataFrame) -> pd.DataFrame:
    """Add what the clicks on the key nodes show, where the table has both."""
    if _is_bare_flight(trials):
        derived = pd.DataFrame(map(flight.columns_from_values, trials["values"]), trials.index)
        trials = trials.join(derived.drop(columns=trials.columns, errors="ignore"))
    if not {"clicks", "key_nodes"} <= set(trials):
        return trials
    known = trials.dropna(subset="key_nodes")
    measures = [
        (len(set(key) & set(clicks)), set(key) <= set(clicks), far_sightedness(clicks, key))
        for clicks, key in zip(known["clicks"], known["key_nodes"])
    ]
    return trials.join(
        pd.DataFrame(measures, known.index, ["key_clicks", "all_key_nodes", "fsq"], float)
    )


def _is_bare_flight(trials: pd.DataFrame) -> bool:
    if "values" not in trials or set(trials["task"]) != {"flight"}:
        return False
    return all(isinstance(v, dict) and v.keys() == flight.NODES for v in trials["values"])


def _people(trials: pd.DataFrame) -> pd.DataFrame:
    people = person_means(
        trials, trials.columns.intersection([*MEASURES, "benchmark", "click_cost"])
    )
    # A share of a benchmark that is not positive would mean nothing.
    if "benchmark" in people and (people["benchmark"] > 0).all():
        people["quotient"] = 100 * people["score"] / people["benchmark"]
    return people


def testable(people: pd.DataFrame, measure: str = "score") -> list[str]:
    """The conditions that are large enough to be compared, or none if nothing can be."""
    counts = people.groupby("condition")[measure].count()
    names = [name for name in conditions(people) if counts[name] >= SMALLEST_GROUP]
    varies = people[people["condition"].isin(names)].groupby("condition")[measure].nunique() > 1
    return names if len(names) > 1 and varies.any() else []


def _tests(trials: pd.DataFrame, people: pd.DataFrame) -> dict[str, pd.DataFrame]:
    if not (names := testable(people)):
        return {}
    trials, people = (table[table["condition"].isin(names)] for table in (trials, people))
    usable = [m for m in MEASURES if m in people and testable(people, m) == names]
    scores = [measure for measure in usable if measure in ("score", "expected_score")]
    tables = {
        "omnibus": omnibus_tests(people),
        "contrasts": pd.concat({m: contrasts(people, m) for m in scores}, names=["measure"]),
        "rank_tests": rank_tests(people, usable),
        "models": pd.concat(
            {m: anova_models(trials, people, m) for m in scores}, names=["measure"]
        ),
    }
    if clicks := _click_tests(trials, people, usable):
        tables["clicks"] = results_table(clicks, "measure", "unit")
    return tables


def omnibus_tests(people: pd.DataFrame) -> pd.DataFrame:
    """Each group's normality, and whether the groups' scores differ at all."""
    spread = people.groupby("condition")["score"].nunique()
    tests = {
        f"normality of {name}": inference.shapiro_wilk(people, "score", name)
        for name in conditions(people)
        if spread[name] > 1
    }
    tests["anova"] = inference.anova(people, "score")
    tests["ranks"] = inference.kruskal_wallis(people, "score")
    return results_table(tests, "question")


def contrasts(people: pd.DataFrame, measure: str = "score") -> pd.DataFrame:
    """A two-sided t test for each pair of groups with any spread, with Holm's correction.

    The paper halves each p whatever the sign, and its d uses the groups' population variances.
    """
    groups = people.groupby("condition")[measure]
    mean, variance = groups.mean(), groups.var(ddof=0)
    pairs = [(b, a) for a, b in combinations(conditions(people), 2) if variance[a] or variance[b]]
    tests = {pair: inference.t_test(people, measure, *pair, "two-sided") for pair in pairs}
    table = _with_holm(results_table(tests, "group", "against"))
    d = [abs(mean[a] - mean[b]) / ((variance[a] + variance[b]) / 2) ** 0.5 for a, b in pairs]
    return table.assign(p_as_published=table["p"] / 2, d_as_published=d)


def rank_tests(people: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
    """Becker et al.'s test for each measure and pair of groups, here two-sided and corrected."""
    tables = {}
    for measure in measures:
        pairs = combinations(conditions(people), 2)
        tests = {
            pair: inference.mann_whitney(people, measure, *pair, "two-sided") for pair in pairs
        }
        tables[measure] = _with_holm(results_table(tests, "group", "against"))
    return pd.concat(tables, names=["measure"])


def _with_holm(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(p_holm=multipletests(table["p"].fillna(1), method="holm")[1])


def anova_models(trials: pd.DataFrame, people: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Each group against the first, then the last two alone, crossed with click cost."""
    names = conditions(people)
    models = {"all groups": names} | ({"last two": names[-2:]} if len(names) > 2 else {})
    tests = {
        (unit, model, term): result
        for unit, data in (("people", people), ("trials", trials))
        for model, compared in models.items()
        for term, result in inference.two_way_anova(data, measure, compared).items()
    }
    return results_table(tests, "unit", "model", "term")


def _click_tests(
    trials: pd.DataFrame, people: pd.DataFrame, usable: list[str]
) -> dict[tuple[str, str], inference.Result]:
    """Do the groups open every key node as often? Does the robust tutor's group open more?"""
    tests = {}
    if "all_key_nodes" in usable:
        tests["all_key_nodes", "people"] = inference.kruskal_wallis(people, "all_key_nodes")
        tests["all_key_nodes", "trials"] = inference.chi_square(trials, "all_key_nodes")
    if "key_clicks" in usable and {"non_robust", "robust"} <= set(people["condition"]):
        for unit, data in (("people", people), ("trials", trials)):
            test = inference.mann_whitney(data, "key_clicks", "non_robust", "robust", "less")
            tests["key_clicks", unit] = test
    return tests
