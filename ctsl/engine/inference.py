"""Acting on a posterior: by a cluster drawn from it, or by an average over it."""

import numpy as np

from ctsl.engine.arrays import Floats, true
from ctsl.engine.belief import Posteriors
from ctsl.engine.clusters import ClusterIds
from ctsl.engine.lists import Owners
from ctsl.engine.partitions import BeliefIds

NEGLIGIBLE = 1e-12  # clusters less probable than this are left out of averages


def sample(posteriors: Posteriors, beliefs: BeliefIds, uniform: Floats) -> ClusterIds:
    """A cluster drawn from each belief's posterior, given a uniform number for each."""
    cluster, weight, groups = posteriors.posterior(beliefs)
    sums = weight.cumsum()
    passed = sums <= groups.each(uniform + (sums - weight)[groups.starts])
    passed[groups.starts - 1] = False  # whatever the rounding, no draw passes its last cluster
    return cluster.take(groups.starts + groups.total(passed), axis=0)


def plausible(
    posteriors: Posteriors, beliefs: BeliefIds, share: Floats | None = None
) -> tuple[Owners, ClusterIds, Floats]:
    """The clusters that matter, with their probabilities (times their owner's ``share``)."""
    cluster, weight, groups = posteriors.posterior(beliefs)
    weight = weight if share is None else weight * groups.each(share)
    matters = true(weight > NEGLIGIBLE)
    return groups.owner[matters], cluster[matters], weight[matters]


def average(values: Floats, owner: Owners, weight: Floats) -> Floats:
    """Each owner's weighted sum of ``values``."""
    firsts = owner.searchsorted(np.arange(owner[-1] + 1))
    return np.add.reduceat(values.T * weight, firsts, axis=-1).T
