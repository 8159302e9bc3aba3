"""Beliefs about which contexts belong together: posteriors over partitions (Eq 4).

A step changes only the cluster that holds the current context, and many partitions agree on that
cluster. So on entering a context we group the partitions by it, and until the context changes we
work with those few *candidates* alone.

Say that the context is c, and that the five partitions of a, b and c have these scores::

    partition           score        candidate    leader    best score    mass
    0  {a b c}          -4           {c}          1         -2            1 + exp(-1)
    1  {a b} {c}        -2           {a c}        2         -2            1
    2  {a c} {b}        -2           {b c}        3         -5            1
    3  {a} {b c}        -5           {a b c}      0         -4            1
    4  {a} {b} {c}      -3

The candidate {c} stands for partitions 1 and 4. Whatever happens in c moves both scores alike,
so partition 1 stays their leader, and together they keep 1 + exp(-1) times its posterior. Just now
{c} and {a c} tie. The best is {c}, because its leader comes earlier.

Under a prior of one's own (``priors.py``) a candidate is two clusters, one by goal and one by
mapping. So ``cluster`` has a column for each *side*, and ``SIDE[model]`` picks a model's.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ctsl.engine.agents import Settings
from ctsl.engine.arrays import Floats, Ints, true
from ctsl.engine.clusters import ClusterIds, ContextIds
from ctsl.engine.lists import Groups, Lists, Owners, grouped
from ctsl.engine.models import REWARDS
from ctsl.engine.partitions import TIE, BeliefIds, Partitions

LAST = np.iinfo(int).max
NEGLIGIBLE = 1e-12  # clusters less probable than this are left out of averages
PARTITIONS_AT_ONCE = 20_000  # more would not stay in the processor's cache
SIDE = (0, -1)  # rewards are on the first side and movement on the last, which may be the same


class Candidate(NamedTuple):
    cluster: ClusterIds  #: shape (candidates, sides)
    leader: Ints  #: the place of the best partition that has this cluster
    rest: Floats  #: that partition's score without this cluster's log likelihood
    mass: Floats  #: the posterior of all the partitions that have it, over the leader's


def shortfall(score: Floats, groups: Groups) -> Floats:
    """How far each score is below the best of its group."""
    return np.asarray(groups.each(groups.largest(score)) - score)


def first_of_the_best(behind: Floats, place: Ints, groups: Groups) -> Ints:
    """In each group, the earliest ``place`` among those that tie for the best score."""
    return groups.smallest(np.where(behind <= TIE, place, LAST))


class Posteriors:
    """All the beliefs of a batch, which begin with these ``partitions``."""

    def __init__(self, partitions: Partitions, agent: Settings) -> None:
        self.partitions, self.clusters, self.agent = partitions, partitions.clusters, agent
        empty, count = self.clusters.empty, len(self.clusters.empty)
        clusters = np.tile(empty[:, None], partitions.sides)
        self.candidates = Lists(Candidate(clusters, empty.copy(), np.zeros(count), np.ones(count)))
        self.met = np.zeros_like(self.clusters.items.members)
        self.current: ContextIds = np.full(count, -1)

    def enter(self, beliefs: BeliefIds, context: ContextIds) -> None:
        """Begin a trial in ``context``."""
        if not self.agent.prune_every_trial:
            changed = true(context != self.current[beliefs])
            beliefs, context = beliefs[changed], context[changed]
        if not beliefs.size:
            return
        new = true(~self.met[beliefs, context])
        pruning = beliefs if self.agent.prune_every_trial else beliefs[new]
        if pruning.size and self.agent.prune_ratio is not None:
            self.partitions.prune(pruning, self.agent.prune_ratio)
        if new.size:
            self.partitions.grow(beliefs[new], context[new])
        self.current[beliefs], self.met[beliefs, context] = context, True
        piece = self.partitions.length[beliefs].cumsum() // PARTITIONS_AT_ONCE
        for some in np.split(np.arange(len(beliefs)), true(piece[1:] != piece[:-1]) + 1):
            self._find_candidates(beliefs[some], context[some])
        if self.clusters.has_doubled:
            self._drop_unused_clusters()

    def observe(self, beliefs: BeliefIds, model: int, row: Ints, outcome: Ints) -> None:
        """Count an entry of one model, in every cluster that might hold the current context.

        If a belief is given two models' entries, their log likelihoods add. That is Eq 8.
        """
        if len(counted := true(outcome >= 0)) < len(outcome):
            beliefs, row, outcome = beliefs[counted], row[counted], outcome[counted]
        if beliefs.size:
            stored, groups = self.candidates.find(beliefs)
            clusters = self.candidates.items.cluster.take(stored, axis=0)[:, SIDE[model]]
            self.clusters.observe(model, clusters, groups.each(row), groups.each(outcome))

    def best(self, beliefs: BeliefIds) -> ClusterIds:
        """The current context's cluster in the most probable partition: of equals, the first."""
        candidates, groups, behind = self._standings(beliefs)
        winner = first_of_the_best(behind, candidates.leader, groups)
        return candidates.cluster.compress(candidates.leader == groups.each(winner), axis=0)

    def posterior(self, beliefs: BeliefIds) -> tuple[ClusterIds, Floats, Groups]:
        """The clusters that the current context might be in, and their probabilities (Eq 4)."""
        candidates, groups, behind = self._standings(beliefs)
        weight = np.exp(-behind) * candidates.mass
        return candidates.cluster, weight / groups.each(groups.total(weight)), groups

    def sample(self, beliefs: BeliefIds, uniform: Floats) -> ClusterIds:
        """A cluster drawn from each belief's posterior, given a uniform number for each."""
        cluster, weight, groups = self.posterior(beliefs)
        sums = weight.cumsum()
        passed = sums <= groups.each(uniform + (sums - weight)[groups.starts])
        passed[groups.starts - 1] = False  # whatever the rounding, no draw passes its last cluster
        return cluster.take(groups.starts + groups.total(passed), axis=0)

    def plausible(
        self, beliefs: BeliefIds, share: Floats | None = None
    ) -> tuple[Owners, ClusterIds, Floats]:
        """The clusters that matter, with their probabilities (times their owner's ``share``)."""
        cluster, weight, groups = self.posterior(beliefs)
        weight = weight if share is None else weight * groups.each(share)
        matters = true(weight > NEGLIGIBLE)
        return groups.owner[matters], cluster[matters], weight[matters]

    def rivals(self, beliefs: BeliefIds, margin: float) -> Ints:
        """How many candidates are in a partition whose score is within ``margin`` of the best."""
        _, groups, behind = self._standings(beliefs)
        return groups.total(behind <= margin)

    def listing(self, belief: int, model: int = REWARDS) -> tuple[ClusterIds, Floats]:
        """A model's partitions, as a cluster per context (0 if not met), and their posterior."""
        held, _ = self.partitions.read(np.array([belief]))
        side = np.hsplit(held.clusters, self.partitions.sides)[SIDE[model]]
        summed: dict[tuple[int, ...], float] = defaultdict(float)  # over the pairs that it is in
        for clusters, p in zip(side.tolist(), softmax(self.partitions.score(held)), strict=True):
            summed[tuple(clusters)] += p
        side, members = np.array([*summed]), self.clusters.items.members
        return np.einsum("pk,pkc->pc", side, members[side]), np.array([*summed.values()])

    def _standings(self, beliefs: BeliefIds) -> tuple[Candidate, Groups, Floats]:
        """The candidates, and how far each one's leader is behind its belief's best partition."""
        candidates, groups = self.candidates.read(beliefs)
        score = candidates.rest + self.clusters.log_likelihood(candidates.cluster)
        return candidates, groups, shortfall(score, groups)

    def _find_candidates(self, beliefs: BeliefIds, context: ContextIds) -> None:
        """Make the right-hand table at the top of this file from the left-hand one."""
        partitions, groups = self.partitions.read(beliefs)
        cluster = self.partitions.holding(partitions, groups.each(context))
        # Sort the partitions so that those with the same candidate form a group.
        key = groups.owner
        for side in cluster.T:
            key = key * self.clusters.count + side
        place = key.argsort(kind="stable")  # quicker, as the keys come in long runs
        key, score = key[place], self.partitions.score(partitions)[place]
        starts = true(np.append(True, key[1:] != key[:-1]))
        alike = grouped(np.append(starts[1:], len(place)) - starts)
        behind, cluster = shortfall(score, alike), cluster[place[starts]]
        candidates = Candidate(
            cluster=cluster,
            leader=first_of_the_best(behind, place, alike),
            rest=alike.largest(score) - self.clusters.log_likelihood(cluster),
            mass=alike.total(np.exp(-behind)),
        )
        self.candidates.write(beliefs, candidates, groups.owner[starts])

    def _drop_unused_clusters(self) -> None:
        held, _ = self.partitions.read(np.arange(len(self.current)))
        renumbered = self.clusters.keep_only(held.clusters)
        for lists, ids in (
            (self.partitions, self.partitions.items.clusters),
            (self.candidates, self.candidates.items.cluster),
        ):
            ids[: lists.count] = renumbered[ids[: lists.count]]
