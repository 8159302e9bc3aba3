"""Clusters of contexts, and what has been seen in each.

Partitions share clusters: the 4,140 partitions of eight contexts use only 255. So the counts are
kept once per cluster, in one table for the whole batch, and partitions refer to its rows. Beliefs
share nothing. Belief *i* starts with row *i*, an empty cluster that a context joins to be alone.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ctsl.engine.arrays import Bools, Floats, Ints, total, true
from ctsl.engine.lists import Store, take
from ctsl.engine.models import CountModel

ClusterIds: TypeAlias = Ints  #: rows of the table of clusters
ContextIds: TypeAlias = Ints  #: positions in the task's list of contexts


class Cluster(NamedTuple):
    members: Bools  #: whether it holds each of the task's contexts
    size: Ints  #: how many it holds
    log_likelihood: Floats  #: of all that has been counted in it (Eqs 6-8)
    reward_counts: Ints
    movement_counts: Ints


class Clusters(Store[Cluster]):
    """The clusters of so many ``beliefs``, with counts for a reward model and a movement model."""

    def __init__(self, models: Sequence[CountModel], beliefs: int, marginal: bool) -> None:
        self.scores = [model.marginal if marginal else model.plug_in for model in models]
        self.empty: ClusterIds = np.arange(beliefs)
        members = np.zeros((beliefs, len(models[0].task.contexts)), dtype=bool)
        counts = [np.zeros((beliefs, *model.shape), dtype=np.int32) for model in models]
        super().__init__(Cluster(members, members.sum(axis=1), np.zeros(beliefs), *counts))

    def counts(self, model: int) -> Ints:
        """Every cluster's table for a model, shape (clusters, rows, outcomes)."""
        return (self.items.reward_counts, self.items.movement_counts)[model]

    def log_likelihood(self, clusters: ClusterIds) -> Floats:
        """The sum over each row of ``clusters``."""
        return total(self.items.log_likelihood.take(clusters))

    def observe(self, model: int, clusters: ClusterIds, row: Ints, outcome: Ints) -> None:
        """Add 1 to an entry of each cluster's table. Only that row's likelihood changes."""
        _, rows, outcomes = self.counts(model).shape
        all_rows, changed = self.counts(model).reshape(-1, outcomes), clusters * rows + row
        before = all_rows.take(changed, axis=0).astype(int, order="F")  # quicker by column
        all_rows.ravel()[changed * outcomes + outcome] += 1
        after = all_rows.take(changed, axis=0).astype(int, order="F")
        score = self.scores[model]
        self.items.log_likelihood[clusters] += score(after) - score(before)

    def joined(self, hosts: ClusterIds, newcomer: ContextIds) -> ClusterIds:
        """Each host with a new context in it. A host that is named twice is copied once.

        A copy has its original's counts, as the newcomer has no data yet.
        """
        originals, copy = np.unique(hosts, return_inverse=True)
        copies = take(self.items, originals)
        copies.members[copy, newcomer] = True
        return self.append(copies._replace(size=copies.size + 1)) + copy

    def keep_only(self, needed: ClusterIds) -> ClusterIds:
        """Drop all but these and the empty clusters. Return each old cluster's new number."""
        kept = np.zeros(self.count, dtype=bool)
        kept[needed] = kept[self.empty] = True
        self.keep(true(kept))
        return kept.cumsum() - 1
