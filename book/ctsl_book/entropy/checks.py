"""Checks for the chapter on the CRP and entropy."""

from typing import Any

from ctsl_book.entropy.claims import losing, sweep
from ctsl_book.exercises import close, function

__all__ = ["first_win"]


def first_win(answer: Any) -> str:
    """``answer(alpha)`` is the least n at which the CRP beats a uniform guess on A^n BCD."""
    for alpha in (1.0, 0.2, 5.0):
        expected = losing(sweep(20, alpha=alpha)).index.max() + 1
        mistakes = {
            "That is the last n at which the CRP loses.": expected - 1,
            "That is the length of the sequence: n counts only the As.": expected + 3,
            "The CRP wins when its loss is below the uniform guess's 2 bits.": 1,
        }
        what = f"For alpha = {alpha:g}, your n"
        close(function(answer)(alpha), expected, what=what, mistakes=mistakes)
    return "The smaller alpha is, the more repeats the CRP needs to pay for B, C and D."
