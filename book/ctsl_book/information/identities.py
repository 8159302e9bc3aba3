"""The paper's statements that hold for any sequence (Eqs 13-15), checked by enumeration."""

from collections import Counter
from dataclasses import replace
from itertools import combinations_with_replacement, product

import numpy as np
from scipy import special

from ctsl.analysis.information import conditional_entropy, entropy
from ctsl.analysis.prediction import bias
from ctsl.engine import crp
from ctsl_book.audit import claims
from ctsl_book.shared.sequences import TIE


def compare(alpha: float) -> claims.Claims:
    """The claims, with our verdicts."""
    grid = np.linspace(0.01, 0.99, 99)
    risk = -special.xlogy(grid[:, None], grid) - special.xlogy(1 - grid[:, None], 1 - grid)
    at_truth = risk.argmin(axis=1) == np.arange(grid.size)
    tables = list(combinations_with_replacement(product("ABC", "12"), 6))
    goals, mappings = np.moveaxis(np.array(tables), -1, 0)
    shared = entropy(mappings) - conditional_entropy(mappings, goals)  # I, with no floor at zero
    bounded = (shared > -TIE) & (shared < np.minimum(entropy(goals), entropy(mappings)) + TIE)
    reduced = conditional_entropy(goals, mappings) <= entropy(goals) + TIE
    error = max(abs(_enumerated_bias(seen, alpha) - bias(seen, alpha=alpha)) for seen in range(6))
    every = "true of every table of six contexts with three goals and two mappings"
    found = [
        claims.condition(
            "information.risk",
            "Eq 13",
            "The expected loss is least when the prediction is true.",
            printed="least at q = p",
            criterion="true on a grid of two-symbol distributions",
            ours=(at_truth.all(), f"{at_truth.sum()} of {grid.size}"),
        ),
        claims.condition(
            "information.eq14",
            "Eq 14",
            "The CRP's bias shrinks to zero with experience.",
            printed="−α / (α + N)",
            criterion="equal to the mean over all histories of up to five contexts",
            ours=(error < 1e-12, f"off by {error:.0e}"),
            note="This is the bias of Eq 5 summed over the existing clusters.",
        ),
        claims.condition(
            "information.conditioning",
            "Independent vs joint clustering",
            "Knowing T cannot raise the entropy of R.",
            printed="H(R|T) ≤ H(R)",
            criterion=every,
            ours=(reduced.all(), f"{reduced.sum()} of {len(tables)}"),
        ),
        claims.condition(
            "information.bounds",
            "Eq 15",
            "Mutual information is between zero and either entropy.",
            printed="0 ≤ I ≤ min(H(R), H(T))",
            criterion=every,
            ours=(bounded.all(), f"{bounded.sum()} of {len(tables)}"),
        ),
    ]
    return claims.Claims(replace(claim, identity=True) for claim in found)


def _enumerated_bias(contexts: int, alpha: float) -> float:
    """Eq 5's probabilities for three goals minus the true ones, averaged over every history."""
    truth = np.array([0.5, 0.3, 0.2])
    return sum(
        truth[list(history)].prod()
        * (crp.predictive(list(Counter(history).values()), alpha)[:-1].sum() - truth.sum())
        for history in product(range(truth.size), repeat=contexts)
    )
