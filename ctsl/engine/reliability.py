"""What a plan over keys needs to know of T, kept up to date a cell at a time.

A step changes the counts of one cell. So a cluster's table is kept, and when the cluster is next
used, only the cells that its run has pressed a key in since then are estimated again. This changes
nothing but the speed.
"""

from typing import NamedTuple

import numpy as np

from ctsl.engine.arrays import Floats, Ints, pick, true
from ctsl.engine.bellman import reliability_of
from ctsl.engine.clusters import ClusterIds, Clusters
from ctsl.engine.events import Situation, Step
from ctsl.engine.grid import NONE
from ctsl.engine.lists import Store
from ctsl.engine.models import MOVEMENT, CountModel


class Known(NamedTuple):
    """What is kept for a row of the table of clusters."""

    reliability: Floats  #: shape (cells, 4)
    born: Ints  #: which cluster that is for, since rows are reused
    time: Ints  #: when it was brought up to date, or 0 if it never was


class Reliabilities(Store[Known]):
    """The chance that each cell's best key for a move makes it, in the clusters of some runs."""

    def __init__(self, model: CountModel, clusters: Clusters, runs: int) -> None:
        cells = model.task.grid.cells
        never = np.zeros(1, dtype=int)
        super().__init__(Known(np.zeros((1, cells, NONE)), never, never.copy()))
        self.model = model
        self.clusters = clusters
        self.time = 1
        self.pressed = np.zeros((runs, cells), dtype=int)  # when a key was last pressed there

    def notice(self, step: Step) -> None:
        """Note the cells whose counts a step changes."""
        self.pressed[step.runs, step.cell] = self.time
        self.time += 1

    def update(self, now: Situation, clusters: ClusterIds) -> Floats:
        """Bring a cluster of each run up to date. Return its T in this cell, (runs, keys, 5)."""
        self.extend(self.clusters.count - self.count)
        born = self.clusters.items.born.take(clusters)
        since = np.where(self.items.born.take(clusters) == born, self.items.time.take(clusters), 0)
        self.items.born[clusters] = born
        self.items.time[clusters] = self.time
        stale = self.pressed.take(now.runs, axis=0) >= since[:, None]
        stale[np.arange(len(stale)), now.cell] = True

        cells = stale.shape[1]
        row, cell = np.divmod(true(stale.ravel()), cells)
        counts = self.clusters.counts(MOVEMENT)
        by_cell = counts.reshape(len(counts), cells, -1, counts.shape[2])
        transitions = self.model.estimate(pick(by_cell, clusters[row], cell))  # of one cell each
        reliability = reliability_of(transitions.transpose(3, 1, 2, 0))
        self.items.reliability[clusters[row], cell] = reliability[:, 0].T
        return np.asarray(transitions[cell == now.cell[row], 0])

    def read(self, clusters: ClusterIds) -> Floats:
        """The tables of clusters that are up to date, shape (4, cells, clusters)."""
        return self.items.reliability.take(clusters, axis=0).T.copy()
