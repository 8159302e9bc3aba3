"""Three ways to solve the Bellman equation (Eq 2): two exact, and the authors' own.

Each returns U = R + gamma V for every cell. The Q of an action (Eq 9) is the U of where it leads.
"""

import math
from functools import lru_cache

import numpy as np

from ctsl.engine.arrays import Floats, Ints
from ctsl.engine.bellman import Problem
from ctsl.engine.grid import NONE, Grid

MAX_SWEEPS_AT_ONCE = 40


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
    shuttle = (problem.ahead(rewards) + gamma * rewards) / (1 - gamma**2)
    value = shuttle.max(axis=0)
    if absorbing is not None:
        value = np.where(problem.ahead(absorbing), 0, shuttle).max(axis=0)
        value = np.maximum(np.where(absorbing, rewards / (1 - gamma), value), 0)
    worth, backup = rewards + gamma * value, problem.backup(np.arange(len(rewards)))
    while True:
        before, worth = worth, np.empty_like(worth)
        backup(before.take(successors, axis=0), slice(None), worth)
        if (worth - before).max() < 1e-13 / (1 - gamma):
            return worth


def solve_keys(problem: Problem) -> Floats:
    """Exact policy iteration over keys: solve for a policy's values, improve it, and repeat."""
    assert problem.transitions is not None
    successors, (cells, runs) = problem.grid.successors, problem.rewards.shape
    leads_to = successors.T[:, :, None] == np.arange(cells)
    chances, rewards = problem.transitions.transpose(3, 1, 2, 0), problem.rewards.T
    going = np.ones((runs, cells), dtype=bool)
    if problem.blocked is not None:
        stopped = chances[..., :NONE] * problem.blocked.T[:, :, None]
        chances = chances + np.concatenate([-stopped, stopped.sum(axis=3, keepdims=True)], axis=3)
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
    order, rows, waves = wavefront(problem.grid, sweeps, problem.outcomes)
    backup, history = problem.backup(order), np.empty((rows.size, runs))
    last, result, going = problem.rewards, np.empty((cells, runs)), np.ones(runs, dtype=bool)
    while going.any():
        history[rows[0]] = last
        for these, sources, targets in waves:
            backup(history.take(sources, axis=0), these, history[targets])
        # Values only rise, by less in each sweep, so count the calm sweeps from the end.
        last = after = history.take(rows[-1], axis=0)
        calm = np.zeros(runs, dtype=int)
        for k in reversed(range(sweeps)):
            before = history.take(rows[k], axis=0)
            settled = (after - before).max(axis=0) < gamma * tolerance
            if not settled.any():
                break
            after, calm = before, calm + settled
        done = np.flatnonzero(going & (calm > 0))
        result[:, done] = history.take(rows[-calm[done]].T * runs + done)
        going[done] = False
    return result


@lru_cache(maxsize=32)
def wavefront(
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
