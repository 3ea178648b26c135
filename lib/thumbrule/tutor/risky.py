"""The study page for risky choice."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thumbrule.errors import InputError, TooLargeError
from thumbrule.learners.methods import TrainingOptions, for_risky, train_policy
from thumbrule.learners.risky import believe
from thumbrule.parallel import run_jobs
from thumbrule.planning.amounts import in_unit
from thumbrule.risky.beliefs import Beliefs, DirichletBeliefs
from thumbrule.risky.games import RiskyPolicy, start_games
from thumbrule.risky.laws import PRIOR
from thumbrule.risky.posterior import check_counts
from thumbrule.risky.task import BIN_WIDTH, LOWEST, Task
from thumbrule.tutor.design import AIDS, CLICK_DELAY_MS, RISKY_CHOICE, Design, Screen, question
from thumbrule.tutor.page import Page

MAX_DESCRIPTIONS = 2000
STORED_PROBABILITIES = 2000
STORED_LAWS = 1000


def risky_page(
    descriptions: ArrayLike,
    task: Task | None = None,
    design: Design = RISKY_CHOICE,
    *,
    true_laws: ArrayLike | None = None,
    prior: str = "open",
    biases: ArrayLike | None = None,
    method: str = "bmps",
    non_robust_method: str | None = None,
    length: float = 1.0,
    seed: int = 0,
) -> Page:
    """Each participant draws one of the descriptions, which are rows of ten counts.

    They are tested on its row of `true_laws`, or else on a law drawn from its posterior. Each
    tutor learns one policy for all the descriptions; `length` scales that training.

    Parameters
    ----------
    descriptions : array_like
    task : Task, optional
    design : Design
    true_laws : array_like, optional
    prior, biases
        As for `thumbrule.risky.posterior.infer`.
    method, non_robust_method : str
        How the tutors find their strategies.
    length : float
    seed : int

    Returns
    -------
    Page

    Examples
    --------
    >>> counts = [0, 0, 2, 8, 15, 15, 8, 2, 0, 0]
    >>> risky_page(counts, design=Design(["no_help"])).conditions
    ['no_help']
    """
    task, rng = task or Task(), np.random.default_rng(seed)
    if aids := [name for name in design.conditions if name in AIDS]:
        raise InputError(f"Aids are made for planning problems, so leave out '{aids[0]}'.")
    methods = {"robust": method, "non_robust": non_robust_method or method}
    for name in methods.values():
        for_risky(name)  # refuses a wrong name before the slow inference
    counts = _checked(descriptions)
    inferred = run_jobs(believe, [(row, True, biases, seed, prior) for row in counts], "Posteriors")
    posterior = DirichletBeliefs(np.vstack([beliefs.weights for beliefs in inferred]))
    shown = {}
    for name, beliefs in ("robust", posterior), ("non_robust", Beliefs(counts)):
        if name in design.conditions:
            policy = train_policy(
                methods[name], task, beliefs, TrainingOptions(seed, length=length)
            )
            shown[name] = _demonstrations(task, beliefs, policy, design, rng)
    truths = _truths(posterior, true_laws, rng).round(6).tolist()
    study = {
        "name": "Choosing a gamble",
        "task": "risky",
        "scripts": design.scripts(_rules(task), _questions(task)),
        "benchmarks": [
            {"counts": row, "truths": truths[n], "demonstrations": {t: shown[t][n] for t in shown}}
            for n, row in enumerate(counts.astype(int).tolist())
        ],
        **_rules_for_the_script(task, rng),
    }
    return Page(study, ("risky.js", "rounds.js"))


def _checked(descriptions: ArrayLike) -> np.ndarray:
    rows = np.atleast_2d(np.array(descriptions, dtype=object))
    if len(rows) > MAX_DESCRIPTIONS:
        raise TooLargeError(f"A page can hold {MAX_DESCRIPTIONS} descriptions, not {len(rows)}.")
    return np.array([check_counts(row.tolist()) for row in rows])


def _truths(posterior: Beliefs, known: ArrayLike | None, rng: np.random.Generator) -> np.ndarray:
    """[description, draw, bin]: the laws on which a participant may be tested."""
    if known is None:
        draws = max(10, STORED_LAWS // len(posterior))
        return np.stack([posterior.draw_laws(rng) for _ in range(draws)], axis=1)
    laws = np.atleast_2d(np.array(known, dtype=float))
    if laws.shape != posterior.weights.shape or not ((laws >= 0).all() and laws.any(axis=1).all()):
        raise InputError("Give one true law for each description: ten shares, none negative.")
    return np.asarray((laws / laws.sum(axis=1, keepdims=True))[:, None])


def _as_shown(task: Task, laws: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Trials with whole payoffs, and probabilities in whole percent that still sum to 1."""
    trials = task.draw_trials(laws, rng)
    reached = (100 * trials[:, : task.events].cumsum(axis=1)).round()
    return np.hstack([np.diff(reached, prepend=0) / 100, trials[:, task.events :].round()])


