"""One task of a tutor experiment: its people, their measures, and which can be compared."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations

import pandas as pd

from thumbrule.studies import flight
from thumbrule.studies.measures import far_sightedness
from thumbrule.studies.sample import Sample, conditions, person_means

# What people did leads, since luck moves it far less than it moves the score.
OUTCOMES = ("agreement", "regret", "score", "expected_score")
MEASURES = (*OUTCOMES, "fsq", "key_clicks", "all_key_nodes", "seconds")
SMALLEST_GROUP = 3  # Shapiro-Wilk needs three values


@dataclass(frozen=True)
class Analysis:
    """One task's analysed sample, each person's means, and the tables that the data allow."""

    sample: Sample
    people: pd.DataFrame
    tables: dict[str, pd.DataFrame]

    @classmethod
    def of(cls, sample: Sample) -> Analysis:
        """The sample with every measure that its columns allow, and no tables yet."""
        measured = replace(sample, trials=with_measures(sample.trials))
        return cls(measured, per_person(measured.trials), {}).with_tables({})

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
        return [name for name in (*OUTCOMES, "quotient") if name in self.people]

    @property
    def profile(self) -> list[str]:
        """The measures of strategy that the data allow, and the score."""
        return [name for name in ("fsq", "agreement", "score") if name in self.people]

    @property
    def measures(self) -> list[str]:
        return list(self.people.columns.intersection([*MEASURES, "quotient"]))

    @property
    def testable_measures(self) -> list[str]:
        """The measures on which all the conditions can be compared."""
        present = [name for name in MEASURES if name in self.people]
        return [name for name in present if testable(self.people, name) == self.conditions]

    @property
    def testable_outcomes(self) -> list[str]:
        return [name for name in self.testable_measures if name in OUTCOMES]

    @property
    def sentences(self) -> list[str]:
        """Each contrast as an APA sentence, and then the reasons for whatever was left out."""
        tables = (self.tables.get(name, {}) for name in ("contrasts", "notes"))
        return [sentence for table in tables for sentence in table.get("sentence", [])]

    @property
    def testable_scores(self) -> list[str]:
        return [name for name in self.testable_measures if name in ("score", "expected_score")]

    def large_groups(self) -> Analysis:
        """Only the conditions that are large enough to test. It has nobody if there are none."""
        small = ~self.sample.people["condition"].isin(testable(self.people))
        sample = self.sample.without_people(small, "in a group that can't be tested")
        return Analysis(
            sample, self.people[self.people["participant"].isin(sample.people.index)], {}
        )

    def with_tables(self, tables: Mapping[str, pd.DataFrame]) -> Analysis:
        """Add tables. Those about simulated people say so in every row."""
        stamp = {"simulated": True} if self.simulated else {}
        stamped = {name: table.assign(**stamp) for name, table in tables.items()}
        return Analysis(self.sample, self.people.assign(**stamp), self.tables | stamped)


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


def per_person(trials: pd.DataFrame) -> pd.DataFrame:
    """Each person's mean of every measure that the trials have, and their quotient."""
    measures = [name for name in (*MEASURES, "benchmark", "click_cost") if name in trials]
    people = person_means(trials, measures)
    if "is_baseline" in trials:
        people["is_baseline"] = people["condition"].isin(trials["condition"][trials["is_baseline"]])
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


def pairs_with_spread(people: pd.DataFrame, measure: str) -> list[tuple[str, str]]:
    """Each condition against each earlier one, unless neither varies: a t test needs spread."""
    varies = people.groupby("condition")[measure].nunique() > 1
    return [(b, a) for a, b in combinations(conditions(people), 2) if varies[a] or varies[b]]
