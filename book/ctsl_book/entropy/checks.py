"""Checks for the chapter on the CRP and entropy."""

from typing import Any

import numpy as np

from ctsl_book.exercises import close, function


def first_win(answer: Any) -> str:
    """``answer(alpha)`` is the least n at which the CRP beats a uniform guess on A^n BCD."""
    for alpha, expected in [(1.0, 7), (0.1, 12), (100.0, 4), (1e-6, 39)]:
        mistakes = {
            "That is the last n at which the CRP loses.": expected - 1,
            "That is the length of the sequence: n counts only the As.": expected + 3,
            "The CRP wins when its mean loss is below the uniform guess's 2 bits.": 1,
        }
        what = f"For alpha = {alpha:g}, your n"
        close(function(answer)(alpha), expected, what=what, mistakes=mistakes)
    return "The smaller alpha is, the more repeats the CRP needs to pay for B, C and D."


def gain_with_memory(answer: Any) -> str:
    """``answer(goals, alpha)`` is the mean gain of one CRP for each previous goal."""
    cases = [  # the probability of each goal, worked out on paper
        ("ABABA", 1.0, [1 / 4, 1 / 4, 1 / 4, 5 / 8, 5 / 8]),
        ("AAABACA", 2.0, [1 / 4, 1 / 4, 1 / 2, 1 / 8, 1 / 4, 1 / 10, 1 / 4]),
    ]
    for goals, alpha, chances in cases:
        bits = 2 + np.log2(chances)
        mistakes = {
            "That is the loss. The gain is 2 minus it.": 2 - bits.mean(),
            "That is the total: divide by the number of contexts.": bits.sum(),
            "The first context counts too.": bits[1:].mean(),
        }
        what = f"For {goals} with alpha = {alpha:g}, your gain"
        close(function(answer)(goals, alpha), bits.mean(), what=what, mistakes=mistakes)
    return "Now try it on ABCDABCD…, and on the same goals shuffled."
