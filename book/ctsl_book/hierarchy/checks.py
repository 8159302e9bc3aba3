"""Checks for the chapter on whether one learner can win everywhere."""

from typing import Any

import numpy as np

from ctsl_book.exercises import close, unaided


def shrunk(answer: Any) -> str:
    """The hierarchical chance of a goal seen in 1 of 4 contexts, with 0.7 overall and λ = 2."""
    mistakes = {
        "That is the mapping's own record alone.": 0.25,
        "That is the answer for λ = 1.": 0.34,
        "That weighs the two sources equally, but one has four contexts behind it.": 0.475,
    }
    close(answer, 0.4, tolerance=0.005, mistakes=mistakes)
    return "It lies a third of the way from the mapping's own record, 0.25, to the overall 0.7."


def recent(answer: Any) -> str:
    """``answer`` is the independent prior, with each context fading by half at every arrival."""

    def table(goals: list[float], mappings: list[float]) -> Any:
        return np.outer(goals, mappings) / sum(goals) / sum(mappings)

    mistakes = {
        "Every context still counts 1.": table([2, 1, 1], [1, 2, 1]),
        "The latest context should count most.": table([1.5, 0.25, 1], [1, 0.75, 1]),
        "Goals go down the rows, and mappings across.": table([0.25, 1.5, 1], [0.75, 1, 1]),
    }
    got = np.asarray(unaided(answer)((0, 0, 1), (0, 1, 1), "new"), dtype=float)
    what = "For goals (0, 0, 1) and mappings (0, 1, 1), your table, scaled to sum to 1,"
    close(got / got.sum(), table([0.75, 1, 1], [0.25, 1.5, 1]), what=what, mistakes=mistakes)
    close(np.sign(unaided(answer)((), (), "first")), [[1]], what="For the first context, its sign")
    return "Agent(recent) would now run it on any task."
