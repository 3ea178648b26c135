"""Results as sentences in the style of the American Psychological Association."""

from collections.abc import Iterator

import pandas as pd

from thumbrule.studies.inference import values_of

ALPHA = 0.05
MEASURE_NAMES = {
    "agreement": "click agreement",
    "regret": "regret",
    "score": "the score",
    "expected_score": "the expected score",
    "fsq": "the share of first clicks on key nodes",
    "key_clicks": "the number of key nodes opened",
    "all_key_nodes": "the share of trials with every key node opened",
    "seconds": "the time per trial",
}


def _number(value: float) -> str:
    """Two decimals, or more where a small unit would leave nothing of the value."""
    text = f"{value:z.2f}" if abs(value) >= 0.01 or abs(value) < 1e-9 else f"{value:.2g}"
    return text.replace("-", "−")


def _bounded(value: float, decimals: int = 2) -> str:
    """APA drops the leading zero of what can't exceed 1."""
    return f"{value:.{decimals}f}".removeprefix("0")


def p_text(p: float) -> str:
    if p < 0.001:
        return "p < .001"
    return "p > .999" if p > 0.999 else f"p = {_bounded(p, 3)}"


def _statistics(row: pd.Series, corrected: bool = False) -> str:
    """Such as "Welch's t(17.3) = 2.10, p = .048, d = 0.80"."""
    df, size = f"{round(row['df'], 1):g}", row["effect_size"]
    if row["statistic"].startswith("F("):
        symbol, effect = row["statistic"].replace("df", df), f"partial η² = {_bounded(size)}"
    elif row["statistic"].startswith("W"):
        symbol = "W" if pd.isna(row["df"]) else f"W({df})"
        effect = f"A = {_bounded(1 - size if row['value'] > 0 else size)}"
    else:
        symbol, effect = f"t({df})", f"{'d' if row['effect'] == 'd' else 'b'} = {size:z.2f}"
    remarks = [row["test"]]
    if row["sides"] == "one-sided":
        remarks.append("one-sided")
    if corrected:
        remarks.append("Holm-corrected")
    figures = f"{symbol} = {row['value']:z.2f}, {p_text(row.get('p_holm', row['p']))}, {effect}"
    return f"{figures.replace('-', '−')} ({', '.join(remarks)})"


def _group(people: pd.DataFrame, measure: str, name: str, by_rank: bool) -> str:
    x = values_of(people, measure, name)
    if by_rank:
        return f"the {name} group (Mdn = {_number(x.median())}, n = {len(x)})"
    return f"the {name} group (M = {_number(x.mean())}, SD = {_number(x.std())}, n = {len(x)})"


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def of_pairs(table: pd.DataFrame, people: pd.DataFrame) -> Iterator[str]:
    """A sentence for each row of `contrasts` or `rank_tests`."""
    for (measure, *pair), row in table.iterrows():
        by_rank = row["statistic"].startswith("W")
        first, second = (_group(people, measure, name, by_rank) for name in pair)
        if row["p_holm"] < ALPHA:
            verdict = f"was {'higher' if row['value'] > 0 else 'lower'} in {first} than in {second}"
        else:
            verdict = f"did not differ significantly between {first} and {second}"
        statistics = _statistics(row, corrected=len(table.loc[[measure]]) > 1)
        yield _capitalised(f"{MEASURE_NAMES[measure]} {verdict}, {statistics}.")


def _of_effect(subject: str, row: pd.Series) -> str:
    verdict = "was significant" if row["p"] < ALPHA else "was not significant"
    return f"{subject} {verdict}, {_statistics(row)}."


def of_omnibus(table: pd.DataFrame) -> Iterator[str]:
    for question, row in table.iterrows():
        if row["test"] == "Shapiro-Wilk":
            verdict = "departed" if row["p"] < ALPHA else "did not depart significantly"
            yield (
                f"Scores in the {question.removeprefix('normality of ')} group {verdict} from "
                f"normality, W = {_bounded(row['value'])}, {p_text(row['p'])} (Shapiro-Wilk)."
            )
        else:
            yield _of_effect("The effect of condition on the score", row)


def of_terms(table: pd.DataFrame) -> Iterator[str]:
    """A sentence for each row of `models` or `clicks`."""
    for (measure, *_), row in table.iterrows():
        effect = row["compares"].replace(" x ", " × ")
        yield _of_effect(f"For {MEASURE_NAMES[measure]}, the effect of {effect}", row)


def of_learning(table: pd.DataFrame, baseline: str) -> Iterator[str]:
    for term, row in table.iterrows():
        if term == "trial":
            subject = f"The change in score per trial in the {baseline} group"
        elif term.startswith("trial x "):
            pair = f"{term.removeprefix('trial x ')} vs {baseline}"
            subject = f"The difference in the change in score per trial ({pair})"
        else:
            subject = f"The difference in score at the first trial ({term})"
        yield _of_effect(subject, row)
