"""Random-effects comparison, against closed forms, quadrature and simulated groups."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from ctsl.analysis import evidence
from ctsl.analysis.scoring import compare_group

pytestmark = pytest.mark.filterwarnings("error")


def scores(log_evidence):
    wide = pd.DataFrame(log_evidence).rename_axis(index="run", columns="agent").add_prefix("m")
    table = (wide - 10).stack().rename("log_likelihood").reset_index()
    return table.assign(presses=9, capped=False, at_chance=-1e5)


def group(log_evidence):
    return compare_group(scores(log_evidence), chance=False)


def test_clear_cut_participants_give_a_beta_distribution():
    result = group([[0, -900]] * 7 + [[-900, 0]] * 3).iloc[0]
    r = stats.beta(8, 4)
    p_equal = 2**-10 / (2**-10 + special.beta(8, 4))
    assert (result["wins"], result["p_equal"]) == pytest.approx((7, p_equal), rel=1e-9)
    expected = [r.mean(), *r.interval(0.95), r.sf(0.5), (1 - p_equal) * r.sf(0.5) + p_equal / 2]
    columns = ["frequency", "low", "high", "exceedance", "protected"]
    assert result[columns].tolist() == pytest.approx(expected, abs=0.006)


def test_no_evidence_leaves_the_prior():
    result = group(np.zeros((20, 4)))
    assert np.allclose(result[["frequency", "exceedance", "protected"]], 1 / 4, atol=0.01)
    assert np.allclose(result["p_equal"], 1 / 2)


@pytest.mark.parametrize(
    "log_evidence",
    [np.random.default_rng(0).normal([1, 0.5, 0], 2, (15, 3)), np.tile([0.1, 0, -50], (30, 1))],
    ids=["mixed", "two agents nearly alike"],
)
def test_against_quadrature(log_evidence):
    a, b = (np.indices((300, 300)).reshape(2, -1) + np.array([[0.31], [0.38]])) / 300
    r = np.column_stack([a, b, 1 - a - b])[a + b < 1]
    likelihood = np.prod(r @ np.exp(log_evidence).T, axis=1)
    weight, null = likelihood / likelihood.sum(), np.exp(log_evidence).mean(axis=1).prod()
    result = group(log_evidence)
    assert np.allclose(result["frequency"], weight @ r, atol=0.005)
    assert np.allclose(result["exceedance"], np.bincount(r.argmax(axis=1), weight), atol=0.01)
    assert np.allclose(result["p_equal"], null / (null + likelihood.mean()), atol=0.01)


def test_the_probabilities_are_calibrated_on_groups_drawn_from_the_model(monkeypatch):
    monkeypatch.setattr(evidence, "DRAWS", 500)
    rng, said, right = np.random.default_rng(0), [], []
    for r in rng.dirichlet(np.ones(3), 600):
        seen = rng.normal(1.5 * np.eye(3)[rng.choice(3, 10, p=r)])  # a noisy sign of each kind
        draws, _ = evidence.sample_frequencies(special.softmax(1.5 * seen, axis=1), rng)
        exceedance = np.bincount(draws.argmax(axis=1)) / len(draws)
        said.append(exceedance.max())
        right.append(exceedance.argmax() == r.argmax())
    assert np.mean(right) == pytest.approx(np.mean(said), abs=3 * np.sqrt(0.25 / 600))


def test_one_extreme_participant_does_not_decide_and_chance_is_listed():
    result = compare_group(scores([[0, -5]] * 11 + [[-5000, 0]])).set_index("agent")
    assert result["wins"].to_dict() == {"m0": 11, "m1": 1, "chance": 0}
    assert result.loc["m0", "protected"] > 0.95


@pytest.mark.parametrize(("a", "b"), [(20, 10), (15, 15)])
def test_chance_takes_no_protection_away_if_nobody_follows_it(a, b):
    result = compare_group(scores([[0, -900]] * a + [[-900, 0]] * b)).set_index("agent")
    p_equal = 2.0 ** -(a + b) / (2.0 ** -(a + b) + special.beta(a + 1, b + 1))
    protected = (1 - p_equal) * stats.beta(a + 1, b + 1).sf(0.5) + p_equal / 2
    assert result.loc["m0", "p_equal"] == pytest.approx(p_equal)
    assert result["protected"].tolist() == pytest.approx([protected, 1 - protected, 0], abs=0.006)


def test_people_who_press_at_random_say_nothing_of_the_agents_but_may_be_the_commonest():
    clear, lost = [[0, -900]] * 4 + [[-900, 0]] * 2, [[-2e5, -2e5]] * 20
    result = compare_group(scores(clear + lost)).set_index("agent")
    assert np.allclose(result["p_equal"], group(clear)["p_equal"][0])
    assert result["protected"].tolist() == pytest.approx([0, 0, 1], abs=0.006)


def test_an_evenly_split_population_is_seldom_given_a_winner(monkeypatch):
    monkeypatch.setattr(evidence, "DRAWS", 1000)
    rng = np.random.default_rng(0)
    groups = [compare_group(scores(-900 * np.eye(2)[rng.choice(2, 30)])) for _ in range(40)]
    exceedance, protected, p_equal = (
        np.array([table[column].max() for table in groups])
        for column in ("exceedance", "protected", "p_equal")
    )
    assert np.mean(protected > 0.9) <= 0.05 < np.mean(exceedance > 0.9)
    assert np.median(p_equal) > 0.5


def test_the_seed_fixes_the_sample():
    first, again, other = (compare_group(scores([[0, -1]]), seed=seed) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


def test_a_run_that_lacks_an_agent_is_left_out():
    table = scores([[0, -5], [-1, 0], [-9, 0]])
    with pytest.warns(UserWarning, match="0 rows for run 2"):
        pd.testing.assert_frame_equal(compare_group(table[:-1]), compare_group(table[:-2]))
