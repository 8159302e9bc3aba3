import numpy as np
import pytest
from scipy import special

from ctsl.analysis.power import power_curve
from ctsl.plots import power_curves


def with_effect(effect, n=400):
    x = np.random.default_rng(0).normal(size=n)
    return (x - x.mean()) / x.std(ddof=1) + effect


@pytest.mark.parametrize(("effect", "n", "level"), [(0.5, 12, 0.05), (-1, 5, 0.01), (0.1, 30, 0.2)])
def test_power_is_the_share_of_experiments_whose_t_test_rejects(effect, n, level):
    x = np.random.default_rng(0).normal(effect, size=(40_000, n))
    t = x.mean(axis=1) / x.std(axis=1, ddof=1) * np.sqrt(n)
    share = np.mean(2 * special.stdtr(n - 1, -np.abs(t)) < level)
    power = power_curve(with_effect(effect), [n], level=level).power[0]
    assert power == pytest.approx(share, abs=0.008)


def test_two_groups_are_tested_against_each_other():
    a, b = np.random.default_rng(0).normal(size=(2, 40_000, 10))
    t = (0.9 + a - b).mean(axis=1) / np.sqrt((a.var(axis=1, ddof=1) + b.var(axis=1, ddof=1)) / 10)
    share = np.mean(2 * special.stdtr(18, -np.abs(t)) < 0.05)
    power = power_curve(with_effect(3), [10], against=with_effect(3.9, 70)).power[0]
    assert power == pytest.approx(share, abs=0.008)


def test_with_no_effect_the_power_is_the_level():
    assert np.allclose(power_curve(with_effect(0), [2, 50, 10**6], level=0.1).power, 0.1)


def test_the_interval_covers_the_true_power_95_times_in_100():
    truth = power_curve(with_effect(0.6), [20]).power[0]
    samples = np.random.default_rng(0).normal(0.6, size=(400, 50))
    curves = (power_curve(sample, [20]).iloc[0] for sample in samples)
    assert np.mean([c.low <= truth <= c.high for c in curves]) == pytest.approx(0.95, abs=0.03)


def test_contrasts_that_do_not_vary_give_the_limits():
    assert np.allclose(power_curve([1, 1], [2, 10**6]).power, 1)
    assert np.allclose(power_curve([0, 0], [2, 10**6]).power, 0.05)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("contrasts", [1]),
        ("contrasts", [1, np.nan]),
        ("contrasts", [[1, 2], [3, 4]]),
        ("against", []),
        ("sizes", 20),
        ("sizes", []),
        ("sizes", [1]),
        ("level", 0),
        ("level", 5),
    ],
)
def test_bad_input_is_named(name, value):
    with pytest.raises((TypeError, ValueError), match=f"{name} must be"):
        power_curve(**{"contrasts": [0, 1, 3], "sizes": [10], name: value})


def test_the_figure_draws_each_curve_in_order_of_size():
    curve = power_curve(with_effect(0.5), [40, 10, 20])
    drawn = power_curves({"mine": curve}).axes[0].lines[-1]
    assert np.array_equal(drawn.get_xydata(), curve.iloc[[1, 2, 0], :2])
    for bad in (curve, {}, {"mine": curve.power}):
        with pytest.raises(ValueError, match="curves must be a dict"):
            power_curves(bad)


@pytest.mark.parametrize("level", [1e-6, 0.05, 0.9])
@pytest.mark.parametrize("effect", [0.3, 2.4, 5, 30])
def test_power_rises_to_one_without_a_gap(effect, level):
    sizes = [*range(2, 600), *range(600, 30_000, 97)]
    curve = power_curve(with_effect(effect), sizes, level=level)[["power", "low", "high"]]
    assert (np.diff(curve, axis=0) > -1e-9).all()
    assert np.allclose(curve.iloc[-1], 1)
