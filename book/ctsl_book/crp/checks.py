"""Checks for the chapter on the Chinese restaurant process."""

from typing import Any

from ctsl.engine import crp
from ctsl_book.exercises import close, function

__all__ = ["expected_clusters"]


def expected_clusters(answer: Any) -> str:
    """``answer(contexts, alpha)`` is the mean number of clusters under the prior."""
    for contexts, alpha in [(4, 1.0), (5, 2.5), (1, 0.5)]:
        mean = _by_enumeration(contexts, alpha)
        last = alpha / (contexts + alpha)  # the chance that one more context would start its own
        mistakes = {
            "The first context finds N = 0, and always starts a cluster.": mean - 1 + last,
            "You left out the first context's cluster.": mean - 1,
            "You seated one context too many.": mean + last,
            "N grows as the contexts arrive, so each has its own chance.": contexts * last,
        }
        what = f"For {contexts} contexts and alpha = {alpha:g}, your result"
        close(function(answer)(contexts, alpha), mean, what=what, mistakes=mistakes)
    return "For many contexts it grows like alpha times their logarithm."


def _by_enumeration(contexts: int, alpha: float) -> float:
    return sum((max(p) + 1) * crp.prior(p, alpha) for p in crp.partitions(contexts))
