"""Checks for the chapter on noise."""

from itertools import permutations
from typing import Any

import numpy as np

from ctsl_book.exercises import close, function, require


def confuse(answer: Any) -> str:
    """``answer(mappings, sigma, rng)`` swaps a digit for another with probability sigma."""
    errors = _errors(answer)
    require({seen for _, seen in errors} <= set("1234"), 'Return digits as text, from "1" to "4".')
    counts = [errors.count((true, seen)) for true, seen in permutations("1234", 2)]
    even = np.ptp(counts) < 8 * np.sqrt(np.mean(counts))
    require(even, "Each of the other three digits must be equally likely.")
    return "Now follow the gap as sigma goes from 0 to 1."


def wary(answer: Any) -> str:
    """``answer(joint, independent, clues)`` takes independent's loss where a clue is new."""
    joint, independent = np.arange(1.0, 7), np.arange(10.0, 70, 10)
    mistakes = {
        "That is the wrong way round.": [1, 20, 3, 40, 5, 60],
        "A clue is new the first time that it comes, even if it comes again.": [1, 2, 30, 4, 50, 6],
        "A real digit can be new too.": [1, 2, 30, 4, 5, 6],
        "Look at all the earlier clues, not only the last.": [10, 2, 30, 40, 50, 60],
    }
    clues = ["1", "1", "?2", "1", "2", "1"]
    got = function(answer)(joint.copy(), independent.copy(), clues.copy())
    what = f"For the clues {clues}, with losses of 1, 2, … and 10, 20, …, your result"
    close(got, [10, 2, 30, 4, 50, 6], what=what, mistakes=mistakes)
    return "Now compare it with the independent predictor, with and without noise."


def _errors(answer: Any) -> list[tuple[str, Any]]:
    """Each true digit and what it was taken for, once ``answer`` is found to err often enough."""
    mappings, rng, found = "1234" * 1000, np.random.default_rng(0), {}
    for sigma in (0.3, 0.0, 1.0, 0.8):
        seen = list(function(answer)(mappings, sigma, rng))
        require(len(seen) == len(mappings), "Return one label for each context, misread or not.")
        found[sigma] = [pair for pair in zip(mappings, seen, strict=True) if pair[0] != pair[1]]
        close(
            len(found[sigma]) / len(mappings),
            sigma,
            what=f"With sigma = {sigma:g}, the share of labels that you changed",
            tolerance=5 * np.sqrt(sigma * (1 - sigma) / len(mappings)),
            mistakes={
                "Sigma is the probability of misreading, not of getting it right.": 1 - sigma,
                "A label that is read correctly must stay exactly as it was.": 1,
                "A misread label must differ from the true one.": 0.75 * sigma,
            },
        )
    kept = {list(function(answer)("1111", 0.5, rng)).count("1") for _ in range(100)}
    require(
        len(kept) > 2, "Your errors hardly vary from call to call: draw from rng for each context."
    )
    return found[0.8]
