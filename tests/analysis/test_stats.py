"""Estimates and tests, against SciPy's."""

import numpy as np
import pandas as pd
import pytest
import scipy.stats

from ctsl.analysis import stats
from ctsl.analysis.information import mutual_information
from ctsl.analysis.stats import Estimate
from ctsl_book.shared.words import p_text
from tests.agreement import agree

A, B = np.random.default_rng(0).normal([[10], [11]], [[1], [3]], (2, 30))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (stats.mean(A), scipy.stats.ttest_1samp(A, 0)),
        (stats.difference(A, B[:12]), scipy.stats.ttest_ind(A, B[:12], equal_var=False)),
        (stats.difference(A, B, paired=True), scipy.stats.ttest_rel(A, B)),
    ],
)
def test_against_scipy(ours, theirs):
    assert (ours.t, ours.df) == pytest.approx((theirs.statistic, theirs.df))
    assert ours.p == pytest.approx(theirs.pvalue, rel=1e-9, abs=0)
    assert ours.interval == pytest.approx(tuple(theirs.confidence_interval()))


def test_the_error_of_an_sd_is_its_spread_over_samples_even_with_a_long_tail():
    estimates = [stats.sd(x) for x in np.random.default_rng(0).exponential(size=(1000, 500))]
    spread = np.std([e.value for e in estimates])
    assert np.mean([e.se for e in estimates]) == pytest.approx(spread, rel=0.1)


def test_two_runs_without_variance():
    assert stats.mean([3, 3]).interval == (3, 3)
    assert stats.sd([3, 3]).interval == (0, 0)
    assert stats.difference([3, 3], [3, 3]).p == 1
    assert stats.difference([3, 3], [4, 4]).p == 0


def test_agreement_is_three_combined_standard_errors():
    assert agree(Estimate(0, 3), Estimate(15, 4))
    assert not agree(Estimate(0, 3), Estimate(15.1, 4))
    assert agree(Estimate(0, 3), Estimate(15.1, 4), rounding=0.5)


def test_formats():
    assert f"{Estimate(10, 1):.1f}" == "10.0 [8.0, 12.0]"
    assert list(map(p_text, (0.0751, 4.6e-76, 0))) == ["p = 0.075", "p = 5e-76", "p < 1e-300"]


@pytest.mark.parametrize("bad", [[], [1], [1, np.nan], [[1, 2], [3, 4]], "ab", None])
def test_bad_samples_are_refused(bad):
    with pytest.raises((TypeError, ValueError), match="sample must be"):
        stats.mean(bad)


def test_paired_samples_must_be_equally_long():
    with pytest.raises(ValueError, match="b must be as long as a"):
        stats.difference([1, 2], [1, 2, 3], paired=True)


@pytest.mark.parametrize(
    ("low", "high", "spec", "text"),
    [
        (-0.16, 7.66, "+.0f", "+3.8 [-0.2, +7.7]"),
        (-0.16, 7.66, "+z.0f", "+3.8 [-0.2, +7.7]"),
        (0.16, 7.66, "z.0f", "3.9 [0.2, 7.7]"),
        (-2, -0.004, "z.1f", "-1.002 [-2.000, -0.004]"),
        (-0.002, 0.1, ".0%", "4.9% [-0.2%, 10.0%]"),
        (-5.1, 5, "z.0f", "0 [-5, 5]"),
        (0, 0, ".1f", "0.0 [0.0, 0.0]"),
    ],
)
def test_rounding_never_hides_which_side_of_zero_an_interval_ends(low, high, spec, text):
    estimate = Estimate((low + high) / 2, (high - low) / 2 / scipy.stats.norm.ppf(0.975))
    assert format(estimate, spec) == text


def test_an_sd_has_no_negative_values_in_its_interval():
    estimate = stats.sd([1, 2, 100])
    assert estimate.interval == (0, Estimate(estimate.value, estimate.se, 2).interval[1])


@pytest.mark.filterwarnings("error")
def test_series_are_paired_by_their_labels():
    a, b = pd.Series(A), pd.Series(B)
    assert stats.difference(a, b.sort_values(), paired=True) == stats.mean(A - B)
    letters = pd.Series([*"AABB"])
    assert mutual_information(letters, letters[[0, 2, 1, 3]]) == 1
    with pytest.warns(UserWarning, match="paired by position") as caught:
        assert stats.difference(a, b.set_axis(range(1, 31)), paired=True) == stats.mean(A - B)
    assert caught[0].filename == __file__
