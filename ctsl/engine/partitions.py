"""The hypotheses that a belief holds, and how they grow and are pruned.

A partition is a list of clusters, in the order in which they were started, and padded with the
empty one. Its score is its log prior (Eq 5) plus its clusters' log likelihoods (Eqs 6-8).
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from ctsl.engine.arrays import Bools, Floats, Ints, pick, true
from ctsl.engine.clusters import ClusterIds, Clusters, ContextIds
from ctsl.engine.lists import Lists, Owners, take

BeliefIds: TypeAlias = Ints  #: positions among all the beliefs of a batch

TIE = 1e-9  # scores this close are equal, and the earlier partition wins


def crp_weight(size: Ints, alpha: float | Floats) -> Floats:
    """The numerator of Eq 5 for a cluster of ``size`` contexts. Size 0 is a new cluster."""
    return np.where(size > 0, size, alpha)


class Partition(NamedTuple):
    clusters: ClusterIds  #: shape (partitions, the task's contexts), or twice that for a pair
    seats: Ints  #: the place in that list of each context's cluster, (partitions, contexts, sides)
    log_prior: Floats  #: up to a constant


class Partitions(Lists[Partition]):
    """Each belief's partitions, at ``most``. A belief that never ``merges`` contexts has one."""

    sides = 1  # the partitions in a hypothesis; a prior of one's own needs two

    def __init__(self, clusters: Clusters, alpha: Floats, merges: Bools, most: int) -> None:
        self.clusters, self.alpha, self.merges, self.most = clusters, alpha, merges, most
        self.capped = np.zeros(len(alpha), dtype=bool)
        seats = np.zeros((*clusters.items.members.shape, self.sides), dtype=np.int16)
        nothing = np.tile(clusters.empty[:, None], seats[0].size).astype(np.int32)
        super().__init__(Partition(nothing, seats, np.zeros(len(alpha))))

    def score(self, partitions: Partition) -> Floats:
        """The log of each one's posterior, up to a constant (Eq 4)."""
        return partitions.log_prior + self.clusters.log_likelihood(partitions.clusters)

    def holding(self, partitions: Partition, context: ContextIds) -> ClusterIds:
        """The cluster that holds a context, given one for each. Shape (partitions, sides)."""
        each = np.arange(len(context))
        return pick(partitions.clusters, each[:, None], pick(partitions.seats, each, context))

    def prune(self, beliefs: BeliefIds, ratio: float) -> None:
        """Keep the partitions that have more than 1 / ratio of the best one's posterior."""
        partitions, groups = self.read(beliefs)
        score = self.score(partitions)
        behind = groups.each(groups.largest(score)) - score
        kept = true((behind < np.log(ratio) - TIE) | (behind == 0))
        self.write(beliefs, take(partitions, kept), groups.owner[kept])

    def grow(self, beliefs: BeliefIds, newcomer: ContextIds) -> None:
        """Replace each partition by its children: the newcomer joins a cluster, or starts one.

        Say that a and b have been met, and c arrives. A parent has a seat for c at each of its
        clusters and at its first empty one. A child is the parent with that one cluster changed::

            parent           seat    child               prior times (Eq 5)
            {a b} {}  {}     0       {a b c} {}    {}    2
                             1       {a b}   {c}   {}    alpha
            {a}   {b} {}     0       {a c}   {b}   {}    1
                             1       {a}     {b c} {}    1
                             2       {a}     {b}   {c}   alpha
        """
        parents, groups = self.read(beliefs)
        size = self.clusters.items.size.take(parents.clusters)
        first_empty = np.arange(size.shape[1]) == size.argmin(axis=1, keepdims=True)
        seats = first_empty | ((size > 0) & groups.each(self.merges[beliefs])[:, None])
        seats[self._past_the_cap(beliefs, parents, groups.owner, seats.sum(axis=1))] = False

        parent, seat = seats.nonzero()
        children, owner = take(parents, parent), groups.owner[parent]
        self._seat(children, newcomer[owner], seat)
        children.log_prior[:] += np.log(crp_weight(size[seats], self.alpha[beliefs][owner]))
        self.write(beliefs, children, owner)

    def _seat(self, children: Partition, newcomer: ContextIds, seat: Ints, side: int = 0) -> None:
        """Put a newcomer into one cluster of each child."""
        each = np.arange(len(seat))
        children.clusters[each, seat] = self.clusters.joined(
            children.clusters[each, seat], newcomer
        )
        children.seats[each, newcomer, side] = seat

    def _past_the_cap(
        self, beliefs: BeliefIds, parents: Partition, owner: Owners, children: Ints
    ) -> Bools:
        """The parents that get no children, because better ones have used up the places."""
        childless = np.zeros(len(owner), dtype=bool)
        for crowded in true(np.bincount(owner, children) > self.most):
            rivals = true(owner == crowded)
            score = np.round(self.score(take(parents, rivals)) / TIE)
            ranked = rivals[np.argsort(-score, kind="stable")]
            childless[ranked[1:]] = children[ranked].cumsum()[1:] > self.most  # never the best
            self.capped[beliefs[crowded]] |= childless[rivals].any()
        return childless
