"""The clusters that a belief's partitions are made of, and their counts.

Partitions share clusters: the 4,140 partitions of eight contexts use only 255. So the counts are
kept once per cluster. Cluster 0 is always the empty one, which a new context joins to be alone.
"""

from collections.abc import Sequence

import numpy as np

from ctsl.engine.arrays import Ints, spread, widen
from ctsl.engine.events import Step
from ctsl.engine.models import CountModel


class Clusters:
    """For each run a table of clusters; every array has shape (runs, clusters, ...)."""

    def __init__(self, models: Sequence[CountModel], runs: int, marginal: bool) -> None:
        self.models = models
        self.scores = [m.marginal if marginal else m.plug_in for m in models]
        self.counts = [np.zeros((runs, 1, *m.shape), dtype=np.int32) for m in models]
        #: Which contexts each cluster holds, in the order in which the run met them.
        self.members = np.zeros((runs, 1, len(models[0].task.contexts)), dtype=bool)
        #: The log likelihood that each cluster has gained since the belief last collected it.
        self.gain = np.zeros((runs, 1))

    @property
    def width(self) -> int:
        """How many clusters each run has room for."""
        return self.gain.shape[1]

    def counts_of(self, model: CountModel) -> Ints:
        return next(c for m, c in zip(self.models, self.counts, strict=True) if m is model)

    def observe(self, step: Step, owner: Ints, cluster: Ints) -> None:
        """Count the step of run ``step.runs[owner]`` in each ``cluster``.

        With several models the log likelihoods add, which is the product in Eq 8.
        """
        place = step.runs[owner] * self.width + cluster
        for model, counts, score in zip(self.models, self.counts, self.scores, strict=True):
            row, outcome = model.entry(step)
            who, where = owner, place
            if (outcome < 0).all():
                continue
            if (outcome < 0).any():
                counted = outcome[owner] >= 0
                who, where = owner[counted], place[counted]
            rows, outcomes = model.shape
            at, outcome = where * rows + row[who], outcome[who]
            table = counts.reshape(-1, outcomes)
            before = table.take(at, axis=0).astype(float, order="F")  # scores work by column
            table.reshape(-1)[at * outcomes + outcome] += 1
            after = table.take(at, axis=0).astype(float, order="F")
            self.gain.reshape(-1)[where] += score(after) - score(before)

    def renumber(self, runs: Ints, newcomer: Ints, owner: Ints, used: Ints) -> Ints:
        """Keep only the clusters in ``used`` (partitions, contexts); return their new numbers.

        Number ``width + k`` asks for a copy of cluster ``k`` with the run's ``newcomer`` added.
        The newcomer has no data yet, so the counts stay as they are.
        """
        width = self.width
        needed = np.zeros((len(runs), 2 * width), dtype=bool)
        needed[:, 0] = True
        flat = owner[:, None] * 2 * width + used
        needed.reshape(-1)[flat] = True
        kept = needed.sum(axis=1)
        who, new = spread(kept)
        grown, old = np.divmod(needed.nonzero()[1], width)
        self.counts = [widen(counts, kept.max()) for counts in self.counts]
        self.members, self.gain = widen(self.members, kept.max()), widen(self.gain, kept.max())
        run = runs[who]
        for table in (*self.counts, self.members):
            table[run, new] = table[run, old]
        self.members[run, new, newcomer[who]] = grown
        return np.asarray((needed.cumsum(axis=1, dtype=np.int32) - 1).take(flat))
