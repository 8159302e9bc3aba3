import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ctsl_book.audit import comparisons

PRINTED = {"flat": (100.0, 10.0), "joint": (80.0, 10.0)}


@pytest.fixture
def table():
    luck, noise = np.random.default_rng(0).normal(0, 7, (2, 150, 3))
    return pd.DataFrame(
        [100, 80, 80] + luck[:, :1] + noise, columns=["flat", "joint", "independent"]
    )


def test_a_gap_is_the_paired_t_test(table):
    found, expected = (
        comparisons.gap(table, "joint", "flat"),
        stats.ttest_rel(table.flat, table.joint),
    )
    assert (found.t, np.log(found.p)) == pytest.approx((expected[0], np.log(expected[1])))


def test_a_printed_gap_is_students_test():
    found = comparisons.printed_gap({"a": (205.2, 20.2), "b": (267.4, 22.4)}, "a", "b")
    expected = stats.ttest_ind_from_stats(267.4, 22.4, 150, 205.2, 20.2, 150)
    assert (found.t, np.log(found.p)) == pytest.approx((expected[0], np.log(expected[1])))


def test_a_ranking_follows_the_data_and_admits_a_tie():
    table = pd.DataFrame({"flat": [30, 32, 31], "joint": [10, 13, 10], "meta": [13, 10, 13]})
    assert comparisons.ranking(table) == (
        "The joint agent averages 11 steps, against 12 for the meta agent and 31 for the flat "
        "agent. These runs cannot separate the joint and meta agents."
    )
    assert comparisons.ranking(-table).startswith("The flat agent")


def test_the_tables_put_ours_beside_the_printed_values(table):
    row = comparisons.beside(table, PRINTED).loc["Joint"]
    assert row["Printed mean"] == "80.0"
    assert row["Our mean [95% interval]"].startswith(f"{table.joint.mean():.1f} [")
    row = comparisons.differences(table, PRINTED).loc["Flat − joint"]
    assert row["Printed gap"].startswith("20.0,")
    assert row["Our gap [95%]"].startswith(f"{(table.flat - table.joint).mean():.1f} [")
