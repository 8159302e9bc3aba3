"""Checks for the chapter on learning full transitions."""

from typing import Any

import numpy as np

from ctsl_book.exercises import close, function

__all__ = ["estimate", "runs_needed"]


def estimate(answer: Any) -> str:
    """``answer(counts, here, c)`` is T for one cell and key: a probability for each next cell."""
    for seen, here, c in [([0.0, 3, 0, 1], 2, 0.5), ([0.0, 0, 0, 0], 1, 0.01)]:
        counts = np.array(seen)
        weights = counts + c * (np.arange(counts.size) == here)
        mistakes = {
            "Only staying put has a pseudo-count.": (counts + c) / (counts + c).sum(),
            "Divide by the total, so that the probabilities add up to 1.": weights,
            "The pseudo-count belongs in the total too.": weights / max(counts.sum(), 1),
            "Add the pseudo-count to the cell `here`.": counts / max(counts.sum(), 1),
        }
        what = f"For counts {seen} with here = {here} and c = {c}, your estimate"
        got = function(answer)(counts, here, c)
        close(got, weights / weights.sum(), what=what, mistakes=mistakes)
    return "A key that was never tried in a cell is expected to do nothing there."


def runs_needed(answer: Any) -> str:
    """``answer(gap, sd_a, sd_b)`` is how many runs give an unpaired test a power of 80%."""
    for gap, sd_a, sd_b in [(50, 300, 400), (20, 90, 150)]:
        needed = (2.8 / gap) ** 2 * (sd_a**2 + sd_b**2)
        mistakes = {
            "With 1.96 standard errors you would miss the gap half of the time.": needed * 0.49,
            "Variances add, but SDs do not.": (2.8 * (sd_a + sd_b) / gap) ** 2,
            "Add the two variances: do not average them.": needed / 2,
            "The standard error falls with the root of n, so square this.": np.sqrt(needed),
        }
        what = f"For a gap of {gap} with SDs of {sd_a} and {sd_b}, your number of runs"
        got = function(answer)(gap, sd_a, sd_b)
        close(got, needed, what=what, tolerance=2, mistakes=mistakes)
    return "Half the gap takes four times the runs."
