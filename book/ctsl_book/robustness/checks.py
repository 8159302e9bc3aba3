"""Checks for the chapter on where the model breaks."""

from typing import Any

import numpy as np

from ctsl_book.exercises import close, unaided


def marginal(answer: Any) -> str:
    """``answer(paid, unpaid)`` is a cell's marginal likelihood under a uniform prior."""
    for paid, unpaid, right in [(2, 3, 1 / 60), (0, 4, 1 / 5), (1, 1, 1 / 6), (5, 6, 1 / 5544)]:
        visits = paid + unpaid
        mistakes = {
            "That is the plug-in likelihood. Average over R instead.": (
                (paid / visits) ** paid * (unpaid / visits) ** unpaid
            ),
            "That counts every order of the outcomes. Score the one that happened.": (
                1 / (visits + 1)
            ),
            "Give the probability, and not its logarithm.": np.log(right),
        }
        got, what = unaided(answer)(paid, unpaid), f"marginal({paid}, {unpaid})"
        close(got, right, what=what, tolerance=right / 100, mistakes=mistakes)
    return "Unlike the plug-in likelihood, this rewards sharing."


def beta_needed(answer: Any) -> str:
    """``answer(gamma, distance, p)`` is the beta at which the softmax heads for the goal with p."""
    for gamma, distance, p, gap in [(0.5, 3, 0.9, 0.375), (0.25, 5, 0.75, 5 / 1024)]:
        beta = np.log(p / (1 - p)) / gap
        mistakes = {
            "The softmax uses e, so take natural logarithms.": beta / np.log(2),
            "Use the difference between the two values.": beta * (1 - gamma**2),
            "The move towards the goal has the power d - 1.": beta / gamma,
            "Both values are divided by 1 - gamma.": beta / (1 - gamma),
        }
        got, what = unaided(answer)(gamma, distance, p), f"beta_needed({gamma}, {distance}, {p})"
        close(got, beta, what=what, tolerance=beta / 100, mistakes=mistakes)
    return "Each further step to the goal multiplies the β that is needed by 1 / γ."