def _demonstrations(
    task: Task, beliefs: Beliefs, policy: RiskyPolicy, design: Design, rng: np.random.Generator
) -> list[list[dict[str, Any]]]:
    """Each description's rounds. A robust tutor plays each under a fresh draw of the law."""
    each = design.demonstrations(len(beliefs))
    described = np.arange(len(beliefs)).repeat(each)
    trials = _as_shown(task, beliefs.take(described).draw_laws(rng), rng)
    games = start_games(task, trials, beliefs, described).play(policy)
    rounds = [
        {
            "values": values.tolist(),
            "clicks": history[:clicks].tolist(),
            "choice": [int(choice)],
            "event": int(rng.choice(task.events, p=values[: task.events])),
        }
        for values, history, clicks, choice in zip(
            trials, games.history, games.clicks, games.choices()
        )
    ]
    return [rounds[first : first + each] for first in range(0, len(rounds), each)]


def _rules_for_the_script(task: Task, rng: np.random.Generator) -> dict[str, Any]:
    prior = PRIOR / PRIOR.sum()
    trials = _as_shown(task, np.tile(prior, (STORED_PROBABILITIES, 1)), rng)
    return {
        "cells": task.cell_names,
        "events": task.events,
        "gambles": task.gambles,
        "probabilities": task.split(trials)[0].tolist(),
        "warmUpLaw": prior.tolist(),
        "bins": {"lowest": LOWEST, "width": BIN_WIDTH},
        "clickCost": task.cost,
        "clickLimit": task.cells,
        "clickDelay": CLICK_DELAY_MS,
        "unit": "${}",
        "prompts": {
            "look": "Select any cell to see a chance or a payoff.",
            "choose": "Choose your gamble",
            "choosing": "Select a gamble by its number.",
        },
    }


def _dollars(amount: float) -> str:
    return in_unit(amount, "${}")


def _rules(task: Task) -> list[str]:
    return [
        f"In each round you choose one of {task.gambles} gambles, which are the columns of a "
        f"table. Then one of its {task.events} rows comes up by chance, and you get your gamble's "
        "payoff in that row. Payoffs lie between \N{MINUS SIGN}$100 and $100.",
        "The column “Chance” holds each row's chance of coming up. The chances add up to 100%.",
        "All chances and payoffs are hidden, and drawn anew in each round. Before you choose, you "
        f"can look at any cell by selecting it. Each look costs {_dollars(task.cost)}.",
        "Your result is the payoff that you get, less what you paid to look.",
    ]


def _questions(task: Task) -> list[Screen]:
    cost, payoff = task.cost, 20 + 5 * task.cost
    return [
        question(
            "What does one look cost?",
            *map(_dollars, (cost, 0, 2 * cost or 1, 5 * cost or 5)),
        ),
        question(
            "What does the first column of cells hold?",
            "Each row's chance of coming up",
            "The payoffs of the first gamble",
            "The price of each gamble",
        ),
        question(
            "Which payoff do you get?",
            "My gamble's, in the row that comes up",
            "The sum of all of my gamble's",
            "The highest one that I have seen",
        ),
        question(
            "One row has a chance of 80%. What is the chance that another row comes up?",
            *("20%", "50%", "80%"),
        ),
        question(
            f"You look three times, and your gamble pays {_dollars(payoff)}. What is your result?",
            *map(_dollars, (payoff - 3 * cost, payoff, payoff - cost, payoff + 3)),
        ),
        question(
            "What happens to the table between rounds?", "It is drawn anew", "It stays the same"
        ),
    ]
