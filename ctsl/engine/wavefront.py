"""Value iteration as the authors ran it, with the very same results but many cells at a time."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ctsl.engine.arrays import Floats, Ints, pick
from ctsl.engine.bellman import Problem
from ctsl.engine.grid import Grid

MAX_SWEEPS_AT_ONCE = 40
SPARE_CELLS = 12  # updating so many for nothing is quicker than preparing another team


class Wave(NamedTuple):
    """Some cells that are updated together."""

    team: int  #: which cells, as a place in the timetable's list of teams
    sources: Ints  #: the history's rows that they read, shape (outcomes, cells)
    targets: slice  #: and those that they write


def usual_sweeps(gamma: float, tolerance: float) -> int:
    """How many sweeps it takes if a cell pays 1 for ever."""
    return math.ceil(math.log(min(tolerance, 1)) / math.log(gamma)) + 1


def iterate_in_place(problem: Problem, tolerance: float, wanted: Ints) -> Floats:
    """Sweep the grid in place, cell after cell, from V = 0.

    Each run gets the values of its ``wanted`` cells, shape (any, runs), after the first sweep in
    which no V changed by ``tolerance``.
    """
    cells, runs = problem.rewards.shape
    sweeps = min(usual_sweeps(problem.gamma.max(), tolerance), MAX_SWEEPS_AT_ONCE)
    rows, teams, waves = timetable(problem.grid, sweeps, problem.outcomes)
    backups = [problem.backup(team) for team in teams]
    history = np.empty((waves[-1].targets.stop, runs))
    history[:cells] = problem.rewards
    result = np.empty(wanted.shape)
    going = np.ones(runs, dtype=bool)
    while True:
        for team, sources, targets in waves:
            backups[team](history, sources, history[targets])
        calm = calm_sweeps(history, rows, problem.gamma * tolerance)  # U changes by gamma V
        first_calm = pick(rows, len(rows) - np.maximum(calm, 1), wanted)
        done = going & (calm > 0)
        np.copyto(result, pick(history, first_calm, np.arange(runs)), where=done)
        going &= ~done
        if not going.any():
            return result
        history[:cells] = history.take(rows[-1], axis=0)


def calm_sweeps(history: Floats, rows: Ints, least: Floats) -> Ints:
    """In how many sweeps each run changed by less than ``least``.

    Values only rise, by less in each sweep, so the calm sweeps are the last ones.
    """
    calm = np.zeros(len(least), dtype=int)
    after = history.take(rows[-1], axis=0)
    for earlier in rows[-2::-1]:
        before = history.take(earlier, axis=0)
        after -= before
        settled = np.maximum.reduce(after) < least
        if not np.count_nonzero(settled):
            break
        calm += settled
        after = before
    return calm


@lru_cache(maxsize=32)
def timetable(grid: Grid, sweeps: int, outcomes: int) -> tuple[Ints, list[Ints], list[Wave]]:
    """A timetable that does in-place sweeps many cells at a time, with the very same results.

    In sweep k a cell on the diagonal d = x + y needs diagonal d - 1 from sweep k, and diagonals
    d and d + 1 from sweep k - 1. So its turn can come at time 2k + d, and all the cells due at
    one time, a *wave*, update together. Values are stored in a history, in order of their time.
    Once the first sweep has crossed the grid, the same two *teams* of cells take turns. A wave
    that is nearly one of these is given the whole team, and its spare values are never read.

    Returns the history's row for each (sweep, cell), the teams, and the waves.
    """
    diagonal = grid.xy.sum(axis=1)
    successors = grid.successors[:outcomes]
    rows = np.tile(np.arange(grid.cells), (sweeps + 1, 1))
    teams: dict[tuple[int, ...], int] = {}
    waves = []
    filled = grid.cells
    for time in range(2, 2 * sweeps + diagonal.max() + 1):
        k, odd = np.divmod(time - diagonal, 2)
        due = np.flatnonzero((odd == 0) & (k >= 1) & (k <= sweeps))
        whole = np.flatnonzero(odd == 0)
        cells = whole if len(whole) - len(due) <= SPARE_CELLS else due
        not_yet = diagonal[successors[:, cells]] >= diagonal[cells]
        sources = rows[np.clip(k[cells] - not_yet, 0, sweeps), successors[:, cells]]
        rows[k[due], due] = filled + cells.searchsorted(due)
        team = teams.setdefault(tuple(cells), len(teams))
        waves.append(Wave(team, np.ascontiguousarray(sources), slice(filled, filled + len(cells))))
        filled += len(cells)
    return rows, [np.array(team) for team in teams], waves
