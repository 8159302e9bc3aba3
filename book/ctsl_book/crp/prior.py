"""The Chinese restaurant process (CRP), the prior over ways to cluster contexts.

A new context joins a cluster in proportion to the contexts already in it, and starts its own in
proportion to alpha (Eq 5). Multiplying those terms as the contexts arrive gives the prior of a
whole partition, which turns out not to depend on their order.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import gammaln

from ctsl.engine import checks
from ctsl.engine.arrays import Floats
from ctsl.engine.partitions import crp_weight as weight

MAX_LISTED = 10


def predictive(sizes: Sequence[int], alpha: float) -> Floats:
    """Probability that the next context joins each cluster or, last, starts a new one (Eq 5)."""
    listed = checks.items("sizes", sizes, "a list of cluster sizes", least=0)
    with_new = np.array([*(checks.whole("each of sizes", n, 1) for n in listed), 0])
    weights = weight(with_new, checks.number("alpha", alpha, 0, ends="(]"))
    return weights / weights.sum()


def partitions(contexts: int) -> list[tuple[int, ...]]:
    """Every partition of up to 10 contexts, each as its contexts' cluster numbers."""
    found: list[tuple[int, ...]] = [(0,)]
    for _ in range(checks.whole("contexts", contexts, 1, MAX_LISTED) - 1):
        found = [(*p, cluster) for p in found for cluster in range(max(p) + 2)]
    return found


def prior(partition: Sequence[int], alpha: float) -> float:
    """Prior probability of a partition, given as each context's cluster number."""
    listed = checks.items("partition", partition, "a list of cluster numbers")
    _, sizes = np.unique([checks.whole("each of partition", k) for k in listed], return_counts=True)
    alpha = checks.number("alpha", alpha, 0, ends="(]")
    clusters = np.log(alpha) + gammaln(sizes)
    return float(np.exp(clusters.sum() - np.log(alpha + np.arange(sizes.sum())).sum()))
