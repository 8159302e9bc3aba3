"""The CRP's loss: its closed forms against scoring symbol by symbol, enumeration and simulation."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar

from ctsl.analysis import stats
from ctsl.analysis.information import conditional_entropy
from ctsl.analysis.prediction import best_alpha, bias, learning_curve, sequence_loss, symbol_losses
from tests.agreement import agree

GOALS, MAPPINGS = "A" * 20 + "BCD", "1" * 19 + "2341"


def test_losses_worked_with_a_pencil():
    assert 2 ** -symbol_losses("AABB", kinds=4) == pytest.approx([1 / 4, 5 / 8, 1 / 12, 5 / 16])
    joint = symbol_losses("AABB", given="1122", kinds=4)
    assert 2**-joint == pytest.approx([1 / 4, 5 / 8, 1 / 4, 5 / 8])


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(
    st.lists(st.tuples(st.sampled_from("ABC"), st.integers(0, 2)), min_size=1, max_size=20),
    st.floats(-9, 9),
    st.permutations([None, (0, 5), "left"]),
)
def test_the_closed_form_is_the_mean_loss_in_any_order_and_labelling(pairs, power, labels):
    a, b = zip(*pairs, strict=True)
    c, d = zip(*[(r.lower(), labels[t]) for r, t in sorted(pairs)], strict=True)
    options = {"kinds": 3, "alpha": 10**power}
    loss = sequence_loss(a, given=b, **options)
    assert loss == pytest.approx(symbol_losses(a, given=b, **options).mean())
    assert loss == pytest.approx(symbol_losses(c, given=d, **options).mean())
    assert loss >= conditional_entropy(a, b) - 1e-9  # no predictor beats the true frequencies


def noisy(mappings, wrong, misread):
    return [
        (("new", i) if misread == "fresh" else "new") if bad else mapping
        for i, (mapping, bad) in enumerate(zip(mappings, wrong, strict=True))
    ]


@pytest.mark.parametrize("misread", ["fresh", "shared"])
@pytest.mark.parametrize("sigma", [0, 0.3, 1])
def test_noise_against_every_pattern_of_errors(misread, sigma):
    goals, mappings, options = "AABABC", "112123", {"kinds": 4, "alpha": 0.7}
    patterns = np.array(list(product([False, True], repeat=6)))
    copies = [noisy(mappings, wrong, misread) for wrong in patterns]
    chance = np.where(patterns, sigma, 1 - sigma).prod(axis=1)
    expected = chance @ symbol_losses(goals, given=copies, **options).mean(axis=1)
    exact = sequence_loss(goals, given=mappings, noise=sigma, misread=misread, **options)
    assert exact == pytest.approx(expected)


@pytest.mark.parametrize("misread", ["fresh", "shared"])
def test_noise_against_simulation(misread):
    errors = np.random.default_rng(0).random((1000, len(GOALS))) < 0.6
    copies = [noisy(MAPPINGS, wrong, misread) for wrong in errors]
    simulated = stats.mean(symbol_losses(GOALS, given=copies, kinds=4).mean(axis=1))
    exact = sequence_loss(GOALS, given=MAPPINGS, kinds=4, noise=0.6, misread=misread)
    assert agree(simulated, stats.Estimate(exact, 0))


def test_the_learning_curve_against_simulation():
    draws = np.random.default_rng(0).integers(len(GOALS), size=(1500, 12))
    goals, mappings = (np.array(list(sequence))[draws] for sequence in (GOALS, MAPPINGS))
    simulated = symbol_losses(goals, given=mappings, kinds=4, alpha=2)
    exact = learning_curve(GOALS, given=MAPPINGS, kinds=4, alpha=2, contexts=12)
    assert exact[0] == pytest.approx(2)
    for context in (1, 5, 11):
        assert agree(stats.mean(simulated[:, context]), stats.Estimate(exact[context], 0))


def test_bias_against_simulation():
    counts = np.random.default_rng(0).binomial(10, 0.3, size=4000)
    simulated = stats.mean(counts / (10 + 2) - 0.3)
    assert agree(simulated, stats.Estimate(0.3 * bias(10, alpha=2), 0))
    assert bias([0, 3], alpha=[[1], [3]]) == pytest.approx(np.array([[-1, -1 / 4], [-1, -1 / 2]]))


def test_sequences_alpha_and_noise_broadcast():
    goals, mappings = [list("AAB"), list("ABABC")], [list("112"), list("11122")]
    alphas, sigmas = np.array([0.5, 1, 4]), np.array([0, 0.2, 0.5, 1])
    losses = sequence_loss(
        goals, given=mappings, kinds=3, alpha=alphas[:, None, None], noise=sigmas[:, None]
    )
    assert losses.shape == (3, 4, 2)
    for i, j, k in np.ndindex(losses.shape):
        alone = sequence_loss(
            goals[k], given=mappings[k], kinds=3, alpha=alphas[i], noise=sigmas[j]
        )
        assert losses[i, j, k] == pytest.approx(alone)


def test_the_best_alpha_is_the_minimum():
    def loss(alpha):
        return symbol_losses(GOALS, given=MAPPINGS, kinds=4, alpha=alpha).mean()

    found = minimize_scalar(loss, bounds=(0.01, 100))
    assert best_alpha(GOALS, given=MAPPINGS, kinds=4) == pytest.approx(found.x, rel=1e-4)
    assert sequence_loss(GOALS, given=MAPPINGS, kinds=4, alpha="best") == pytest.approx(found.fun)


def test_the_best_alpha_can_lie_at_either_limit():
    assert list(best_alpha([list("AAABCD"), list("AAAA"), ["A"]], kinds=4)) == [np.inf, 0, np.inf]
    assert sequence_loss("AAABCD", kinds=4, alpha=np.inf) == 2
    assert sequence_loss("AAAA", kinds=4, alpha="best") == pytest.approx(2 / 4)


@pytest.mark.parametrize(
    ("name", "value"),
    [("alpha", bad) for bad in (0, -1, np.nan, [], [1, 0], [[1], [1, 2]], "fit", None, True)]
    + [("kinds", bad) for bad in (1, 2.5, "4", None)]
    + [("noise", bad) for bad in (-0.1, 1.1, np.nan, np.inf, "0.5")]
    + [("misread", "Fresh"), ("given", "1")],
)
def test_bad_options_are_refused_by_name(name, value):
    with pytest.raises((TypeError, ValueError), match=f"^{name}.* must be"):
        sequence_loss("AB", **{"kinds": 2, "given": "12", name: value})


def test_other_refusals():
    with pytest.raises(ValueError, match="noise must be 0 unless"):
        sequence_loss("AB", kinds=2, noise=0.5)
    with pytest.raises(ValueError, match="contexts must be"):
        learning_curve("AB", kinds=2, contexts=10**6)
    with pytest.raises(ValueError, match="contexts must be"):
        bias(-1)
