import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from thumbrule.errors import InputError
from thumbrule.papers.mehta.description_files import (
    BENCHMARKS_FILE,
    BIAS_STUDY_FILES,
    read_bias_study,
)
from thumbrule.papers.mehta.risky_benchmarks import described_laws
from thumbrule.risky import posterior
from thumbrule.risky.bias import distort, fit_person, person_nll, simulate_reports, simulated_biases
from thumbrule.risky.laws import BENCHMARK_STOCKS, NARROW_STOCKS, PRIOR, Stable, fit_dirichlet
from thumbrule.risky.posterior import ConvergenceError, infer, infer_mixture, run_chain

X = np.linspace(-0.9, 0.9, 10)
BIASES = simulated_biases(5)


def equation_9(laws, w_uws, w_rare, k):
    def normalised(masses):
        return masses / masses.sum(axis=-1, keepdims=True)

    def utility_weighted(p):
        return normalised(p * np.abs(X - (p @ X)[..., None]))

    rare = normalised(laws ** (k * np.abs(X)))
    return (
        (1 - w_uws) * (1 - w_rare) * laws
        + w_uws * (1 - w_rare) * utility_weighted(laws)
        + (1 - w_uws) * w_rare * rare
        + w_uws * w_rare * utility_weighted(rare)
    )


def importance_weights(counts, laws, biases):
    logs = [np.log(equation_9(laws, *bias)) @ counts for bias in biases]
    return special.softmax(special.logsumexp(logs, axis=0))


@pytest.fixture
def study(authors_data):
    return read_bias_study([authors_data / name for name in BIAS_STUDY_FILES])


def test_the_twelve_laws_are_the_authors(authors_data):
    table = pd.read_csv(authors_data / "mehta2022/converted/true_distributions.csv")
    for stocks, in_benchmarks in (BENCHMARK_STOCKS, 1), (NARROW_STOCKS, 0):
        rows = table[table["in_benchmarks"] == in_benchmarks]
        assert np.array(stocks) == pytest.approx(rows[list(Stable._fields)].to_numpy())
        laws = np.array([stock.law() for stock in stocks])
        assert laws == pytest.approx(rows.loc[:, "p1":].to_numpy(), abs=1e-8)


def test_the_reader_agrees_with_the_converted_table(authors_data, study):
    table = pd.read_csv(authors_data / "mehta2022/converted/bias_study_reports.csv")
    assert (study.reports.reshape(-1, 10) == table.loc[:, "n1":"n10"].to_numpy()).all()


def test_our_fits_are_no_worse_than_the_stored_ones(study):
    people = list(zip(study.reports, study.laws))
    stored = [person_nll(*p, bias[None])[0] for p, bias in zip(people, study.stored_biases)]
    assert sum(stored) == pytest.approx(1522.6, abs=0.05)
    assert all(fit_person(*person).nll <= nll + 1e-6 for person, nll in zip(people, stored))


@given(st.integers(0, 999), st.floats(0, 1), st.floats(0, 1), st.floats(0, 10))
def test_the_bias_model_is_equation_9(seed, w_uws, w_rare, k):
    law = np.random.default_rng(seed).dirichlet(PRIOR)
    ours = distort(law, np.array([[w_uws, w_rare, k]]))[0]
    assert ours == pytest.approx(equation_9(law, w_uws, w_rare, k))


def test_a_bias_is_recovered_from_a_long_report():
    laws, bias = np.random.default_rng(0).dirichlet(PRIOR, 2), (0.3, 0.6, 2.0)
    assert fit_person(1e5 * equation_9(laws, *bias), laws).bias == pytest.approx(bias, abs=0.01)


def test_a_dirichlet_is_recovered_from_its_draws():
    draws = np.random.default_rng(0).dirichlet(PRIOR, 50_000)
    assert fit_dirichlet(draws) == pytest.approx(PRIOR, rel=0.02)


def test_the_sampler_is_calibrated():
    """A law from the prior has a uniform rank among draws given its report (Talts et al., 2018)."""
    rng, ranks = np.random.default_rng(0), []
    for law in rng.dirichlet(PRIOR, 300):
        counts = simulate_reports([law], rng.choice(BIASES), rng)[0].astype(float)
        draws = run_chain(counts, BIASES, 1000, rng)[0][::47][:19]
        # A sampler that ignored the report would pass on the bins, but not on the likelihood.
        likelihoods = importance_weights(counts, np.vstack([law, draws]), BIASES)
        ranks.append([*(draws < law).sum(axis=0), (likelihoods[1:] < likelihoods[0]).sum()])
    for column in np.transpose(ranks):
        assert stats.chisquare(np.bincount(column // 4, minlength=5)).pvalue > 0.001


@pytest.mark.parametrize("row", [0, 2, 41])
def test_the_sampler_agrees_with_importance_sampling(authors_data, study, row):
    counts = described_laws(authors_data / BENCHMARKS_FILE, 0).counts[row]
    laws = np.random.default_rng(0).dirichlet(PRIOR, 30_000)
    weights = importance_weights(counts, laws, study.stored_biases)
    mean = weights @ laws
    spread = np.sqrt(weights @ (laws - mean) ** 2)
    ours = infer(counts, study.stored_biases, steps=4000, prior="stocks")
    assert (abs(ours.mean - mean) < 4 * spread * np.sqrt(1 / ours.ess + weights @ weights)).all()
    assert ours.draws.std(axis=0) == pytest.approx(spread, rel=0.15)


def test_without_bias_the_posterior_is_conjugate():
    counts = np.array([0, 0, 2, 8, 15, 15, 8, 2, 0, 0])
    ours = infer(counts, [[0, 0, 1]], steps=20_000, prior="stocks")
    assert ours.dirichlet == pytest.approx(PRIOR + counts, rel=0.1)


def test_the_mixture_weighs_laws_by_their_likelihood():
    counts = np.array([[3, 0, 2, 8, 12, 15, 8, 2, 0, 0]])
    mixture = infer_mixture(counts, BIASES)
    prior = mixture.weights[0] / importance_weights(counts[0], mixture.family, BIASES)
    assert prior[:256] / prior.sum() == pytest.approx(np.full(256, 0.9 / 256))


def test_a_chain_that_has_not_converged_is_an_error(monkeypatch):
    monkeypatch.setattr(posterior, "MAX_DOUBLINGS", 1)
    with pytest.raises(ConvergenceError, match="R-hat"):
        infer([5] * 10, steps=20)


@pytest.mark.parametrize("full_bin", [5, 9])
def test_all_mass_may_be_in_one_bin(full_bin):
    ours = infer(50 * np.eye(10)[full_bin], steps=3000, prior="stocks")
    assert ours.rhat <= 1.01 and ours.ess >= 400
    assert (ours.draws > 0).all() and ours.mean.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([5, 5, -1, 5, 5, 5, 5, 5, 5, 5], "bin 3 is negative"),
        ([5] * 9, "needs 10 counts.*got 9"),
        ([0] * 10, "All ten counts are zero"),
        ([5] * 9 + [np.nan], "bin 10 is missing"),
        ([0.1] * 10, "whole numbers"),
        ("lots", "list of 10 numbers"),
        ([10**6] * 10, "the limit is"),
    ],
)
def test_a_bad_description_is_named(counts, message):
    with pytest.raises(InputError, match=message):
        infer(counts)


def test_without_the_authors_file_descriptions_are_simulated():
    counts, laws = described_laws(None, seed=0)
    assert counts.shape == (86, 10) and (counts.sum(axis=1) == 50).all()
    assert len(np.unique(laws, axis=0)) == 9
