"""Beliefs about which contexts belong together: posteriors over partitions (Eq 4).

A step changes only the cluster that holds the current context, and many partitions agree on that
cluster. So on entering a context we group the partitions by it, and until the context changes we
work with those few *candidates* alone.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from ctsl.engine.agents import Settings
from ctsl.engine.arrays import Bools, Floats, Ints, spread, true
from ctsl.engine.clusters import Clusters
from ctsl.engine.lists import Listing, Lists
from ctsl.engine.models import CountModel
from ctsl.engine.partitions import TIE, Partitions


class Posteriors:
    """All the beliefs of a batch. Each has its ``alpha``, and may or may not ``merge`` contexts.

    The methods take the numbers of the beliefs that are meant, as ``which``.
    """

    def __init__(
        self, models: Sequence[CountModel], agent: Settings, alpha: Floats, merge: Bools
    ) -> None:
        self.agent, self.merge = agent, merge
        self.clusters = Clusters(models, len(alpha), agent.likelihood == "marginal")
        self.partitions = Partitions(self.clusters, alpha, merge, agent.max_partitions)
        # A context's column in the partitions is its place in the order of arrival.
        self.arrival = np.full((len(alpha), self.partitions.contexts), -1)
        self.column = np.zeros(len(alpha), dtype=int)  # the current context's
        # A candidate has the log likelihood gained since the context was entered. Of the
        # partitions with it, we note the top score, how early the first to reach that score
        # comes, and their total weight relative to it.
        self.candidates = Lists(len(alpha), cluster=0, gain=0.0, top=0.0, early=1, mass=1.0)

    def enter(self, which: Ints, context: Ints) -> None:
        """Begin a trial in ``context``."""
        column = self.arrival[which, context]
        if not self.agent.prune_every_trial:
            changed = true(column != self.column[which])
            which, context, column = which[changed], context[changed], column[changed]
        if not which.size:
            return
        found = self.partitions.find(which)
        self.partitions["score"][found.at] = self._scores(which, found)
        new = true(column < 0)
        pruning = which if self.agent.prune_every_trial else which[new]
        if pruning.size and self.agent.prune_ratio is not None:
            self.partitions.prune(pruning, self.agent.prune_ratio)
        if new.size:
            growing, newcomer = which[new], context[new]
            column[new] = self.arrival[growing, newcomer] = self.arrival[growing].max(axis=1) + 1
            self.partitions.grow(growing, newcomer, column[new])
        self.column[which] = column
        self._group(which, column)

    def observe(self, which: Ints, model: int, row: Ints, outcome: Ints) -> None:
        """Count an entry of one model, in every cluster that might hold the current context.

        If a belief is given two models' entries, their log likelihoods add. That is Eq 8.
        """
        if len(counted := true(outcome >= 0)) < len(outcome):
            which, row, outcome = which[counted], row[counted], outcome[counted]
        if which.size:
            found = self.candidates.find(which)
            place = found.each(self.clusters.start[which]) + self.candidates["cluster"][found.at]
            gain = self.clusters.observe(model, place, found.each(row), found.each(outcome))
            self.candidates["gain"][found.at] += gain

    def best(self, which: Ints) -> Ints:
        """The current context's cluster in the most probable partition: of equals, the first."""
        found = self.candidates.find(which)
        early = self.candidates["early"].take(found.at) * (self._behind(found) >= -TIE)
        return self.candidates["cluster"].take(found.at[early == found.largest(early)])

    def posterior(self, which: Ints) -> tuple[Listing, Ints, Floats]:
        """The clusters that the current context might be in, and their probabilities (Eq 4)."""
        assert self.agent.inference != "best"  # such an agent is spared the masses
        found = self.candidates.find(which)
        weight = np.exp(self._behind(found)) * self.candidates["mass"].take(found.at)
        weight /= found.each(np.add.reduceat(weight, found.starts))
        return found, self.candidates["cluster"].take(found.at), weight

    def rivals(self, which: Ints, margin: float) -> Ints:
        """How many candidates are in a partition whose score is within ``margin`` of the best."""
        found = self.candidates.find(which)
        return np.bincount(found.owner[self._behind(found) >= -margin])

    def listing(self, belief: int) -> tuple[Ints, Floats]:
        """One belief's partitions, as a cluster per context (0 if not met), and their posterior."""
        found = self.partitions.find(which := np.array([belief]))
        # A context not met yet has column -1, the last, which is then still empty.
        rows = self.partitions["row"][found.at][:, self.arrival[belief]]
        return rows, softmax(self._scores(which, found))

    def _behind(self, found: Listing) -> Floats:
        """The score of each candidate's best partition, less that of the best of all."""
        score = self.candidates["top"].take(found.at) + self.candidates["gain"].take(found.at)
        return np.asarray(score - found.largest(score))

    def _scores(self, which: Ints, found: Listing) -> Floats:
        """The partitions' scores, with what their candidates have gained."""
        candidate = self.partitions["candidate"].take(found.at)
        candidate += found.each(self.candidates.start[which])
        gain = self.candidates["gain"].take(candidate)
        return np.asarray(self.partitions["score"].take(found.at) + gain)

    def _group(self, which: Ints, column: Ints) -> None:
        """Find the candidates, and summarise the partitions that have each."""
        found, clusters = self.partitions.find(which), self.clusters.find(which)
        cell = found.at * self.partitions.contexts + found.each(column)
        group = self.partitions["row"].take(cell) + found.each(clusters.starts)
        score = self.partitions["score"][found.at]
        top, early = np.full(len(clusters.at), -np.inf), np.zeros(len(clusters.at), dtype=int)
        np.maximum.at(top, group, score)
        behind = score - top.take(group)
        leaders = true(behind >= -TIE)
        np.maximum.at(early, group[leaders], len(score) - leaders)
        used = true(early > 0)
        whose, summary = clusters.owner[used], {"top": top[used], "early": early[used]}
        if self.agent.inference != "best":
            summary["mass"] = np.bincount(group, np.exp(behind))[used]
        self.candidates.replace(
            which, whose, cluster=used - clusters.starts[whose], gain=0.0, **summary
        )
        number = np.empty_like(early)
        number[used] = spread(self.candidates.length[which])[1]
        self.partitions["candidate"][found.at] = number.take(group)
