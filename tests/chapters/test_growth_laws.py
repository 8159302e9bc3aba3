import numpy as np
import pandas as pd
import pytest

from ctsl_book.rooms import growth

X = np.arange(1, 7)
MEANS = {"linear": 10 + 30.0 * X, "exponential": 10 * np.exp(0.5 * X)}
RATES = {"linear": 30, "exponential": 0.5}


def sample(law, runs=100, seed=0, limit=np.inf):
    """Log-normal costs about a known mean. Half of a run's luck is shared by all its points."""
    rng = np.random.default_rng(seed)
    luck = (rng.normal(size=(runs, 1)) + rng.normal(size=(runs, len(X)))) / np.sqrt(2)
    cost = (MEANS[law] * np.exp(0.4 * luck - 0.4**2 / 2)).ravel()
    table = {"run": np.arange(runs).repeat(len(X)), "x": np.tile(X, runs)}
    return pd.DataFrame(table | {"cost": np.minimum(cost, limit), "finished": cost < limit})


def fit(table, law):
    return growth.fit(table, law, x="x", cost="cost")


@pytest.mark.parametrize(("law", "other"), [growth.LAWS, growth.LAWS[::-1]])
def test_the_true_law_is_recovered_and_leads(law, other):
    table = sample(law, runs=400)
    found = fit(table, law)
    assert abs(found.rate.value - RATES[law]) < 3 * found.rate.se
    assert found.mean(X) == pytest.approx(MEANS[law], rel=0.06)
    assert found.lead(fit(table, other)).t > 3


def test_unfinished_runs_do_not_flatten_the_fit():
    table = sample("exponential", runs=400, limit=120)
    rate = fit(table, "exponential").rate
    assert abs(rate.value - 0.5) < 3 * rate.se
    for mistaken in (table.assign(finished=True), table[table["finished"]]):
        assert fit(mistaken, "exponential").rate.value < 0.5 - 5 * rate.se


@pytest.mark.parametrize("law", growth.LAWS)
def test_the_error_is_the_jackknifes(law):
    table = sample(law, runs=30)
    left_out = [fit(table[table["run"] != run], law).rate.value for run in range(30)]
    assert fit(table, law).rate.se == pytest.approx(np.sqrt(29 * np.var(left_out)), rel=0.15)


@pytest.mark.parametrize("finished", [True, False])
def test_equal_costs_give_no_growth(finished):
    table = sample("linear", runs=3).assign(cost=50, finished=finished)
    for law in growth.LAWS:
        assert np.isfinite(fit(table, law).rate.interval).all()
    assert fit(table, "exponential").rate.value == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda table: table.assign(cost=0), "cost"),
        (lambda table: table.assign(cost=table["cost"].shift()), "cost"),
        (lambda table: table.drop(columns="finished"), "finished"),
        (lambda table: table[table["x"] < 3], "values of x"),
        (lambda table: table[table["run"] == 0], "number of runs"),
    ],
)
def test_bad_tables_are_refused(spoil, named):
    with pytest.raises(ValueError, match=named):
        fit(spoil(sample("linear", runs=3)), "linear")
