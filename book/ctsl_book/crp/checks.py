"""Checks for the chapter on the Chinese restaurant process, by cases worked out on paper."""

from typing import Any

import numpy as np

from ctsl_book.exercises import close, function, require


def expected_clusters(answer: Any) -> str:
    """``answer(contexts, alpha)`` is the mean number of clusters under the prior."""
    mistakes = {
        "The first context finds N = 0, and always starts a cluster.": 77 / 60,
        "You left out the first context's cluster.": 13 / 12,
        "You seated one context too many.": 137 / 60,
        "N grows as the contexts arrive, so each has its own chance.": 4 / 5,
    }
    cases = [(4, 1.0, 25 / 12), (3, 2.5, 143 / 63), (1, 0.5, 1), (12, 1e9, 12), (12, 1e-9, 1)]
    for contexts, alpha, mean in cases:
        what = f"For {contexts} contexts and alpha = {alpha:g}, your result"
        named = mistakes if contexts == 4 else {}
        close(function(answer)(contexts, alpha), mean, what=what, mistakes=named)
    return "For many contexts it grows like alpha times their logarithm."


def share_a_cluster(answer: Any) -> str:
    """``answer(first, second, contexts, alpha)`` is the prior that two contexts sit together."""
    mistakes = {
        "That is the chance that they sit apart.": 0.8,
        "Partitions are not equally likely: weigh each by its prior.": 2 / 5,
        "They may share any cluster, not only the first.": 2 / 30,
    }
    cases = [((1, 2, 3, 4.0), 0.2), ((0, 5, 6, 0.25), 0.8), ((3, 1, 5, 1.5), 0.4)]
    for given, expected in cases:
        what = "For contexts {} and {} of {}, with alpha = {:g}, your result".format(*given)
        named = mistakes if given[2] == 3 else {}
        close(function(answer)(*given), expected, what=what, mistakes=named)
    return "Now find the formula. Does it depend on which two contexts you pick?"


def discounted(answer: Any) -> str:
    """``answer(sizes, alpha, discount)`` moves ``discount`` from each cluster to a new one."""
    mistakes = {
        "That is Eq 5: use the discount.": np.array([3, 1, 1, 1]) / 6,
        "Give what you took to the new cluster.": np.array([5, 1, 1, 2]) / 9,
        "The new cluster gets a discount from every old one.": np.array([5, 1, 1, 3]) / 10,
        "Divide by the sum, so that the chances add up to 1.": np.array([5, 1, 1, 5]) / 2,
    }
    cases = [
        ([3, 1, 1], 1.0, 0.5, np.array([5, 1, 1, 5]) / 12),
        ([2, 6], 2.0, 0.25, [0.175, 0.575, 0.25]),
        ([4], 0.5, 0.0, [8 / 9, 1 / 9]),
    ]
    for sizes, alpha, discount, expected in cases:
        given = np.array(sizes)
        what = f"For sizes {sizes}, alpha = {alpha:g} and discount = {discount:g}, your result"
        close(function(answer)(given, alpha, discount), expected, what=what, mistakes=mistakes)
        require(given.tolist() == sizes, "Leave the sizes as they were.")
    return "The more clusters it has seen, the more it expects another."
