"""Checks for the chapter that goes from model to experiment."""

from typing import Any

import numpy as np
from scipy import special

from ctsl.analysis.power import power_curve
from ctsl_book.exercises import close, function

__all__ = ["lapse", "power"]


def lapse(answer: Any) -> str:
    """``answer(p, lapse)`` is the log likelihood of presses to which the model gave chances p."""
    p, rate = np.array([0.9, 0.5, 1e-9, 0.7]), 0.1
    mixed = (1 - rate) * p + rate / 8
    mistakes = {
        "That leaves the lapses out.": np.log(p).sum(),
        "A lapse picks one of 8 keys, each with chance 1/8.": np.log(mixed + rate * 7 / 8).sum(),
        "There are 8 keys, though only 4 make a move.": np.log(mixed + rate / 8).sum(),
        "The model chooses only when there is no lapse.": np.log(p + rate / 8).sum(),
        "Mix the probabilities, and then take logs.": np.sum(
            (1 - rate) * np.log(p) - rate * np.log(8)
        ),
        "Use natural logs.": np.log2(mixed).sum(),
        "Add up the logs of all the presses.": np.log(mixed),
    }
    got = function(answer)(p.copy(), rate)
    close(got, np.log(mixed).sum(), what="For four presses, your total", mistakes=mistakes)
    return "A lapse rate puts a floor under every press."


def power(answer: Any) -> str:
    """``answer(contrasts, n, rng)`` is the share of resampled experiments that find the effect."""
    normal = special.ndtri(np.linspace(0.001, 0.999, 500))
    for effect, n in [(0.4, 20), (-0.3, 60)]:
        contrasts = 0.2 * (effect + normal)
        expected, one_sided = (
            power_curve(contrasts, [n], level=level)["power"].item() for level in (0.05, 0.1)
        )
        mistakes = {
            "That is the share of experiments that miss the effect.": 1 - expected,
            "Use the two-sided test, at p < 0.05.": one_sided,
            "An effect may have either sign. Use the two-sided test.": 0,
            "Each experiment tests only its own n participants.": 1,
        }
        got = function(answer)(contrasts, n, np.random.default_rng(n))
        what = f"For an effect of {effect} SDs and {n} participants, your power"
        close(got, expected, what=what, tolerance=0.05, mistakes=mistakes)
    return "Resampling needs no formula, so it works for any test."
