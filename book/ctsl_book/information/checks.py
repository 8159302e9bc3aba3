"""Checks for the chapter on mutual information, by cases worked out on paper."""

from typing import Any

import numpy as np

from ctsl_book.exercises import close, require, unaided

NAMES = ("independent", "joint")


def forecast(answer: Any) -> str:
    """``answer(counts, mapping, alpha)`` is the independent and the joint predictor's q."""
    table = [[3, 1, 0], [0, 2, 0], [1, 0, 0], [0, 0, 0]]
    cases = [
        (table, 1, 1.0, [np.array([17, 9, 5, 1]) / 32, np.array([5, 9, 1, 1]) / 16]),
        (table, 2, 2.0, [np.array([9, 5, 3, 1]) / 18, np.ones(4) / 4]),
        ([[1, 0, 4], [2, 0, 0]], 0, 0.5, [[0.7, 0.3], [5 / 14, 9 / 14]]),
    ]
    for counts, mapping, alpha, expected in cases:
        what = f"For the counts {counts}, mapping {mapping} and alpha = {alpha:g}, your"
        got = unaided(answer)(np.array(counts), mapping, alpha)
        require(len(got) == 2, "Return two forecasts: the independent one, and then the joint.")
        for name, ours, right, other in zip(NAMES, got, expected, expected[::-1], strict=True):
            mistakes = {"That is the other predictor's.": other}
            close(np.sum(ours), 1, what=f"{what} {name} forecast's total")
            close(ours, right, what=f"{what} {name} forecast", mistakes=mistakes)
    return "For a mapping that it has never seen, the joint predictor guesses blindly."


def from_counts(answer: Any) -> str:
    """``answer(counts)`` is the mutual information of a table of goals by mappings, in bits."""
    cases = [  # the counts, H(R) and H(R | T)
        ([[3, 1], [1, 3]], 1, 2 - 0.75 * np.log2(3)),
        ([[4, 0, 0], [0, 2, 1], [0, 0, 0], [0, 0, 1]], 2 - 3 / 8 * np.log2(3), 0.25),
        ([[1, 2, 5], [3, 6, 15]], 2 - 0.75 * np.log2(3), 2 - 0.75 * np.log2(3)),
    ]
    for table, entropy, left in cases:
        mistakes = {
            "That is in nats: use log2.": (entropy - left) * np.log(2),
            "The sign is reversed: mutual information is never negative.": left - entropy,
            "That is H(R|T). Subtract it from H(R).": left,
        }
        what = f"For the counts {table}, your result"
        with np.errstate(all="ignore"):
            got = unaided(answer)(np.array(table))
        close(got, entropy - left, what=what, mistakes=mistakes)
    return "Your function also copes with pairs that never occur."


def borrowing(answer: Any) -> str:
    """``answer(goals, mappings, alpha, kinds)`` is each loss under a hierarchical prior."""
    mistakes: dict[str, Any] = {
        "That is the joint predictor as it was.": -np.log2([1 / 4, 1 / 4, 1 / 8, 1 / 8]),
        "That is the independent predictor.": -np.log2([1 / 4, 5 / 8, 1 / 12, 5 / 16]),
        "Return the losses, not the probabilities.": [1 / 4, 5 / 8, 1 / 24, 5 / 32],
    }
    cases = [
        ("AABB", "1212", 1.0, 4, [1 / 4, 5 / 8, 1 / 24, 5 / 32]),
        ("ABAAB", "12112", 2.0, 2, [1 / 2, 1 / 3, 2 / 3, 4 / 5, 5 / 9]),
    ]
    for goals, mappings, alpha, kinds, chances in cases:
        what = f"For {goals} and {mappings} with alpha = {alpha:g} and kinds = {kinds}, your result"
        got = unaided(answer)(goals, mappings, alpha, kinds)
        close(got, -np.log2(chances), what=what, mistakes=mistakes)
    return "Now compare its mean loss with the other two predictors', at m = 0 and at m = n."
