"""The paper's statements that hold for any sequence (Eqs 13-15), checked by enumeration."""

from collections import Counter
from itertools import combinations_with_replacement, product

import numpy as np
from scipy import special

from ctsl.analysis.information import conditional_entropy, entropy
from ctsl.analysis.prediction import bias
from ctsl_book.audit import claims
from ctsl_book.crp import prior as crp
from ctsl_book.shared.sequences import TIE


def measure(alpha: float) -> claims.Measured:
    """Whether each holds, and in how many cases."""
    grid = np.linspace(0.01, 0.99, 99)
    risk = -special.xlogy(grid[:, None], grid) - special.xlogy(1 - grid[:, None], 1 - grid)
    at_truth = risk.argmin(axis=1) == np.arange(grid.size)
    tables = list(combinations_with_replacement(product("ABC", "12"), 6))
    goals, mappings = np.moveaxis(np.array(tables), -1, 0)
    shared = entropy(mappings) - conditional_entropy(mappings, goals)  # I, with no floor at zero
    bounded = (shared > -TIE) & (shared < np.minimum(entropy(goals), entropy(mappings)) + TIE)
    reduced = conditional_entropy(goals, mappings) <= entropy(goals) + TIE
    error = max(abs(_enumerated_bias(seen, alpha) - bias(seen, alpha=alpha)) for seen in range(6))
    cases = {"risk": at_truth, "conditioning": reduced, "bounds": bounded}
    found = {name: (held.all(), f"{held.sum()} of {held.size}") for name, held in cases.items()}
    return found | {"eq14": (error < 1e-12, f"off by {error:.0e}")}


def _enumerated_bias(contexts: int, alpha: float) -> float:
    """Eq 5's probabilities for three goals minus the true ones, averaged over every history."""
    truth = np.array([0.5, 0.3, 0.2])
    return sum(
        truth[list(history)].prod()
        * (crp.predictive(list(Counter(history).values()), alpha)[:-1].sum() - truth.sum())
        for history in product(range(truth.size), repeat=contexts)
    )
