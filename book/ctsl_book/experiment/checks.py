"""Checks for the chapter that goes from model to experiment."""

from statistics import NormalDist
from typing import Any

import numpy as np

from ctsl_book.exercises import close, function

#: An effect in SDs, the number of people, and the t test's power at p < 0.05 and at p < 0.1.
POWERS = [(0.4, 20, 0.397, 0.532), (-0.3, 60, 0.628, 0.742), (1.5, 4, 0.533, 0.735)]


def lapse(answer: Any) -> str:
    """``answer(p, lapse)`` is the log likelihood of presses to which the model gave chances p."""
    mistakes = {
        "That leaves the lapses out.": np.log([1, 0.5, 1e-9]).sum(),
        "A lapse picks one of 8 keys, each with chance 1/8.": np.log([1, 0.7, 0.4]).sum(),
        "There are 8 keys, though only 4 make a move.": np.log([0.7, 0.4, 0.1]).sum(),
        "The model chooses only when there is no lapse.": np.log([1.05, 0.55, 0.05]).sum(),
        "Mix the probabilities, and then take logs.": 0.6 * np.log(5e-10) - 1.2 * np.log(8),
    }
    cases = [
        ([1, 0.5, 1e-9], 0.4, [0.65, 0.35, 0.05]),
        ([0.5, 1e-30], 0.0, [0.5, 1e-30]),
        ([0.9, 0.0, 0.2, 0.4], 1.0, [1 / 8] * 4),
    ]
    for p, rate, chances in cases:
        logs = np.log(chances)
        mistakes |= {
            "Use natural logs.": logs.sum() / np.log(2),
            "Add up the logs of all the presses.": logs,
        }
        what = f"For p = {p} and lapse = {rate:g}, your total"
        close(function(answer)(np.array(p), rate), logs.sum(), what=what, mistakes=mistakes)
    return "A lapse rate puts a floor under every press."


def power(answer: Any) -> str:
    """``answer(contrasts, n, rng)`` is the share of resampled experiments that find the effect."""
    normal = np.array([NormalDist().inv_cdf((i + 0.5) / 500) for i in range(500)])
    for effect, n, expected, one_sided in POWERS:
        mistakes = {
            "Use the two-sided test, at p < 0.05.": one_sided,
            "That is the share of experiments that miss the effect.": 1 - expected,
            "An effect may have either sign. Use the two-sided test.": 0,
            "Each experiment tests only its own n participants.": 1,
        }
        got = function(answer)(0.2 * (effect + normal), n, np.random.default_rng(n))
        what = f"For an effect of {effect} SDs and {n} participants, your power"
        close(got, expected, what=what, tolerance=0.05, mistakes=mistakes)
    # The mean is zero, but a group of ten has none of the low tenth 0.9 ** 10 of the time.
    lopsided = np.where(np.arange(500) % 10, 0.2, -1.8) + normal / 100
    got = function(answer)(lopsided, 10, np.random.default_rng(0))
    advice = {"That assumes a bell curve. Draw from the contrasts themselves.": 0.05}
    what = "For lopsided contrasts and 10 participants, your power"
    close(got, 0.9**10, what=what, tolerance=0.05, mistakes=advice)
    return "Resampling needs no formula, so it works for any test."


def misses_by_trials(answer: Any) -> str:
    """``answer(goal, mapping, old, joint)`` is the mean misses when trials are counted."""
    old = [("A", "a", 2), ("A", "a", 2), ("B", "a", 5), ("B", "b", 1), ("C", "b", 6), ("D", "b", 1)]
    cases = [  # the misses, and what they would be if contexts were counted
        ("A", "a", False, 2, 0.5),
        ("C", "a", False, 0.5, 2.5),
        ("B", "a", True, 0, 1),
        ("D", "b", True, 1.5, 1),
        ("C", "a", True, 2.5, 2.5),
    ]
    for goal, mapping, joint, expected, by_contexts in cases:
        what = f"For goal {goal}, mapping {mapping} and joint = {joint} after {old}, your result"
        got = function(answer)(goal, mapping, list(old), joint)
        close(got, expected, what=what, mistakes={"Count trials, not contexts.": by_contexts})
    return "Now work out both contrasts, for both kinds of learner."
