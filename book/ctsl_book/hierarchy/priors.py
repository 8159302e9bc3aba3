"""Two hierarchical priors: the one that the chapter writes in its cells, and the franchise.

The franchise supposes that every context belongs to a hidden group, chosen by a Chinese restaurant
process. Each group keeps one record of its goals and one of its mappings. A record opens with half
an imaginary context, shared out by the number of groups that have used each cluster.
"""

from functools import lru_cache

import numpy as np

from ctsl.engine.arrays import Bools, Floats, Ints
from ctsl.engine.priors import Numbers
from ctsl.engine.schedule import Name

GROUPINGS_KEPT = 30


def normalised(weights: Floats | Ints, axis: int = -1) -> Floats:
    return np.asarray(weights / weights.sum(axis=axis, keepdims=True))


def crp(clusters: Numbers) -> Floats:
    """The chance of joining each old cluster or, last, a new one (Eq 5, with alpha = 1)."""
    return normalised(np.array([*map(clusters.count, sorted({*clusters})), 1]))


def hierarchical(goals: Numbers, mappings: Numbers, context: Name) -> Floats:
    """The mapping by popularity, then the goal by that mapping's record, with a strength of 1."""
    together = np.zeros((len({*goals}) + 1, len({*mappings}) + 1))
    for pair in zip(goals, mappings, strict=True):
        together[pair] += 1
    return normalised(together + crp(goals)[:, None], axis=0) * crp(mappings)


def franchise(goals: Numbers, mappings: Numbers, context: Name) -> Floats:
    """Each assignment's weight, summed over the likeliest groupings and the newcomer's group."""
    return np.asarray(_assignments(goals, mappings).sum(axis=(0, 1)))


def _in_group(members: Bools, clusters: Numbers) -> Floats:
    """Pr(cluster | group), as [grouping, group, cluster], from [grouping, group, context]."""
    uses = np.eye(len({*clusters}) + 1)[[*clusters]]
    counts = members @ uses
    groups_using = (counts > 0).sum(axis=1, keepdims=True)
    groups_using[..., -1] = 1  # for a new cluster
    return normalised(counts + 0.5 * normalised(groups_using))


@lru_cache(maxsize=1000)  # a hypothesis's children ask for its table one after another
def _assignments(goals: Numbers, mappings: Numbers) -> Floats:
    """The newcomer's weights, as [grouping, group, goal, mapping]."""
    group_of, weight = _groupings(goals, mappings)
    members = group_of[:, None] == np.arange(group_of.max(initial=-1) + 2)[:, None]
    size = members.sum(axis=2)
    size[range(len(size)), size.argmin(axis=1)] = 1  # the first empty one is the new group
    goal = _in_group(members, goals)
    mapping = _in_group(members, mappings)
    return np.asarray(np.einsum("h,hk,hkg,hkm->hkgm", weight, size, goal, mapping))


@lru_cache(maxsize=100_000)
def _groupings(goals: Numbers, mappings: Numbers) -> tuple[Ints, Floats]:
    """The likeliest ways to group the contexts so far, and their probabilities."""
    if not goals:
        return np.zeros((1, 0), dtype=int), np.ones(1)
    before = goals[:-1], mappings[:-1]
    weight = _assignments(*before)[:, :, goals[-1], mappings[-1]]  # where the last one went
    old, group = weight.nonzero()
    best = np.argsort(-weight[old, group], kind="stable")[:GROUPINGS_KEPT]
    group_of = np.column_stack([_groupings(*before)[0][old], group])
    return group_of[best], normalised(weight[old, group][best])
