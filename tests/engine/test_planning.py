"""The planners against closed forms and plain value iteration."""

import numpy as np
import pytest

from ctsl import Context, Task
from ctsl.engine.bellman import Problem
from ctsl.engine.grid import Grid
from ctsl.engine.planning import plan
from tests.slow import agents, rules


@pytest.mark.parametrize("gamma", [0.1, 0.75, 0.999])
def test_a_known_corner_is_worth_a_geometric_series(gamma):
    grid = Grid((6, 4))
    worth = plan(Problem(grid, np.array([gamma]), np.eye(grid.cells)[:, :1]), None)
    np.testing.assert_allclose(worth[:, 0], gamma ** grid.xy.sum(axis=1) / (1 - gamma))


@pytest.mark.parametrize("tolerance", [None, 0.01, 1e-7, 5])
@pytest.mark.parametrize("over_keys", [False, True])
@pytest.mark.parametrize("size", [(1, 2), (6, 1), (4, 5)])
def test_every_planner_matches_plain_sweeps(size, over_keys, tolerance):
    """Random transitions also cover keys with several outcomes, which no task of ours gives."""
    rng, gammas = np.random.default_rng(0), np.array([0.8, 0.5])
    task = Task([Context(0, (0, 0), "UDLR")], size=size)
    cells = rules.cells(task)
    rewards = rng.random((len(cells), 2)) ** 4
    chances = rng.dirichlet(np.ones(5), (len(cells), 3, 2)).transpose(3, 0, 1, 2)
    problem = Problem(task.grid, gammas, rewards, None, chances if over_keys else None)
    fast = plan(problem, tolerance)
    for run, gamma in enumerate(gammas):
        actions = {
            cell: [
                agents.mean(
                    ({rules.moved(task, cell, move): 1}, p)
                    for move, p in zip("UDLR.", action, strict=True)
                )
                for action in (chances[:, i, :, run].T if over_keys else np.eye(5)[:4])
            ]
            for i, cell in enumerate(cells)
        }
        pays = dict(zip(cells, rewards[:, run], strict=True))
        values = agents.value_iteration(actions, pays, {}, gamma, tolerance)
        np.testing.assert_allclose(fast[:, run], [pays[c] + gamma * values[c] for c in cells])


@pytest.mark.parametrize("gamma", [0.75, 0.9999])
def test_keys_that_slip_on_the_largest_grid(gamma):
    """Each key moves with chance p, so a step nearer is worth a factor gamma p / (1 - gamma q)."""
    grid, p = Grid((50, 50)), 0.9
    keys = p * np.eye(5)[:, :4] + (1 - p) * np.eye(5)[:, 4:]
    chances = np.broadcast_to(keys[:, None, :, None], (5, grid.cells, 4, 1))
    corner = (np.arange(grid.cells) == 0).astype(float)[:, None]
    worth = plan(Problem(grid, np.array([gamma]), corner, None, chances), None)
    factor = gamma * p / (1 - gamma * (1 - p))
    expected = factor ** grid.xy.sum(axis=1) / (1 - gamma)
    np.testing.assert_allclose(worth[:, 0], expected, rtol=1e-8, atol=1e-11)
