"""Checks for the chapter on the meta-agents."""

from typing import Any

import numpy as np

from ctsl_book.exercises import close, unaided


def coin_flip(answer: Any) -> str:
    """``answer`` is the mean and SD of a fair mixture of Simulation 1's two printed agents."""
    mistakes = {
        "That SD leaves out the gap between the two agents' means.": [236.35, 21.33],
        "That is the SD of an average of two runs, not of one or the other.": [236.35, 15.08],
        "Each agent's mean is only half the gap from the middle.": [236.35, 65.85],
        "Variances add, but SDs do not.": [236.35, 52.45],
    }
    close(answer, [236.35, 37.75], what="Your (mean, SD)", tolerance=0.5, mistakes=mistakes)
    return "The paper prints 235.2 (35.3) for one rule, and 237.2 (41.2) for the other."


def forgetful(answer: Any) -> str:
    """``answer(rewards, joint, independent, keep)`` is Pr(joint) when the log odds decay."""
    # The steps multiply the odds by 1/16, 1 and 4.
    steps = [0, 0, 1], [0.95, 0.3, 0.8], [0.2, 0.3, 0.2]
    for keep in (1, 0.5, 0):
        odds = 4 / 16 ** (keep**2)
        wrong_odds = {
            "That is Pr(independent).": 1 / odds,
            "That never forgets.": 1 / 4,
            "Shrink the log odds before each step, and not after it.": odds**keep,
            "The newest step should count most, and not the oldest.": 4 ** (keep**2) / 16,
            "A step without reward has probability 1 minus the forecast.": 4 * 4.75 ** (keep**2),
        }
        mistakes = {advice: x / (1 + x) for advice, x in wrong_odds.items()}
        got, what = unaided(answer)(*map(np.array, steps), keep), f"With keep = {keep}, Pr(joint)"
        close(got, odds / (1 + odds), what=what, mistakes=mistakes)
    long = np.zeros(2000, dtype=int), np.full(2000, 0.5), np.full(2000, 0.5)
    with np.errstate(all="ignore"):
        close(unaided(answer)(*long, 1), 0.5, what="After 2,000 equal forecasts, Pr(joint)")
    return "This agent can change its mind when the world changes, but it is never quite sure."


def information(answer: Any) -> str:
    """``answer(goals, mappings)`` is Eq 22 for the last of the contexts, in bits."""
    third = np.log2(3) - 2 / 3  # the entropy of AAB
    cases = [("ABAB", "1122", 0, 0), ("AABC", "1122", 0.5, 1), ("AAB", "122", third - 1, 0.2516)]
    for goals, mappings, bits, average in [*cases, ("BAAC", "1223", 1.5, 1.5)]:
        mistakes = {
            "That averages over all the mappings. Use only the last context's.": average,
            "Use logarithms to base 2.": bits * np.log(2),
            "Subtract the other way round.": -bits,
            "For one mapping, Eq 22 can be below zero.": max(bits, 0),
        }
        got = unaided(answer)(list(goals), list(mappings))
        what = f"For goals {goals} and mappings {mappings}, your answer"
        close(got, bits, what=what, tolerance=1e-4, mistakes=mistakes)
    return "It is below zero when this mapping's goals are more mixed than goals in general."
