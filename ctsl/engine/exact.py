"""Exact solutions of the Bellman equation (Eq 2), over moves and over keys."""

from functools import lru_cache

import numpy as np

from ctsl.engine.arrays import Floats, Ints, true
from ctsl.engine.bellman import Problem
from ctsl.engine.grid import NONE, Grid

PRECISION = 1e-14


def solve_moves(problem: Problem) -> Floats:
    """Exact value iteration over moves, in a round for every two steps of the longest best path.

    Moves can be undone, so the best path always ends by shuttling between two cells, or staying
    in one, for ever. That is a geometric series. Starting from its sum, each round only has to
    add more steps of the way there.
    """
    gamma = problem.gamma
    rewards = problem.rewards
    absorbing = problem.absorbing
    passing = rewards if absorbing is None else np.where(absorbing, -np.inf, rewards)
    value = (problem.ahead(passing).max(axis=0) + gamma * rewards) / (1 - gamma**2)
    if absorbing is not None:
        value = np.maximum(np.where(absorbing, rewards / (1 - gamma), value), 0)
    return improve(problem, rewards + gamma * value, len(rewards))[0]


def improve(problem: Problem, worth: Floats, rounds: int) -> tuple[Floats, bool]:
    """U after up to so many ``rounds`` of Eq 2, from below, and whether it has settled."""
    order, place, colours = chessboard(problem.grid, problem.outcomes)
    worth = worth.take(order, axis=0)
    turns = [(problem.backup(order[some]), successors, worth[some]) for some, successors in colours]
    after = worth.sum(axis=0)  # no value falls, so a run has settled when their sum has
    for _ in range(rounds):
        for backup, successors, value in turns:
            backup(worth, successors, value)
        before = after
        after = worth.sum(axis=0)
        if not true(after - before > PRECISION * (1 + abs(after))).size:
            return worth.take(place, axis=0), True
    return worth.take(place, axis=0), False


@lru_cache(maxsize=32)
def chessboard(grid: Grid, outcomes: int) -> tuple[Ints, Ints, list[tuple[slice, Ints]]]:
    """The cells by colour. If black ones are updated and then white, news goes two steps a round.

    Returns the cells in that order; each cell's place in it; and for each colour, its slice of
    places and the places of their successors.
    """
    white = grid.xy.sum(axis=1) % 2
    order = white.argsort(kind="stable")
    place = order.argsort()
    successors = place[grid.successors[:outcomes, order]]
    blacks = grid.cells - white.sum()
    colours = [slice(0, blacks), slice(blacks, grid.cells)]
    return order, place, [(some, successors[:, some].copy()) for some in colours]


def solve_keys(problem: Problem) -> Floats:
    """Exact policy iteration over keys: solve for a policy's values, improve it, and repeat.

    Rounds of Eq 2 are far cheaper than solving, so a few of them go into each improvement.
    """
    assert problem.transitions is not None
    chances = problem.transitions
    worth = problem.rewards
    if problem.blocked is not None:
        stopped = chances[:NONE] * problem.blocked[:, :, None]
        chances = chances + np.concatenate([-stopped, stopped.sum(axis=0, keepdims=True)])
    while True:
        worth, settled = improve(problem, worth, sum(problem.grid.size))
        if settled:
            return worth
        ahead = worth.take(problem.grid.successors, axis=0)
        key = np.einsum("ockr,ocr->crk", chances, ahead).argmax(axis=2)
        policy = np.take_along_axis(chances, key[None, :, None], axis=2)[:, :, 0]
        worth = np.maximum(worth, evaluate(problem, policy))


def evaluate(problem: Problem, policy: Floats) -> Floats:
    """U under a policy with these chances (5, cells, runs) of each outcome: U = R + gamma T U.

    A cell has five successors at most, so all the runs make one sparse system of equations.
    """
    from scipy.sparse import csc_array, eye_array, linalg  # slow to import, and seldom needed

    cells, runs = problem.rewards.shape
    if problem.absorbing is not None:  # a door pays for ever, or costs once
        policy = np.where(problem.absorbing, 0, policy)
        policy[NONE] += problem.absorbing & (problem.rewards > 0)
    outcome, cell, run = possible = policy.nonzero()
    ends = run * cells + cell, run * cells + problem.grid.successors[outcome, cell]
    flow = csc_array((problem.gamma[run] * policy[possible], ends), shape=(runs * cells,) * 2)
    system = eye_array(runs * cells, format="csc") - flow
    return np.asarray(linalg.spsolve(system, problem.rewards.T.ravel()).reshape(runs, cells).T)
