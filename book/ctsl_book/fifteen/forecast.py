"""What the theory says about a table. book/_static/forecast-model.js does the same in the page."""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import hypergeom

from ctsl.analysis.information import conditional_entropy, entropy, mutual_information
from ctsl.analysis.prediction import sequence_loss
from ctsl_book.fifteen.worlds import ALPHA, Counts
from ctsl_book.shared.sequences import KINDS

LEVEL = 0.05  # bits: a lead that would print as 0.0
LONGEST = 12  # how many times over a world can be repeated


def sequences(counts: Counts) -> tuple[list[int], list[int]]:
    """The goal and the mapping of each context in a table."""
    goals, mappings = np.indices(counts.shape)
    return goals.repeat(counts.ravel()).tolist(), mappings.repeat(counts.ravel()).tolist()


def information(counts: Counts) -> float:
    return float(mutual_information(*sequences(counts)))


def floors(counts: Counts) -> dict[str, float]:
    """The surprise that each predictor would have left if it knew the table's proportions."""
    goals, mappings = sequences(counts)
    return {"independent": entropy(goals), "joint": conditional_entropy(goals, mappings)}


def totals(counts: Counts) -> dict[str, float]:
    """Each predictor's total surprise in bits, which is the same in any order of arrival."""
    goals, mappings = sequences(counts)
    return {
        name: len(goals) * float(sequence_loss(goals, given=given, kinds=KINDS, alpha=ALPHA))
        for name, given in {"independent": None, "joint": mappings}.items()
    }


def winner(counts: Counts) -> str | None:
    """The predictor with less surprise in all, unless they are level."""
    bits = totals(counts)
    is_level = abs(bits["independent"] - bits["joint"]) < LEVEL
    return None if is_level else min(bits, key=bits.__getitem__)


def curves(counts: Counts) -> dict[str, NDArray[np.float64]]:
    """Each predictor's surprise at the 1st, 2nd, ... context, averaged over all their orders."""
    pooled = counts.sum(axis=1, keepdims=True)
    return {
        name: _mean_log(seen.sum(axis=0), ALPHA) - _mean_log(seen.ravel(), ALPHA / KINDS)
        for name, seen in {"independent": pooled, "joint": counts}.items()
    }


def _mean_log(sizes: Counts, weight: float) -> NDArray[np.float64]:
    """At each arrival, the mean of log2(weight + the earlier contexts of the newcomer's group)."""
    total = sizes.sum()
    earlier = np.arange(total)[:, None]
    mean = np.zeros(total)
    for size, groups in zip(*np.unique(sizes[sizes > 0], return_counts=True), strict=True):
        alike = np.arange(size)
        chances = hypergeom.pmf(alike, total - 1, size - 1, earlier) if total > 1 else [[1.0]]
        mean += groups * size / total * (chances @ np.log2(alike + weight))
    return mean
