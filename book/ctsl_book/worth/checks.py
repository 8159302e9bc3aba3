"""Checks for the chapter on what clustering is worth."""

from typing import Any

import numpy as np

from ctsl_book.exercises import close, unaided


def worth_a_walk(answer: Any) -> str:
    """The least chance of being right at which a walk of 6 steps beats a search of 24."""
    mistakes = {
        "That is the chance of being wrong.": 0.75,
        "The walk is paid for whether the guess is right or wrong.": 0.2,
    }
    close(answer, 0.25, tolerance=0.005, mistakes=mistakes)
    return "A guess can be wrong three times in four, and still break even."


def doubting(answer: Any) -> str:
    """``answer(unpaid, paid, doubt)`` is each cell's worth to an agent that half stops."""
    unpaid, paid, tried = np.array([0, 1, 3, 0]), np.array([0, 0, 1, 2]), [1 / 101, 101 / 401, 1]
    mistakes = {
        "The goal has been found, so the untried cell is worth `doubt`.": [1, *tried],
        "A cell that has paid has been tried too.": [0.3, *tried[:2], 0.3],
    }
    got = unaided(answer)(unpaid, paid, 0.3)
    close(got, [0.3, *tried], what="After a reward, your result", mistakes=mistakes)
    mistakes = {"Nothing has paid yet, so it must still hope for 1.": [0.3, 1 / 101, 1 / 301, 0.3]}
    got = unaided(answer)(unpaid, 0 * paid, 0.3)
    close(got, [1, 1 / 101, 1 / 301, 1], what="Before any reward, your result", mistakes=mistakes)
    return "A doubt of 1 is the paper's agent, and a doubt of 0 is the one that stops."
