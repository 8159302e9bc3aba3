"""Checks for the chapter on learning full transitions."""

from typing import Any

import numpy as np

from ctsl_book.exercises import close, function, unaided


def hopeful(answer: Any) -> str:
    """``answer(counts, c)`` is T, with the pseudo-count spread over all the next cells."""
    counts = np.zeros((4, 2, 4))
    counts[1, 0, 0], counts[1, 0, 1], counts[2, 1, 3] = 3, 1, 1
    expected = np.full((4, 2, 4), 0.25)
    expected[1, 0], expected[2, 1] = [13 / 20, 5 / 20, 1 / 20, 1 / 20], [1 / 8, 1 / 8, 1 / 8, 5 / 8]
    staying, each = counts + np.eye(4)[:, None], counts + 1
    mistakes = {
        "The pseudo-count is still on staying put.": staying / staying.sum(2, keepdims=True),
        "The cells share c: they do not each get it.": each / each.sum(2, keepdims=True),
        "Each cell and key needs chances that add up to 1.": counts + 0.25,
    }
    got = unaided(answer)(counts.copy(), 1.0)
    close(got, expected, what="For four cells, two keys and c = 1, your T", mistakes=mistakes)
    close(unaided(answer)(counts[:3, :, :3].copy(), 0.01)[2, 1], [1 / 3] * 3, what="An untried row")
    return "An untried key might now lead to the goal, so the agent has a reason to try it."


def runs_needed(answer: Any) -> str:
    """``answer(gap, sd_a, sd_b)`` is how many runs give an unpaired test a power of 80%."""
    for gap, sd_a, sd_b, needed in [(50, 300, 400, 784), (-7, 150, 80, 4624)]:
        mistakes = {
            "With 1.96 standard errors you would miss the gap half of the time.": needed * 0.49,
            "Variances add, but SDs do not.": (2.8 * (sd_a + sd_b) / gap) ** 2,
            "Add the two variances: do not average them.": needed / 2,
            "The standard error falls with the root of n, so square this.": np.sqrt(needed),
            "That is the total. Give the runs for each agent.": 2 * needed,
        }
        what = f"For a gap of {gap} with SDs of {sd_a} and {sd_b}, your number of runs"
        got = function(answer)(gap, sd_a, sd_b)
        close(got, needed, what=what, tolerance=1.01, mistakes=mistakes)
    return "Half the gap takes four times the runs."
