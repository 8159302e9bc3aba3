"""Checks for the chapter on mutual information."""

from typing import Any

import numpy as np

from ctsl.analysis.information import conditional_entropy, mutual_information
from ctsl.analysis.prediction import sequence_loss
from ctsl_book.exercises import close, function

__all__ = ["from_counts", "mean_loss"]


def mean_loss(answer: Any) -> str:
    """``answer(goals, alpha, kinds)`` is the CRP's mean loss in bits."""
    for goals, alpha, kinds in [("AAB", 1.0, 4), ("ABACABAA", 2.5, 3)]:
        expected = sequence_loss(goals, alpha=alpha, kinds=kinds)
        t = np.arange(len(goals))
        n = np.array([goals[:i].count(goal) for i, goal in enumerate(goals)])
        mistakes = {
            "That is the total: divide by the number of contexts.": expected * len(goals),
            "That is in nats: use log2.": expected * np.log(2),
            "A loss is minus the logarithm of the probability.": -expected,
            "Share alpha among the kinds: each gets alpha / kinds.": np.mean(
                np.log2((t + alpha) / (n + alpha))
            ),
            "Predict each goal before you count it.": np.mean(
                np.log2((t + 1 + alpha) / (n + 1 + alpha / kinds))
            ),
        }
        what = f"For {goals} with alpha = {alpha:g} and kinds = {kinds}, your loss"
        close(function(answer)(goals, alpha, kinds), expected, what=what, mistakes=mistakes)
    return "Run one of these for each mapping and you have joint clustering."


def from_counts(answer: Any) -> str:
    """``answer(counts)`` is the mutual information of a table of goals by mappings, in bits."""
    for table in ([[6, 2], [1, 3]], [[4, 0, 1], [0, 2, 1]]):
        counts = np.array(table)
        goals, mappings = np.indices(counts.shape).reshape(2, -1).repeat(counts.ravel(), axis=1)
        expected = mutual_information(goals, mappings)
        mistakes = {
            "That is in nats: use log2.": expected * np.log(2),
            "The sign is reversed: mutual information is never negative.": -expected,
            "That is H(R|T). Subtract it from H(R).": conditional_entropy(goals, mappings),
        }
        what = f"For the counts {table}, your result"
        close(function(answer)(counts), expected, what=what, mistakes=mistakes)
    return "Your function also copes with pairs that never occur."
