"""Entropy and mutual information: known values, theorems, and what counts as a symbol."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctsl.analysis.information import conditional_entropy, entropy, mutual_information

PAIRS = st.lists(st.tuples(st.sampled_from("ABCD"), st.integers(0, 3)), min_size=1, max_size=25)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=50)


def test_known_values():
    assert entropy("AAAA") == 0
    assert entropy("AABC") == pytest.approx(1.5)
    assert conditional_entropy("ABAA", "1122") == pytest.approx(0.5)
    assert mutual_information("AABB", "1212") == 0
    assert mutual_information("AABBCCDD", "11223344") == pytest.approx(2)


@seeded
@given(PAIRS)
def test_mutual_information_is_eq_15_and_obeys_its_bounds(pairs):
    a, b = zip(*pairs, strict=True)
    terms = [np.log2(pairs.count((r, t)) * len(pairs) / a.count(r) / b.count(t)) for r, t in pairs]
    shared = mutual_information(a, b)
    assert shared == pytest.approx(np.mean(terms), abs=1e-11)
    assert shared == pytest.approx(mutual_information(b, a), abs=1e-11)
    assert 0 <= shared <= min(entropy(a), entropy(b)) + 1e-11
    assert entropy(pairs) == pytest.approx(entropy(b) + conditional_entropy(a, b), abs=1e-11)


@seeded
@given(PAIRS, st.permutations([None, (0, 5), "left", 2.5]))
def test_relabelling_and_reordering_change_nothing(pairs, labels):
    a, b = zip(*pairs, strict=True)
    c, d = zip(*[(r.lower(), labels[t]) for r, t in sorted(pairs)], strict=True)
    assert mutual_information(c, d) == pytest.approx(mutual_information(a, b), abs=1e-11)


def test_a_batch_gives_one_result_per_row():
    assert entropy([list("AB"), list("ABCD"), ["A"]]) == pytest.approx([1, 2, 0])
    mappings = np.array([[1, 2, 1, 2], [1, 1, 2, 2]])
    assert mutual_information("AABB", mappings) == pytest.approx([0, 1])
    assert mutual_information(mappings, "AABB") == pytest.approx([0, 1])


def test_tuples_words_and_columns_are_single_sequences():
    assert entropy([(0, 0), (5, 5)]) == entropy(["up", "down"]) == entropy(pd.Series([3, 4])) == 1


@pytest.mark.parametrize(
    "bad", ["", [], [[]], None, 3, [1.0, np.nan], [{}], {"A", "B"}, ["A", []], pd.DataFrame([[1]])]
)
def test_bad_sequences_are_refused_by_name(bad):
    with pytest.raises((TypeError, ValueError), match="symbols must be"):
        entropy(bad)
    with pytest.raises((TypeError, ValueError), match="b must be"):
        mutual_information("AB", bad)


def test_lengths_must_match():
    with pytest.raises(ValueError, match="given must be as long as symbols"):
        conditional_entropy("AAB", "12")
