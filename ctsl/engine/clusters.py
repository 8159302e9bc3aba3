"""Clusters of contexts, and what has been seen in each.

Partitions share clusters: the 4,140 partitions of eight contexts use only 255. So the counts are
kept once per cluster, in one table for the whole batch, and partitions refer to its rows. Beliefs
share nothing. Belief *i* starts with row *i*, an empty cluster that a context joins to be alone.
When pruning has left a cluster in no partition, its row is free for a new one.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ctsl.engine.arrays import Bools, Floats, Ints, places, total, true, unique
from ctsl.engine.lists import Store, take
from ctsl.engine.models import CountModel

BeliefIds: TypeAlias = Ints  #: positions among all the beliefs of a batch
ClusterIds: TypeAlias = Ints  #: rows of the table of clusters
ContextIds: TypeAlias = Ints  #: positions in the task's list of contexts

FREE = -1  # in place of a belief, for a row that is not in use


class Cluster(NamedTuple):
    belief: BeliefIds  #: whose it is
    born: Ints  #: how many clusters were made before it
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
        first = Cluster(
            np.arange(beliefs),
            np.arange(beliefs),
            members,
            members.sum(axis=1),
            np.zeros(beliefs),
            *counts,
        )
        super().__init__(first)
        self.births = beliefs

    def counts(self, model: int) -> Ints:
        """Every cluster's table for a model, shape (clusters, rows, outcomes)."""
        return (self.items.reward_counts, self.items.movement_counts)[model]

    def log_likelihood(self, clusters: ClusterIds) -> Floats:
        """The sum over each row of ``clusters``."""
        each = self.items.log_likelihood.take(clusters)
        return each[:, 0] if each.shape[1] == 1 else total(each)

    def observe(self, model: int, clusters: ClusterIds, row: Ints, outcome: Ints) -> None:
        """Add 1 to an entry of each cluster's table. Only that row's likelihood changes."""
        _, rows, outcomes = self.counts(model).shape
        all_rows = self.counts(model).reshape(-1, outcomes)
        changed = clusters * rows + row
        both = np.empty((outcomes, 2, len(changed)), dtype=int)  # quicker with the rows last
        both[:, 0] = all_rows.take(changed, axis=0).T
        all_rows.ravel()[changed * outcomes + outcome] += 1
        both[:, 1] = all_rows.take(changed, axis=0).T
        before, after = self.scores[model](both.reshape(outcomes, -1).T).reshape(2, -1)
        self.items.log_likelihood[clusters] += after - before

    def distinct(self, clusters: ClusterIds) -> tuple[ClusterIds, Ints]:
        """These clusters once each, by belief and then oldest first, and each one's place there."""
        once = unique(clusters, self.count)
        once = once[np.lexsort((self.items.born[once], self.items.belief[once]))]
        return once, places(clusters, once, self.count)

    def joined(self, hosts: ClusterIds, newcomer: ContextIds) -> ClusterIds:
        """Each host with a new context in it. A host that is named twice is copied once.

        A copy has its original's counts, as the newcomer has no data yet.
        """
        originals, copy = self.distinct(hosts)
        copies = take(self.items, originals)
        copies.members[copy, newcomer] = True
        copies.size[:] += 1
        copies.born[:] = self.births + np.arange(len(originals))
        self.births += len(originals)
        free = true(self.items.belief[: self.count] == FREE)[: len(originals)]
        added = self.extend(len(originals) - len(free))
        rows = np.append(free, np.arange(added.start, added.stop))
        for field, values in zip(self.items, copies, strict=True):
            field[rows] = values
        return rows.take(copy)

    def release(self, beliefs: BeliefIds, needed: ClusterIds) -> None:
        """Free the rows of these beliefs' clusters, except the empty ones and those ``needed``."""
        unused = np.isin(self.items.belief[: self.count], beliefs, kind="table")
        unused[needed] = False
        unused[self.empty] = False
        self.items.belief[true(unused)] = FREE
