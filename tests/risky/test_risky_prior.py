"""The default prior, which a description can move, and the paper's, which it hardly can."""

import json

import numpy as np
import pytest
from scipy import stats

import thumbrule
from thumbrule.cli import main
from thumbrule.errors import InputError
from thumbrule.risky import other_payoffs
from thumbrule.risky.posterior import infer, infer_either_kind
from thumbrule.risky.task import MIDPOINTS, Task

LOSSES = [25, 25, 0, 0, 0, 0, 0, 0, 0, 0]
STOCK = [2, 2, 3, 5, 9, 13, 9, 4, 2, 1]


def test_the_other_kind_is_a_mixture_of_dirichlet_multinomials():
    counts, each = np.array([0, 3, 1, 0, 0, 0, 0, 0, 0, 2]), other_payoffs.CONCENTRATIONS
    chances = np.array([stats.dirichlet_multinomial.pmf(counts, [a] * 10, 6) for a in each])
    orders = 60  # 6! / (3! 1! 2!)
    assert orders * np.exp(other_payoffs.log_marginal(counts)) == pytest.approx(chances.mean())
    mean = chances @ ((each[:, None] + counts) / (10 * each[:, None] + 6)) / chances.sum()
    draws = other_payoffs.draw_posterior(counts, 20_000, np.random.default_rng(0))
    assert draws.mean(axis=0) == pytest.approx(mean, abs=0.005)


@pytest.mark.parametrize("counts", [LOSSES, LOSSES[::-1], [30, *[0] * 8, 20], [10**4, *[0] * 9]])
def test_a_description_far_from_stocks_is_believed(counts):
    described = MIDPOINTS @ counts / sum(counts)
    dirichlet = infer(counts, steps=1000).dirichlet
    for law in dirichlet / dirichlet.sum(), infer_either_kind(counts).laws()[0]:
        assert law @ MIDPOINTS == pytest.approx(described, abs=3)


def test_the_priors_agree_on_a_stock_and_the_papers_overrules_losses():
    assert infer(STOCK, steps=1000).other_kind < 0.01
    assert infer_either_kind(LOSSES, prior="stocks").laws()[0] @ MIDPOINTS > -30
    with pytest.raises(InputError, match="Did you mean 'stocks'"):
        thumbrule.discover(STOCK, prior="stock")


def test_the_default_gains_most_of_what_trusting_gains_on_true_losses():
    default, trusting = (
        thumbrule.discover(LOSSES, robust=robust, length=0.2).score(LOSSES, 2000).mean + 80
        for robust in (True, False)
    )
    assert default > 0.85 * trusting > 3


def test_the_command_solves_and_saves(tmp_path, capsys):
    counts, path = ",".join(map(str, LOSSES)), tmp_path / "saved"
    command = ["solve", "risky", "--counts", counts, "--method", "myopic", "--click-cost", "0.5"]
    assert main([*command, "--save", str(path), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["robust_as_described"] > result["no_click_as_described"] == pytest.approx(-80)
    assert thumbrule.load_strategy(path).task == Task(cost=0.5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["risky"], "--counts"),
        (["risky", "--counts", "1,2"], "needs 10 counts"),
        (["web", "--prior", "stocks"], "--prior needs `risky`"),
    ],
)
def test_the_command_names_a_slip(arguments, message, capsys):
    assert main(["solve", *arguments]) == 2
    assert message in capsys.readouterr().err
