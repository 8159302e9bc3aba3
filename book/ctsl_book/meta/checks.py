"""Checks for the chapter on the meta-agents."""

import math
from typing import Any

import numpy as np

from ctsl_book.exercises import close, function

__all__ = ["coin_flip", "posterior"]


def posterior(answer: Any) -> str:
    """``answer(rewards, joint, independent, prior)`` is Pr(joint) by Eq 19."""
    rewards = np.array([0, 0, 1])
    joint, independent = np.array([0.7, 0.2, 0.4]), np.array([0.1, 0.5, 0.9])
    ratio = np.where(rewards, joint / independent, (1 - joint) / (1 - independent))
    for prior in (0.5, 0.8):
        odds = prior / (1 - prior)
        wrong_odds = {
            "That is Pr(independent).": 1 / (odds * ratio.prod()),
            "A step without reward has probability 1 minus the forecast.": (
                odds * (joint / independent).prod()
            ),
            "Steps without reward are evidence too.": odds * ratio[-1],
            "Multiply each likelihood by its prior.": ratio.prod(),
        }
        mistakes = {advice: x / (1 + x) for advice, x in wrong_odds.items()}
        got = function(answer)(rewards.copy(), joint.copy(), independent.copy(), prior)
        expected = odds * ratio.prod() / (1 + odds * ratio.prod())
        close(got, expected, what=f"With a prior of {prior}, your Pr(joint)", mistakes=mistakes)
    return "Only steps on which the two forecasts differ move the odds."


def coin_flip(answer: Any) -> str:
    """``answer`` is the mean and SD of a fair mixture of Simulation 1's two printed agents."""
    (low, low_sd), (high, high_sd) = (205.2, 20.2), (267.5, 22.4)
    mean, within = (low + high) / 2, math.hypot(low_sd, high_sd) / math.sqrt(2)
    mistakes = {
        "That SD leaves out the gap between the two agents' means.": [mean, within],
        "That is the SD of an average of two runs, not of one or the other.": [
            mean,
            within / math.sqrt(2),
        ],
        "Each agent's mean is only half the gap from the middle.": [
            mean,
            math.hypot(within, high - low),
        ],
    }
    expected = [mean, math.hypot(within, (high - low) / 2)]
    close(answer, expected, what="Your (mean, SD)", tolerance=0.5, mistakes=mistakes)
    return "The paper prints 235.2 (35.3) for one rule, and 237.2 (41.2) for the other."
