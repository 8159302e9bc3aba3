"""Value iteration as the authors ran it, with the very same results but many cells at a time."""

import math
from functools import lru_cache

import numpy as np

from ctsl.engine.arrays import Floats, Ints, true
from ctsl.engine.bellman import Problem
from ctsl.engine.grid import Grid

MAX_SWEEPS_AT_ONCE = 40


def usual_sweeps(gamma: float, tolerance: float) -> int:
    """How many sweeps it takes if a cell pays 1 for ever."""
    return math.ceil(math.log(min(tolerance, 1)) / math.log(gamma)) + 1


def iterate_in_place(problem: Problem, tolerance: float) -> Floats:
    """Sweep the grid in place, cell after cell, from V = 0.

    Each run gets its values after the first sweep in which no V changed by ``tolerance``.
    """
    (cells, runs), least = problem.rewards.shape, problem.gamma * tolerance  # U changes by gamma V
    sweeps = min(usual_sweeps(problem.gamma.max(), tolerance), MAX_SWEEPS_AT_ONCE)
    order, rows, waves = timetable(problem.grid, sweeps, problem.outcomes)
    backup, history = problem.backup(order), np.empty((rows.size, runs))
    last, result, going = problem.rewards, np.empty((cells, runs)), np.ones(runs, dtype=bool)
    while true(going).size:
        history[:cells] = last
        for these, sources, targets in waves:
            backup(history.take(sources, axis=0), these, history[targets])
        # Values only rise, by less in each sweep, so count the calm sweeps from the end.
        last = after = history.take(rows[-1], axis=0)
        calm = np.zeros(runs, dtype=int)
        for earlier in rows[-2::-1]:
            before = history.take(earlier, axis=0)
            settled = np.maximum.reduce(after - before) < least
            if not true(settled).size:
                break
            after, calm = before, calm + settled
        done = true(going & (calm > 0))
        result[:, done] = history.take(rows.take(-calm[done], axis=0).T * runs + done)
        going[done] = False
    return result


@lru_cache(maxsize=32)
def timetable(
    grid: Grid, sweeps: int, outcomes: int
) -> tuple[Ints, Ints, list[tuple[slice, Ints, slice]]]:
    """A timetable that does in-place sweeps many cells at a time, with the very same results.

    In sweep k a cell on the diagonal d = x + y needs diagonal d - 1 from sweep k, and diagonals
    d and d + 1 from sweep k - 1. So its turn can come at time 2k + d, and all the cells due at
    one time, a *wave*, update together. Values are stored in a history, in order of their time.

    Returns an order of the cells that makes each wave a slice; the history's row for each
    (sweep, cell); and for each wave its slice of cells, the rows to read and the rows to write.
    """
    diagonal, successors = grid.xy.sum(axis=1), grid.successors[:outcomes]
    order = np.lexsort((diagonal, diagonal % 2))
    rows = np.tile(np.arange(grid.cells), (sweeps + 1, 1))
    waves, filled = [], grid.cells
    for time in range(2, 2 * sweeps + diagonal.max() + 1):
        k, odd = np.divmod(time - diagonal[order], 2)
        due = np.flatnonzero((odd == 0) & (k >= 1) & (k <= sweeps))
        k, cell = k[due], order[due]
        not_yet = diagonal[successors[:, cell]] >= diagonal[cell]
        sources = rows[k - not_yet, successors[:, cell]]
        rows[k, cell] = filled + np.arange(len(due))
        waves.append((slice(due[0], due[-1] + 1), sources, slice(filled, filled + len(due))))
        filled += len(due)
    return order, rows, waves
