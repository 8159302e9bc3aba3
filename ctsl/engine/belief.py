"""A belief about which contexts belong together: the posterior over partitions (Eq 4).

A partition is a row that names each context's cluster. Its score is its log prior (Eq 5) plus
its clusters' log likelihoods (Eqs 6-8).

A step changes only the cluster that holds the current context, and many partitions agree on that
cluster. So on entering a context we group the partitions by it, and until the context changes we
work with those few *candidates* alone.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from ctsl.engine import crp
from ctsl.engine.agents import Settings
from ctsl.engine.arrays import Bools, Floats, Ints, spread, widen
from ctsl.engine.clusters import Clusters
from ctsl.engine.events import Step
from ctsl.engine.models import CountModel

TIE = 1e-9  # scores this close are equal, and the earlier partition wins
LAST = np.iinfo(np.int32).max


class Belief:
    """The partitions that each run of a batch holds. Unless it may ``merge``, there is just one."""

    def __init__(
        self, models: Sequence[CountModel], agent: Settings, runs: int, *, merge: bool = True
    ) -> None:
        contexts = len(models[0].task.contexts)
        self.agent, self.merge = agent, merge
        self.alpha = np.broadcast_to(agent.alpha, runs)
        self.clusters = Clusters(models, runs, agent.likelihood == "marginal")
        # A context's column in the partitions is its place in the order of arrival.
        self.arrival = np.full((runs, contexts), -1)
        self.column = np.zeros(runs, dtype=int)  # the current context's
        # Partitions, (runs, partitions, ...). The first ``held`` of each run are in use.
        self.held = np.ones(runs, dtype=int)
        self.partitions = np.zeros((runs, 1, contexts), dtype=np.int32)
        self.score = np.zeros((runs, 1))
        self.capped = np.zeros(runs, dtype=bool)
        # Candidates, (runs, clusters). Among the partitions that have each one: the top score
        # (-inf if there are none), the first to reach it, and their total weight relative to it.
        self.top = np.full((runs, 1), -np.inf)
        self.first = np.full((runs, 1), LAST)
        self.mass = np.zeros((runs, 1))

    def enter(self, runs: Ints, context: Ints) -> None:
        """Begin a trial in ``context``."""
        if not self.agent.prune_every_trial:
            changed = self.arrival[runs, context] != self.column[runs]
            runs, context = runs[changed], context[changed]
        if not runs.size:
            return
        self._collect(runs)
        new = self.arrival[runs, context] < 0
        pruning = runs if self.agent.prune_every_trial else runs[new]
        if pruning.size and self.merge and self.agent.prune_ratio is not None:
            self._prune(pruning, self.agent.prune_ratio)
        if new.any():
            self._grow(runs[new], context[new])
        self.column[runs] = self.arrival[runs, context]
        self._group(runs)

    def observe(self, step: Step) -> None:
        """Learn from a step, in every cluster that might hold the current context."""
        candidates = np.flatnonzero(self.top[step.runs] > -np.inf)
        self.clusters.observe(step, *np.divmod(candidates, self.clusters.width))

    def leading(self, runs: Ints, margin: float = TIE) -> Bools:
        """Which candidates are in a partition within ``margin`` of the best, (runs, clusters)."""
        score = self.top[runs] + self.clusters.gain[runs]
        return np.asarray(score >= score.max(axis=1, keepdims=True) - margin)

    def best(self, runs: Ints) -> Ints:
        """The current context's cluster in the most probable partition."""
        return np.asarray(np.where(self.leading(runs), self.first[runs], LAST).argmin(axis=1))

    def posterior(self, runs: Ints) -> Floats:
        """The probability that each cluster is the current context's (Eq 4), (runs, clusters)."""
        weight = softmax(self.top[runs] + self.clusters.gain[runs], axis=1) * self.mass[runs]
        return np.asarray(weight / weight.sum(axis=1, keepdims=True))

    def members(self, runs: Ints, cluster: Ints) -> Bools:
        """Which of the task's contexts each cluster holds, shape (runs, contexts)."""
        # A context not met yet has column -1, the last, which is then still empty.
        return self.clusters.members[runs[:, None], cluster[:, None], self.arrival[runs]]

    def listing(self, run: int) -> tuple[Ints, Floats]:
        """One run's partitions, as a cluster per context (0 if not met), and their posterior."""
        rows = self.partitions[run, : self.held[run]]
        score = self.score[run, : len(rows)] + self.clusters.gain[run, rows[:, self.column[run]]]
        return rows[:, self.arrival[run]], softmax(score)

    def _slots(self, runs: Ints) -> tuple[Ints, Ints]:
        """The partitions of ``runs`` as a flat list: each one's owner, and its place in memory."""
        owner, slot = spread(self.held[runs])
        return owner, (runs * self.score.shape[1])[owner] + slot

    def _current(self, runs: Ints, owner: Ints, at: Ints) -> Ints:
        """Each listed partition's candidate, as a flat index into (runs, clusters)."""
        cluster = self.partitions.take(at * self.arrival.shape[1] + self.column[runs][owner])
        return owner * self.clusters.width + cluster

    def _read(self, runs: Ints) -> tuple[Ints, Ints, Floats]:
        owner, at = self._slots(runs)
        rows = self.partitions.reshape(-1, self.arrival.shape[1]).take(at, axis=0)
        return owner, rows, self.score.take(at)

    def _write(self, runs: Ints, owner: Ints, rows: Ints, score: Floats) -> None:
        self.held[runs] = np.bincount(owner)
        self.partitions = widen(self.partitions, self.held.max())
        self.score = widen(self.score, self.held.max())
        _, at = self._slots(runs)
        self.partitions.reshape(-1, rows.shape[1])[at], self.score.reshape(-1)[at] = rows, score

    def _collect(self, runs: Ints) -> None:
        """Credit each partition with what its candidate has gained."""
        owner, at = self._slots(runs)
        gain = self.clusters.gain[runs].take(self._current(runs, owner, at))
        self.score.reshape(-1)[at] += gain
        self.clusters.gain[runs] = 0

    def _prune(self, runs: Ints, ratio: float) -> None:
        """Keep the partitions that have more than 1 / ratio of the best one's posterior."""
        owner, rows, score = self._read(runs)
        score -= np.maximum.reduceat(score, self.held[runs].cumsum() - self.held[runs])[owner]
        keep = (score > TIE - np.log(ratio)) | (score == 0)
        self._write(runs, owner[keep], rows[keep], score[keep])

    def _grow(self, runs: Ints, context: Ints) -> None:
        """Replace each partition by its children: ``context`` joins each cluster, or none."""
        newcomer = self.arrival[runs].max(axis=1) + 1
        self.arrival[runs, context] = newcomer
        owner, rows, score = self._read(runs)
        members, width = self.clusters.members[runs], self.clusters.width
        # Meet each cluster once, oldest first, at its founder's column. The newcomer's column
        # still names the empty cluster, so "alone" comes last.
        founder = members.argmax(axis=2) if self.merge else np.full((len(runs), width), -1)
        founder[:, 0] = newcomer
        offers = founder.take(owner[:, None] * width + rows) == np.arange(rows.shape[1])
        self._cap(runs, owner, score, offers)
        parent, column = offers.nonzero()
        joined, owner, rows = rows[parent, column], owner[parent], rows[parent]
        size = members.sum(axis=2)[owner, joined]
        score = score[parent] + np.log(crp.weight(size, self.alpha[runs][owner]))
        enlarged = (rows == joined[:, None]) & (rows > 0)
        enlarged[np.arange(len(rows)), newcomer[owner]] = True
        rows = np.where(enlarged, joined[:, None] + width, rows)
        self._write(runs, owner, self.clusters.renumber(runs, newcomer, owner, rows), score)

    def _cap(self, runs: Ints, owner: Ints, score: Floats, offers: Bools) -> None:
        """Let only the best parents have children, if there would be too many."""
        children = offers.sum(axis=1)
        for i in np.flatnonzero(np.bincount(owner, children) > self.agent.max_partitions):
            parents = np.flatnonzero(owner == i)
            ranked = parents[np.argsort(-np.round(score[parents] / TIE), kind="stable")]
            dropped = ranked[1:][children[ranked].cumsum()[1:] > self.agent.max_partitions]
            offers[dropped] = False
            self.capped[runs[i]] |= dropped.size > 0

    def _group(self, runs: Ints) -> None:
        """Summarise the partitions by the cluster that they give the current context."""
        width = self.clusters.width
        owner, at = self._slots(runs)
        candidate, score = self._current(runs, owner, at), self.score.take(at)
        top, first = np.full(len(runs) * width, -np.inf), np.full(len(runs) * width, LAST)
        np.maximum.at(top, candidate, score)
        behind = score - top[candidate]
        leaders = np.flatnonzero(behind >= -TIE)
        np.minimum.at(first, candidate[leaders], leaders)
        mass = np.bincount(candidate, np.exp(behind), len(top))
        self.top = widen(self.top, width, -np.inf)
        self.first, self.mass = widen(self.first, width, LAST), widen(self.mass, width)
        for table, values in ((self.top, top), (self.first, first), (self.mass, mass)):
            table[runs] = values.reshape(len(runs), width)
