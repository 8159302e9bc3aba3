"""Checks for the chapter on joint and independent clustering."""

from typing import Any

import numpy as np

from ctsl_book.exercises import close, function

__all__ = ["joint_posterior"]


def joint_posterior(answer: Any) -> str:
    """``answer(prior, rewards, mappings)`` is Eq 4 with the likelihood of Eq 8."""
    prior = np.array([1, 2, 2, 2, 4]) / 11
    rewards = np.array([0.6, 0.1, 0.3, 0.2, 0.4])
    mappings = np.array([0.05, 0.8, 0.1, 0.2, 0.7])
    product = prior * rewards * mappings
    mistaken = {
        "You left out the prior.": rewards * mappings,
        "You multiplied two posteriors, which counts the prior twice.": product * prior,
        "Multiply the likelihoods: a partition must explain both.": prior * (rewards + mappings),
        "You left out the mappings.": prior * rewards,
        "You left out the rewards.": prior * mappings,
    }
    mistakes = {advice: weights / weights.sum() for advice, weights in mistaken.items()}
    mistakes["Divide by the sum, so that the posterior adds up to 1."] = product
    got = function(answer)(prior.copy(), rewards.copy(), mappings.copy())
    close(got, product / product.sum(), what="For five partitions, your result", mistakes=mistakes)
    return "One small likelihood is enough to sink a partition, whatever the other says."
