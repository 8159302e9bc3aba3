"""The hypotheses that a belief holds, and how they grow and are pruned.

A partition is a list of clusters, in the order in which they were started, and padded with the
empty one. Its score is its log prior (Eq 5) plus its clusters' log likelihoods (Eqs 6-8).

Steps change only the cluster that holds the current context. So a partition notes that cluster, its
*holder*, and keeps the *rest* of its score ready summed.
"""

from typing import NamedTuple

import numpy as np

from ctsl.engine.arrays import Bools, Floats, Ints, pick, true
from ctsl.engine.clusters import BeliefIds, ClusterIds, Clusters, ContextIds
from ctsl.engine.lists import Lists, Owners, grouped, take

TIE = 1e-9  # scores this close are equal, and the earlier partition wins


def crp_weight(size: Ints, alpha: float | Floats) -> Floats:
    """The numerator of Eq 5 for a cluster of ``size`` contexts. Size 0 is a new cluster."""
    return np.where(size > 0, size, alpha)


class Partition(NamedTuple):
    clusters: ClusterIds  #: shape (partitions, the task's contexts), or twice that for a pair
    seats: Ints  #: the place in that list of each context's cluster; the same shape
    taken: Ints  #: how many places in that list are not padding
    holder: ClusterIds  #: the cluster of the current context, shape (partitions, sides)
    rest: Floats  #: the score without the holder's log likelihood


def past_the_cap(score: Floats, children: Ints, cap: int) -> Bools:
    """The parents that get no children, because better ones have used up the ``cap`` places.

    Of parents that tie, the earlier are served first. The very first is served however many it has.
    """
    ranked = np.argsort(-score)
    edge = score[ranked[(children[ranked].cumsum() > cap).argmax()]]  # the first not to fit
    childless = score <= edge + TIE
    tied = true(childless & (score >= edge - TIE))
    used = children[~childless].sum()
    childless[tied] = used + children[tied].cumsum() > cap
    if not used:
        childless[tied[0]] = False
    return childless


class Partitions(Lists[Partition]):
    """Each belief's partitions. A belief that never ``merges`` contexts has only one."""

    sides = 1  # the partitions in a hypothesis; a prior of one's own needs two

    def __init__(
        self, clusters: Clusters, alpha: Floats, merges: Bools, ratio: float | None, cap: int
    ) -> None:
        self.clusters = clusters
        self.alpha = alpha
        self.merges = merges
        self.ratio = ratio
        self.cap = cap
        self.capped = np.zeros(len(alpha), dtype=bool)
        beliefs, self.contexts = clusters.items.members.shape
        width = self.contexts * self.sides
        empty = clusters.empty[:, None]
        first = Partition(
            clusters=empty.repeat(width, axis=1).astype(np.int32),
            seats=np.zeros((beliefs, width), dtype=np.min_scalar_type(width)),
            taken=np.zeros(beliefs, dtype=np.int16),
            holder=empty.repeat(self.sides, axis=1),
            rest=np.zeros(beliefs),
        )
        super().__init__(first)

    def score(self, rows: Ints) -> Floats:
        """The log of the posterior of the partitions in these rows, up to a constant (Eq 4)."""
        holder = self.items.holder.take(rows, axis=0)
        return self.items.rest.take(rows) + self.clusters.log_likelihood(holder)

    def turn_to(self, rows: Ints, context: ContextIds) -> tuple[list[ClusterIds], Floats]:
        """Make a context the current one in each row. Return each side's holder, and the rest."""
        rest = self.score(rows)
        holders = []
        for side in range(self.sides):
            seat = pick(self.items.seats, rows, side * self.contexts + context)
            holder = pick(self.items.clusters, rows, seat).astype(int)
            rest -= self.clusters.items.log_likelihood.take(holder)
            self.items.holder[:, side][rows] = holder
            holders.append(holder)
        self.items.rest[rows] = rest
        return holders, rest

    def survivors(self, beliefs: BeliefIds) -> tuple[Ints, Owners]:
        """The rows of the partitions that have more than 1 / ratio of the best one's posterior."""
        rows, groups = self.find(beliefs)
        if self.ratio is None:
            return rows, groups.owner
        behind = groups.shortfall(self.score(rows))
        kept = true((behind < np.log(self.ratio) - TIE) | (behind == 0))
        return rows[kept], groups.owner[kept]

    def prune(self, beliefs: BeliefIds) -> None:
        """Drop all but the survivors."""
        rows, owner = self.survivors(beliefs)
        self.write(beliefs, take(self.items, rows), owner)

    def grow(self, beliefs: BeliefIds, newcomer: ContextIds) -> None:
        """Put the survivors' children in their place: the newcomer joins a cluster, or starts one.

        Say that a and b have been met, and c arrives. A parent has a seat for c at each of its
        clusters and at its first empty one. A child is the parent with that one cluster changed::

            parent           seat    child               prior times (Eq 5)
            {a b} {}  {}     0       {a b c} {}    {}    2
                             1       {a b}   {c}   {}    alpha
            {a}   {b} {}     0       {a c}   {b}   {}    1
                             1       {a}     {b c} {}    1
                             2       {a}     {b}   {c}   alpha
        """
        rows, owner = self.survivors(beliefs)
        first_empty = self.items.taken.take(rows)
        offered = np.where(self.merges[beliefs][owner], first_empty + 1, 1).astype(int)
        parents = true(self._make_room(beliefs, rows, owner, offered))

        families = grouped(offered[parents])
        parent = families.each(parents)
        younger = families.each(families.starts + families.lengths - 1) - np.arange(len(parent))
        seat = first_empty[parent] - younger  # the youngest child starts a cluster
        owner = owner[parent]
        children = take(self.items, rows[parent])
        size = self._seat(children, newcomer[owner], seat)
        children.rest[:] += np.log(crp_weight(size, self.alpha[beliefs][owner]))
        self.write(beliefs, children, owner)

    def _make_room(self, beliefs: BeliefIds, rows: Ints, owner: Owners, children: Ints) -> Bools:
        """Which rows may have their ``children``. The clusters that only others use are freed."""
        allowed = np.ones(len(rows), dtype=bool)
        for crowded in true(np.bincount(owner, children) > self.cap):
            rivals = slice(*owner.searchsorted([crowded, crowded + 1]))
            childless = past_the_cap(self.score(rows[rivals]), children[rivals], self.cap)
            allowed[rivals] = ~childless
            self.capped[beliefs[crowded]] |= childless.any()
        self.clusters.release(beliefs, self.items.clusters.take(rows[allowed], axis=0))
        return allowed

    def _seat(self, children: Partition, newcomer: ContextIds, seat: Ints, side: int = 0) -> Ints:
        """Put a newcomer into one cluster of each child. Return the size that the cluster had."""
        each = np.arange(len(seat))
        hosts = pick(children.clusters, each, seat).astype(int)
        size = self.clusters.items.size.take(hosts)
        children.clusters[each, seat] = self.clusters.joined(hosts, newcomer)
        children.seats[each, side * self.contexts + newcomer] = seat
        children.taken[:] += size == 0
        return size
