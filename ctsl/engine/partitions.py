"""The hypotheses that a belief holds, and how they grow and are pruned.

A partition is a row that names each context's cluster, with the contexts in the order in which
the run met them. Its score is its log prior (Eq 5) plus its clusters' log likelihoods (Eqs 6-8).
"""

import numpy as np

from ctsl.engine import crp
from ctsl.engine.arrays import Bools, Floats, Ints, true
from ctsl.engine.clusters import Clusters
from ctsl.engine.lists import Lists

TIE = 1e-9  # scores this close are equal, and the earlier partition wins


class Partitions(Lists):
    """Each belief's partitions, at ``most``. A belief that may not ``merge`` contexts has one.

    A partition has its "row", its "score", and the "candidate" that it gives the current context.
    """

    def __init__(self, clusters: Clusters, alpha: Floats, merge: Bools, most: int) -> None:
        self.clusters, self.alpha, self.merge, self.most = clusters, alpha, merge, most
        self.contexts = clusters["members"].shape[1]
        self.capped = np.zeros(len(alpha), dtype=bool)
        row = np.zeros(self.contexts, dtype=np.int32)
        super().__init__(len(alpha), row=row, score=0.0, candidate=0)

    def prune(self, which: Ints, ratio: float) -> None:
        """Keep the partitions that have more than 1 / ratio of the best one's posterior."""
        at, starts, _ = found = self.find(which)
        score = self["score"][at]
        score = self["score"][at] = score - found.largest(score)
        keep = (score > TIE - np.log(ratio)) | (score == 0)
        if (losing := ~np.logical_and.reduceat(keep, starts)).any():
            keep = true(keep & found.each(losing))
            owner = found.owner[keep]
            self.rearrange(which[losing], (losing.cumsum() - 1)[owner], keep - starts[owner])

    def grow(self, which: Ints, context: Ints, column: Ints) -> None:
        """Replace each partition by its children: ``context`` joins each cluster, or none.

        Say that contexts a and b have been met, and c takes the third ``column``. The clusters are
        0 {}, 1 {a}, 2 {b} and 3 {a b}, and their copies with c added will be 4 {c}, 5 {a c},
        6 {b c} and 7 {a b c}. Each cluster offers c a seat at its founder's column::

            parent      seat   c joins    child       prior times (Eq 5)
            (3, 3, 0)   0      3 {a b}    (7, 7, 7)   2
                        2      0 {}       (3, 3, 4)   alpha
            (1, 2, 0)   0      1 {a}      (5, 2, 5)   1
                        1      2 {b}      (1, 6, 6)   1
                        2      0 {}       (1, 2, 4)   alpha
        """
        found, clusters = self.find(which), self.clusters.find(which)
        owner, score, rows = (
            found.owner,
            self["score"][found.at],
            self["row"].take(found.at, axis=0),
        )
        rows += clusters.starts[owner, None]  # places in `clusters`
        merges = clusters.each(self.merge[which])
        seats = np.where(merges, self.clusters["founder"][clusters.at], -1)
        seats[clusters.starts] = column
        offers = seats.take(rows) == np.arange(self.contexts)
        if (fertile := self._cap(which, owner, score, offers)).size < len(owner):
            owner, rows, score, offers = (a[fertile] for a in (owner, rows, score, offers))

        parent, seat = offers.nonzero()
        owner, joined = owner[parent], rows[parent, seat]
        size = self.clusters["number"][clusters.at[joined]]
        score = score[parent] + np.log(crp.weight(size, self.alpha[which][owner]))

        kept_as, copied_as = self.clusters.renumber(which, clusters, rows, joined, context, column)
        children = kept_as.take(rows).take(parent, axis=0)
        hosts = children == np.where(size > 0, kept_as[joined], -1)[:, None]
        hosts[np.arange(len(owner)), column[owner]] = True
        np.copyto(children, copied_as[joined, None], where=hosts)
        self.replace(which, owner, row=children, score=score)

    def _cap(self, which: Ints, owner: Ints, score: Floats, offers: Bools) -> Ints:
        """The parents that may have children: only the best, if there would be too many."""
        children, fertile = offers.sum(axis=1), np.ones(len(owner), dtype=bool)
        for i in true(np.bincount(owner, children) > self.most):
            parents = true(owner == i)
            ranked = parents[np.argsort(-np.round(score[parents] / TIE), kind="stable")]
            dropped = ranked[1:][children[ranked].cumsum()[1:] > self.most]
            fertile[dropped] = False
            self.capped[which[i]] |= dropped.size > 0
        return true(fertile)
