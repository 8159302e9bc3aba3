"""What a plan over keys needs to know of T, kept up to date a cell at a time.

A step changes the counts of one cell. So while a run goes by the same cluster, only that cell has
to be estimated again. This changes nothing but the speed.
"""

import numpy as np

from ctsl.engine.arrays import Floats, Ints, pick
from ctsl.engine.bellman import reliability_of
from ctsl.engine.clusters import ClusterIds, Clusters
from ctsl.engine.events import Situation, Step
from ctsl.engine.grid import NONE
from ctsl.engine.models import MOVEMENT, CountModel


class Reliabilities:
    """For each of so many ``runs``, the chance that each cell's best key for a move makes it."""

    def __init__(self, model: CountModel, clusters: Clusters, runs: int) -> None:
        self.model = model
        self.clusters = clusters
        self.table = np.zeros((runs, model.task.grid.cells, NONE))
        self.stale = np.ones((runs, model.task.grid.cells), dtype=bool)
        self.source = np.full(runs, -1)  # when each run's last cluster was born; rows are reused

    def notice(self, step: Step) -> None:
        """Mark the cells whose counts a step changes."""
        self.stale[step.runs, step.cell] = True

    def update(self, now: Situation, clusters: ClusterIds) -> Floats:
        """Bring each run into line with its cluster. Return T where it stands, (runs, keys, 5)."""
        source = self.clusters.items.born.take(clusters)
        stale = self.stale.take(now.runs, axis=0)
        stale[source != self.source.take(now.runs)] = True
        stale[np.arange(len(stale)), now.cell] = True
        self.stale[now.runs] = False
        self.source[now.runs] = source

        row, cell = stale.nonzero()
        counts = self.clusters.counts(MOVEMENT)
        by_cell = counts.reshape(len(counts), stale.shape[1], -1, counts.shape[2])
        transitions = self.model.estimate(pick(by_cell, clusters[row], cell))  # of one cell each
        self.table[now.runs[row], cell] = reliability_of(transitions.transpose(3, 1, 2, 0))[:, 0].T
        return np.asarray(transitions[cell == now.cell[row], 0])

    def read(self, runs: Ints) -> Floats:
        """These runs' tables, shape (4, cells, runs)."""
        return self.table.take(runs, axis=0).T.copy()
