"""A study's people and trials, with a count of everything that was left out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

# Baselines come first, so that a model's terms and a contrast's sign read as "the gain from help".
CONDITION_ORDER = (
    *("no_help", "control", "practice"),
    *("static", "flowchart", "procedural", "instructions", "aid"),
    *("non_robust", "robust"),
)


class Dropped(NamedTuple):
    """One step of the way from a file to the analysed sample."""

    reason: str
    people: int = 0
    trials: int = 0
    where: str = ""


@dataclass(frozen=True)
class Sample:
    """`trials` is a trial table. `people` has a row for each person, even one without trials."""

    trials: pd.DataFrame
    people: pd.DataFrame
    dropped: tuple[Dropped, ...] = ()
    remarks: tuple[str, ...] = ()  # on how the files were read

    @classmethod
    def of(
        cls,
        trials: pd.DataFrame,
        people: pd.DataFrame | None = None,
        dropped: Iterable[Dropped] = (),
    ) -> Sample:
        """Replace the ids by 1, 2, 3, ... and sort, so that neither ids nor row order survive."""
        if people is None:
            people = trials[["participant", "condition"]].drop_duplicates()
        people = people.sort_values("participant")
        numbers = {name: number for number, name in enumerate(people["participant"], start=1)}
        trials = trials.assign(participant=trials["participant"].map(numbers))
        order = [name for name in ("participant", "task", "block", "trial") if name in trials]
        people = people.assign(participant=numbers.values()).set_index("participant")
        return cls(trials.sort_values(order, ignore_index=True), people, tuple(dropped))

    def without_people(self, excluded: pd.Series, reason: str) -> Sample:
        """`excluded` is indexed by participant. Those whom it does not list stay."""
        leaves = excluded.reindex(self.people.index, fill_value=False).astype(bool)
        lost = self.trials["participant"].isin(self.people.index[leaves])
        step = Dropped(reason, int(leaves.sum()), int(lost.sum()))
        return Sample(self.trials[~lost], self.people[~leaves], (*self.dropped, step), self.remarks)

    def excluding(self, rules: Mapping[str, pd.Series | None]) -> Sample:
        """Apply `without_people` for each reason in turn. None is a rule that lacks its data."""
        sample = self
        for reason, excluded in rules.items():
            if excluded is not None:
                sample = sample.without_people(excluded, reason)
        return sample

    def without_trials(self, excluded: pd.Series, reason: str) -> Sample:
        step = Dropped(reason, trials=int(excluded.sum()))
        return replace(self, trials=self.trials[~excluded], dropped=(*self.dropped, step))

    def without_absentees(self, reason: str) -> Sample:
        """Leave out those who have no trial."""
        absent = ~self.people.index.to_series().isin(self.trials["participant"])
        return self.without_people(absent, reason)

    def ledger(self) -> pd.DataFrame:
        """The people and trials read, left out at each step, and analysed. It adds up."""
        kept = Dropped("analysed", len(self.people), len(self.trials))
        steps = [*self.dropped, kept]
        read = Dropped("read", sum(s.people for s in steps), sum(s.trials for s in steps))
        left_out = [step._replace(reason=f"left out: {step.reason}") for step in self.dropped]
        return pd.DataFrame([read, *left_out, kept]).set_index("reason").rename_axis("step")


def conditions(table: pd.DataFrame) -> list[str]:
    """A named baseline, the known conditions in their order, and then the others by name."""
    present = set(table["condition"])
    known = [name for name in CONDITION_ORDER if name in present]
    named = set(table.loc[table["is_baseline"], "condition"]) if "is_baseline" in table else set()
    return sorted(known + sorted(present - set(known)), key=lambda name: name not in named)


def person_means(trials: pd.DataFrame, measures: Sequence[str], *by: str) -> pd.DataFrame:
    """A row per person (and value of `by`), with the mean of each measure."""
    keys = [*by, "participant", "condition"]
    means = trials.astype(dict.fromkeys(measures, float)).groupby(keys)[list(measures)].mean()
    # Equal means can differ in the last bit, which would split ties in a rank test.
    return means.round(10).reset_index()


def describe(people: pd.DataFrame, measures: Sequence[str], *by: str) -> pd.DataFrame:
    """n, mean, SD, standard error and median of each measure in each condition."""
    long = people.melt([*by, "condition"], list(measures), "measure")
    long["condition"] = pd.Categorical(long["condition"], conditions(people))
    groups = long.groupby([*by, "measure", "condition"], observed=True)["value"]
    return groups.agg(n="count", mean="mean", sd="std", se="sem", median="median")


def demographics(people: pd.DataFrame) -> pd.DataFrame:
    """Who took part, in each condition and in "all". Missing answers are left out of a figure."""
    groups = pd.concat([people, people.assign(condition="all")]).groupby("condition")
    table = groups.agg(
        n=("age", "size"),
        age_mean=("age", "mean"),
        age_min=("age", "min"),
        age_max=("age", "max"),
        n_female=("female", "sum"),
        minutes=("minutes", "mean"),
    )
    return table.loc[[*conditions(people), "all"]]


def is_female(answer: object) -> bool:
    """Reduce a typed gender to one bit, so that the text itself goes no further."""
    return str(answer).strip().lower().startswith(("f", "wom"))
