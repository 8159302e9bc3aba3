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
from ctsl.engine.arrays import Floats, Ints, places, true, unique
from ctsl.engine.clusters import BeliefIds, ClusterIds, ContextIds
from ctsl.engine.lists import Groups, Lists, Owners
from ctsl.engine.models import REWARDS
from ctsl.engine.partitions import TIE, Partitions

LAST = np.iinfo(int).max
NEGLIGIBLE = 1e-12  # clusters less probable than this are left out of averages
PARTITIONS_AT_ONCE = 40_000  # more would not stay in the processor's cache
SPARSE = 10  # with this many possible pairs to each real one, it is quicker to sort than to tick
SIDE = (0, -1)  # rewards are on the first side and movement on the last, which may be the same


class Candidate(NamedTuple):
    cluster: ClusterIds  #: shape (candidates, sides)
    leader: Ints  #: the place of the best partition that has this cluster
    rest: Floats  #: that partition's score without this cluster's log likelihood
    mass: Floats  #: the posterior of all the partitions that have it, over the leader's


class Posteriors:
    """All the beliefs of a batch, which begin with these ``partitions``."""

    def __init__(self, partitions: Partitions, agent: Settings) -> None:
        self.partitions = partitions
        self.clusters = partitions.clusters
        self.agent = agent
        count = partitions.count
        first = Candidate(
            cluster=partitions.items.holder.copy(),
            leader=np.arange(count),
            rest=np.zeros(count),
            mass=np.ones(count),
        )
        self.candidates = Lists(first)
        self.met = np.zeros_like(self.clusters.items.members)
        self.current: ContextIds = np.full(count, -1)

    def enter(self, beliefs: BeliefIds, context: ContextIds) -> None:
        """Begin a trial in ``context``."""
        if not self.agent.prune_every_trial:
            changed = true(context != self.current[beliefs])
            beliefs = beliefs[changed]
            context = context[changed]
        if not beliefs.size:
            return
        new = true(~self.met[beliefs, context])
        if self.agent.prune_every_trial and self.agent.prune_ratio is not None:
            self.partitions.prune(beliefs)
        if new.size:
            self.partitions.grow(beliefs[new], context[new])
        self.current[beliefs] = context
        self.met[beliefs, context] = True
        piece = self.partitions.length[beliefs].cumsum() // PARTITIONS_AT_ONCE
        for some in np.split(np.arange(len(beliefs)), true(piece[1:] != piece[:-1]) + 1):
            self._find_candidates(beliefs[some], context[some])

    def observe(self, beliefs: BeliefIds, model: int, row: Ints, outcome: Ints) -> None:
        """Count an entry of one model, in every cluster that might hold the current context.

        If a belief is given two models' entries, their log likelihoods add. That is Eq 8.
        """
        if len(counted := true(outcome >= 0)) < len(outcome):
            beliefs = beliefs[counted]
            row = row[counted]
            outcome = outcome[counted]
        if beliefs.size:
            stored, groups = self.candidates.find(beliefs)
            clusters = self.candidates.items.cluster.take(stored, axis=0)[:, SIDE[model]]
            self.clusters.observe(model, clusters, groups.each(row), groups.each(outcome))

    def best(self, beliefs: BeliefIds) -> ClusterIds:
        """The current context's cluster in the most probable partition: of equals, the first."""
        once = unique(beliefs, len(self.current))  # a joint belief is named for both its models
        candidates, groups, behind = self._standings(once)
        winner = groups.smallest(np.where(behind <= TIE, candidates.leader, LAST))
        best = true(candidates.leader == groups.each(winner))
        return candidates.cluster.take(best[places(beliefs, once, len(self.current))], axis=0)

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
        rows, _ = self.partitions.find(np.array([belief]))
        held = self.partitions.items.clusters[rows]
        side = np.hsplit(held, self.partitions.sides)[SIDE[model]]
        summed: dict[tuple[int, ...], float] = defaultdict(float)  # over the pairs that it is in
        for clusters, p in zip(side.tolist(), softmax(self.partitions.score(rows)), strict=True):
            summed[tuple(clusters)] += p
        side = np.array([*summed])
        members = self.clusters.items.members[side]
        return np.einsum("pk,pkc->pc", side, members), np.array([*summed.values()])

    def _standings(self, beliefs: BeliefIds) -> tuple[Candidate, Groups, Floats]:
        """The candidates, and how far each one's leader is behind its belief's best partition."""
        candidates, groups = self.candidates.read(beliefs)
        score = candidates.rest + self.clusters.log_likelihood(candidates.cluster)
        return candidates, groups, groups.shortfall(score)

    def _find_candidates(self, beliefs: BeliefIds, context: ContextIds) -> None:
        """Make the right-hand table at the top of this file from the left-hand one."""
        rows, groups = self.partitions.find(beliefs)
        holders, rest = self.partitions.turn_to(rows, groups.each(context))
        count, candidate = self._number_candidates(holders)
        best = np.full(count, -np.inf)
        np.maximum.at(best, candidate, rest)
        behind = best.take(candidate) - rest
        tied = true(behind <= TIE)
        leader = np.full(count, LAST)
        np.minimum.at(leader, candidate.take(tied), tied)
        if self.agent.inference == "best":
            mass = np.full(count, np.nan)  # such an agent never asks for the posterior
        else:
            mass = np.bincount(candidate, np.exp(-behind))
        cluster = self.partitions.items.holder.take(rows.take(leader), axis=0)
        candidates = Candidate(cluster, leader, best, mass)
        self.candidates.write(beliefs, candidates, groups.starts[1:].searchsorted(leader, "right"))

    def _number_candidates(self, holders: list[ClusterIds]) -> tuple[int, Ints]:
        """How many different holders there are, and which of them each partition has."""
        goals, goal = self.clusters.distinct(holders[0])
        if self.partitions.sides == 1:
            return len(goals), goal
        mappings, mapping = self.clusters.distinct(holders[1])
        pair = goal * len(mappings) + mapping
        possible = len(goals) * len(mappings)
        if possible > SPARSE * len(pair):
            distinct, candidate = np.unique(pair, return_inverse=True)
            return len(distinct), candidate
        pairs = unique(pair, possible)
        return len(pairs), places(pair, pairs, possible)
