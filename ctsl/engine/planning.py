"""Planning: what each cell is worth, given what the agent believes (Eqs 2, 3 and 9).

The Bellman equation (Eq 2) is V(x) = max over actions of E[R(x') + gamma V(x')], and never less
than 0 here. The planners return the term in brackets, U = R + gamma V, the worth of *arriving*
in a cell. The Q of an action (Eq 9) is then the U of where it leads.

In this module the runs are the *last* axis, so that one cell's values lie together in memory.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ctsl.engine.arrays import Bools, Floats, Ints
from ctsl.engine.grid import NONE, Grid

MAX_SWEEPS_AT_ONCE = 40


@dataclass(frozen=True)
class Problem:
    """A batch of planning problems on one grid."""

    grid: Grid
    gamma: float
    rewards: Floats  #: R, shape (cells, runs)
    absorbing: Bools | None = None  #: cells that are never left, shape (cells, runs)
    transitions: Floats | None = None  #: T, shape (cells, keys, 5, runs); None plans over moves

    @property
    def outcomes(self) -> int:
        """How many of a cell's successors matter. Staying put, the fifth, often does not."""
        return NONE + (self.absorbing is not None or self.transitions is not None)

    def backup(self, ahead: Floats, cells: slice = slice(None)) -> Floats:
        """Eq 2 once: U for ``cells``, from that of their successors, (outcomes, cells, runs)."""
        q = ahead[:NONE]
        if self.transitions is not None:
            q = np.einsum("ckor,ocr->kcr", self.transitions[cells], ahead)
        value: Floats = np.maximum.reduce(q, axis=0)
        if self.absorbing is not None:  # only doors can be worth less than nothing
            value = np.maximum(np.where(self.absorbing[cells], ahead[NONE], value), 0)
        value *= self.gamma
        value += self.rewards[cells]
        return value

    def select(self, cells: Ints | slice, runs: Bools | slice) -> "Problem":
        """Some of the problems, with their cells in another order."""
        parts = {name: getattr(self, name) for name in ("rewards", "absorbing", "transitions")}
        kept = {name: part[cells][..., runs] for name, part in parts.items() if part is not None}
        return replace(self, **{name: np.ascontiguousarray(part) for name, part in kept.items()})


def plan(problem: Problem, tolerance: float | None) -> Floats:
    """U, shape (cells, runs): exact, or as far as sweeps that stop at ``tolerance`` get."""
    if problem.gamma == 0:
        return problem.rewards
    if tolerance is not None:
        return sweep(problem, tolerance)
    return solve_moves(problem) if problem.transitions is None else solve_keys(problem)


def solve_moves(problem: Problem) -> Floats:
    """Exact value iteration over moves, in about as many rounds as the grid is wide.

    Moves can be undone, so the best path always ends by shuttling between two cells, or staying
    in one, for ever. That is a geometric series. Starting from its sum, each round only has to
    add one more step of the way there.
    """
    gamma, rewards, absorbing = problem.gamma, problem.rewards, problem.absorbing
    successors = problem.grid.successors[: problem.outcomes]
    shuttle = (rewards[successors[:NONE]] + gamma * rewards) / (1 - gamma**2)
    value = shuttle.max(axis=0)
    if absorbing is not None:
        value = np.where(absorbing[successors[:NONE]], 0, shuttle).max(axis=0)
        value = np.maximum(np.where(absorbing, rewards / (1 - gamma), value), 0)
    worth = rewards + gamma * value
    while True:
        before, worth = worth, problem.backup(worth.take(successors, axis=0))
        if (worth - before).max() < 1e-13 / (1 - gamma):
            return worth


def solve_keys(problem: Problem) -> Floats:
    """Exact policy iteration over keys: solve for a policy's values, improve it, and repeat."""
    assert problem.transitions is not None
    successors, (cells, runs) = problem.grid.successors, problem.rewards.shape
    leads_to = successors.T[:, :, None] == np.arange(cells)
    chances, rewards = problem.transitions.transpose(3, 0, 1, 2), problem.rewards.T
    going = np.ones((runs, cells), dtype=bool)
    if problem.absorbing is not None:
        chances = np.where(problem.absorbing.T[..., None, None], np.eye(NONE + 1)[NONE], chances)
        going = ~problem.absorbing.T | (rewards > 0)
    worth = rewards
    while True:
        key = np.einsum("rcko,roc->rck", chances, worth[:, successors]).argmax(axis=2)
        chosen = np.take_along_axis(chances, key[..., None, None], axis=2)[:, :, 0]
        flow = np.einsum("rco,con->rcn", chosen * going[..., None], leads_to)
        before = worth
        worth = np.linalg.solve(np.eye(cells) - problem.gamma * flow, rewards[..., None])[..., 0]
        if np.abs(worth - before).max() < 1e-12 / (1 - problem.gamma) ** 2:
            return worth.T


def sweep(problem: Problem, tolerance: float) -> Floats:
    """Value iteration as the authors ran it: in place, cell after cell, from V = 0.

    Each run gets its values after the first sweep in which no V changed by ``tolerance``.
    """
    gamma, (cells, runs) = problem.gamma, problem.rewards.shape
    usual = math.ceil(math.log(min(tolerance, 1)) / math.log(gamma)) + 1
    sweeps = min(usual, MAX_SWEEPS_AT_ONCE)
    order, waves = wavefront(problem.grid, sweeps, problem.outcomes)
    problem = problem.select(order, slice(None))
    result, start, going = np.empty((cells, runs)), problem.rewards, np.arange(runs)
    while True:
        history = np.empty((sweeps + 1, cells, len(going)))
        history[0], rows = start, history.reshape(-1, len(going))
        for these, sources, targets in waves:
            rows[targets] = problem.backup(rows.take(sources, axis=0), these)
        # Values only rise, and U rises by gamma times as much as V.
        settled = (history[1:] - history[:-1]).max(axis=1) < gamma * tolerance
        result[order[:, None], going] = history[settled.argmax(axis=0) + 1, :, range(len(going))].T
        if not (again := ~settled.any(axis=0)).any():
            return result
        problem, going = problem.select(slice(None), again), going[again]
        start = history[-1][:, again]


@lru_cache(maxsize=32)
def wavefront(
    grid: Grid, sweeps: int, outcomes: int
) -> tuple[Ints, list[tuple[slice, Ints, Ints]]]:
    """A timetable that does in-place sweeps many cells at a time, with the same results.

    In sweep k a cell on the diagonal d = x + y needs diagonal d - 1 from sweep k, and diagonals
    d and d + 1 from sweep k - 1. So its turn can come at time 2k + d, and each sweep follows two
    diagonals behind the last. Returns an order of the cells that makes every wave a slice, and
    for each wave that slice and the rows of a (sweep, cell) history to read and to write.
    """
    diagonal = grid.xy.sum(axis=1)
    order = np.lexsort((diagonal, diagonal % 2))
    diagonal, successors = diagonal[order], order.argsort()[grid.successors[:outcomes, order]]
    waves = []
    for time in range(2, 2 * sweeps + diagonal.max() + 1):
        k, odd = np.divmod(time - diagonal, 2)
        due = np.flatnonzero((odd == 0) & (k >= 1) & (k <= sweeps))
        stale = diagonal[successors[:, due]] >= diagonal[due]
        sources = (k[due] - stale) * grid.cells + successors[:, due]
        waves.append((slice(due[0], due[-1] + 1), sources, k[due] * grid.cells + due))
    return order, waves
