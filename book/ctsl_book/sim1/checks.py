"""Checks for the chapter on Simulation 1."""

from typing import Any

import numpy as np

from ctsl_book.exercises import close, function, unaided


def dead_keys(answer: Any) -> str:
    """``answer(counts, wanted)`` is the chance of each key, by Pr(move | key) in Eq 11."""
    counts, wanted = np.zeros((8, 5)), np.array([0.6, 0.2, 0.15, 0.05])
    counts[0, 0], counts[1, 2], counts[1, 4], counts[4, 4], counts[5, 4] = 3, 2, 1, 1, 2
    for when, table in {"Before any press": 0 * counts, "After nine presses": counts}.items():
        seen = table[:, :4] + 0.01
        weights = seen @ wanted / (table.sum(axis=1) + 0.04)
        blind = seen @ wanted / seen.sum(axis=1)
        mistakes = {
            "Rescale the eight numbers, so that they add up to 1.": weights,
            "That is still Pr(key | move). Divide by the key's presses.": (
                seen / seen.sum(axis=0) @ wanted
            ),
            "A press that did nothing counts among the key's presses.": blind / blind.sum(),
        }
        got = unaided(answer)(table.copy(), wanted.copy())
        what = f"{when}, your answer"
        close(got, weights / weights.sum(), what=what, tolerance=1e-5, mistakes=mistakes)
    return "One wasted press now makes a key 26 times less likely than one never tried."


def pairs(answer: Any) -> str:
    """``answer(a, b)`` is the paired t statistic of ``a - b``, or 0 if the two are the same."""
    cases = [
        ([250.0, 281, 236, 301, 262], [231.0, 255, 229, 270, 249], 4.4471),
        ([204.0, 190, 233], [215.0, 188, 260], -1.4309),
    ]
    for first, second, t in cases:
        a, b, n = np.array(first), np.array(second), len(first)
        unpaired = (a - b).mean() / np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / n)
        mistakes = {
            "That is the unpaired t. Subtract run by run first.": unpaired,
            "Use the sample SD: std(ddof=1).": t * np.sqrt(n / (n - 1)),
            "Divide by the standard error: the SD over the root of n.": t / np.sqrt(n),
            "The sign says who is ahead. Subtract b from a, and keep it.": -t,
        }
        got, what = unaided(answer)(a, b), f"For {n} pairs of runs, your t"
        close(got, t, what=what, tolerance=1e-3, mistakes=mistakes)
    same = np.array([250.0, 281, 236])
    with np.errstate(all="ignore"):
        close(function(answer)(same, same.copy()), 0, what="For two equal agents, your t")
    return "Pairing cancels the luck that the two agents share."
