"""Checks for the chapter on joint and independent clustering, by cases worked out on paper."""

from typing import Any

import numpy as np

from ctsl_book.exercises import close, function, require


def joint_posterior(answer: Any) -> str:
    """``answer(prior, rewards, mappings)`` is Eq 4 with the likelihood of Eq 8."""
    given = np.array([[0.5, 0.25, 0.25], [0.6, 0.2, 0.4], [0.1, 0.8, 0.3]])
    odds = {
        "You left out the prior.": [3, 8, 6],
        "You multiplied two posteriors, which counts the prior twice.": [6, 4, 3],
        "Multiply the likelihoods: a partition must explain both.": [14, 10, 7],
        "You left out the mappings.": [6, 1, 2],
        "You left out the rewards.": [2, 8, 3],
    }
    mistakes = {advice: np.divide(each, sum(each)) for advice, each in odds.items()}
    mistakes["Divide by the sum, so that the posterior adds up to 1."] = np.array([3, 4, 3]) / 100
    copy = given.copy()
    what = "For three partitions, your result"
    close(function(answer)(*copy), [0.3, 0.4, 0.3], what=what, mistakes=mistakes)
    require((copy == given).all(), "Leave the three arrays as they were: *= changes them.")
    tiny = np.array([[0.2] * 5, [1e-20, 3e-20, 0, 1e-40, 1e-20], [1e-30, 1e-30, 1, 1e-30, 4e-30]])
    with np.errstate(divide="ignore"):
        got = function(answer)(*tiny)
    what = "For five partitions with tiny likelihoods, as after a long run, your result"
    close(got, np.array([1, 3, 0, 0, 4]) / 8, what=what)
    return "One small likelihood is enough to sink a partition, whatever the other says."


def forecast_score(answer: Any) -> str:
    """``answer(presses, pseudo)`` is the log probability of each press, given those before it."""
    mistakes = {
        "Predict each press before you count it.": np.log(2 / 6 * 3 / 7),
        "Count each press once you have predicted it.": np.log(1 / 25),
        "There are five outcomes, so five pseudo-counts.": np.log(1 / 4 * 2 / 5),
        "Use natural logarithms.": np.log2(1 / 15),
        "Return the logarithm.": 1 / 15,
    }
    cases = [
        ([(0, 2), (0, 2)], 1.0, [1 / 5, 2 / 6]),
        ([(0, 2), (7, 2), (0, 4), (0, 2), (7, 2)], 0.5, [1 / 5, 1 / 5, 1 / 7, 1 / 3, 3 / 7]),
    ]
    for presses, pseudo, chances in cases:
        what = f"For the presses {presses} and pseudo = {pseudo:g}, your score"
        got = function(answer)(list(presses), pseudo)
        close(got, np.log(chances).sum(), what=what, mistakes=mistakes)
    return "The order of the presses makes no difference to this score."
