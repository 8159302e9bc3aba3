"""Checks for the chapter on robustness."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ctsl_book.exercises import close, function

__all__ = ["lead", "marginal"]


def lead(answer: Any) -> str:
    """``answer(table)`` is joint's mean advantage over independent at each beta of a sweep."""
    index = pd.MultiIndex.from_product(
        [["flat", "independent", "joint"], [1.0, 5.0], range(3)], names=["agent", "beta", "run"]
    )
    steps = [90, 80, 70, 50, 60, 55, 70, 75, 95, 40, 30, 35, 60, 62, 64, 45, 44, 58]
    table = pd.DataFrame({"steps": steps}, index).reset_index()
    means = table.pivot_table("steps", "beta", "agent")
    right = means["independent"] - means["joint"]
    mistakes = {
        "Fewer steps are better, so subtract joint's from independent's.": -right,
        "That pools the values of beta. Give one number for each.": right.mean(),
        "That is the total over the runs. Take the mean.": 3 * right,
        "That is joint's lead over the flat agent.": means["flat"] - means["joint"],
    }
    close(function(answer)(table), right, what="For a small sweep, your lead", mistakes=mistakes)
    return "Where this changes sign, the ranking changes."


def marginal(answer: Any) -> str:
    """``answer(paid, unpaid)`` is a cell's marginal likelihood under a uniform prior."""
    for paid, unpaid in [(2, 3), (0, 4), (1, 1)]:
        right, visits = special.beta(paid + 1, unpaid + 1), paid + unpaid
        mistakes = {
            "That is the plug-in likelihood. Average over R instead.": (
                (paid / visits) ** paid * (unpaid / visits) ** unpaid
            ),
            "That counts every order of the outcomes. Score the one that happened.": (
                1 / (visits + 1)
            ),
            "Give the probability, and not its logarithm.": np.log(right),
        }
        got, what = function(answer)(paid, unpaid), f"marginal({paid}, {unpaid})"
        close(got, right, what=what, tolerance=1e-3, mistakes=mistakes)
    return "Unlike the plug-in likelihood, this rewards sharing."
