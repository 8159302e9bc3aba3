"""Checks for the chapter on keys, moves and planning, by cases worked out on paper."""

from typing import Any

import numpy as np

from ctsl_book.exercises import close, function, require, unaided

ODDS = np.array([1, 4, 9, 16])
#: Q, beta and the chances. Only a shift by the largest Q keeps all of these in range.
EXTREMES: list[tuple[list[float], float, list[float]]] = [
    ([0.0, 1.0, 20.0, 40.0], 100.0, [0, 0, 0, 1]),
    ([-40.0, -40.0, -41.0, -60.0], 100.0, [0.5, 0.5, 0, 0]),
    ([20.0, 20 + np.log(3) / 1000, 0.0], 1000.0, [0.25, 0.75, 0]),
    ([1.0, 0.5, 0.75, 2.0], 0.0, [0.25] * 4),
]


def move_chances(answer: Any) -> str:
    """``answer(q, beta)`` is the softmax of Eq 10, even where ``exp(beta * q)`` overflows."""

    def attempt(q: Any, beta: float) -> tuple[Any, str]:
        with np.errstate(all="ignore"):
            got = np.asarray(unaided(answer)(np.array(q), beta), dtype=float)
        what = f"For Q = {np.round(q, 4).tolist()} and beta = {beta:g}, your result"
        advice = "Look at your exponents: none may be huge, and not all may be hugely negative."
        require(np.isfinite(got).all(), f"{what} overflows, or is 0/0. {advice}")
        return got, what

    mistakes = {
        "Multiply Q by beta.": np.sqrt(ODDS) / 10,
        "A larger Q should be more likely: check the sign.": 1 / ODDS / np.sum(1 / ODDS),
        "Divide by the sum, so that the chances add up to 1.": ODDS / 16,
    }
    got, what = attempt(np.log(ODDS) / 2, 2.0)
    close(got, ODDS / 30, what=what, mistakes=mistakes)
    for q, beta, expected in EXTREMES:
        got, what = attempt(q, beta)
        close(got, expected, what=what)
    return "It also survives a large beta."


def key_chances(answer: Any) -> str:
    """``answer(counts, p_move, pseudo)`` is Eq 11, from presses counted by key and move."""
    counts = np.array([[0.0, 0, 3, 0], [1, 0, 0, 0], [0, 0, 1, 0]])
    left, right = np.eye(4)[2:]
    advice = "That uses Pr(move | key). Make each move's column add up to 1 instead."
    by_row = np.array([4 / 7, 1 / 5, 2 / 5])
    mistakes = {
        advice: by_row,
        f"{advice} Then there is no need to rescale the result.": by_row / by_row.sum(),
        "Add pseudo to every count before you sum them.": np.array([4, 1, 2]) / 5,
    }
    cases = [
        (left, 1.0, np.array([4, 1, 2]) / 7),
        (right, 0.01, np.ones(3) / 3),
        (np.array([0.25, 0, 0.75, 0]), 0.5, np.array([116, 48, 56]) / 220),
    ]
    for p_move, pseudo, expected in cases:
        given = counts.copy()
        with np.errstate(all="ignore"):
            got = function(answer)(given, p_move.copy(), pseudo)
        what = f"For counts {counts.tolist()}, p_move {p_move.tolist()} and pseudo = {pseudo:g}"
        close(got, expected, what=f"{what}, your result", mistakes=mistakes)
        require((given == counts).all(), "Leave the counts as they were: += changes them.")
    return "A move that was never seen spreads its chance evenly over the keys."


def printed_rule(answer: Any) -> str:
    """``answer(counts, p_move)`` is Eq 11 with Pr(move | key), scaled to add up to 1."""
    # A key that goes left, one that goes right half the time, one that is dead, one untried.
    # The counts are so large that any small pseudo-count gives the same result.
    counts = 1e8 * np.array([[0, 0, 1, 0, 0], [0, 0, 0, 1, 1], [0, 0, 0, 0, 1], [0, 0, 0, 0, 0]])
    weights = np.array([4, 8, 0, 5]) / 20
    mistakes = {
        "Scale the weights so that they add up to 1.": weights,
        "That is the lesson's rule, with Pr(key | move).": [0.2, 0.8, 0, 0],
        "Presses that did nothing count in a key's total.": np.array([4, 16, 5, 5]) / 30,
    }
    with np.errstate(all="ignore"):
        got = function(answer)(counts, np.array([0, 0, 0.2, 0.8]))
    what = (
        "Key 0 goes left, key 1 goes right or does nothing, key 2 does nothing and key 3 is "
        "untried. For an agent that mostly wants to go right, your result"
    )
    close(got, weights / weights.sum(), what=what, mistakes=mistakes)
    return "This agent does not waste presses on keys that it knows to be dead."
