"""Acting on a posterior: by a cluster drawn from it, or by an average over it."""

import numpy as np

from ctsl.engine.arrays import Floats, Ints, true
from ctsl.engine.belief import Posteriors

NEGLIGIBLE = 1e-12  # clusters less probable than this are left out of averages


def sample(beliefs: Posteriors, which: Ints, uniform: Floats) -> Ints:
    """A cluster drawn from each belief's posterior, given a uniform number for each."""
    found, cluster, weight = beliefs.posterior(which)
    sums = weight.cumsum()
    passed = sums <= found.each(uniform + (sums - weight)[found.starts])
    passed[found.starts - 1] = False  # whatever the rounding, no draw passes its last cluster
    return cluster.take(found.starts + np.add.reduceat(passed, found.starts))


def plausible(
    beliefs: Posteriors, which: Ints, share: Floats | None = None
) -> tuple[Ints, Ints, Floats]:
    """The owner, number and probability (times its owner's ``share``) of clusters that matter."""
    found, cluster, weight = beliefs.posterior(which)
    weight = weight if share is None else weight * found.each(share)
    matters = true(weight > NEGLIGIBLE)
    return found.owner[matters], cluster[matters], weight[matters]


def average(values: Floats, owner: Ints, weight: Floats) -> Floats:
    """Each owner's weighted sum of ``values``."""
    firsts = owner.searchsorted(np.arange(owner[-1] + 1))
    return np.add.reduceat(values.T * weight, firsts, axis=-1).T
