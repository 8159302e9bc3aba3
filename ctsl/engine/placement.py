"""Labelled goals that move from trial to trial, as in Franklin & Frank's 2020 experiments.

Each quadrant of the grid offers one cell, and the labels go to a random few of those four.
The trial starts well away from all four.
"""

import numpy as np

from ctsl.engine.arrays import Bools, Ints, draw
from ctsl.engine.grid import Grid

QUADRANTS = 4
MIN_DISTANCE = 3


def quadrants(grid: Grid) -> Bools:
    """Which cells lie in each quadrant, shape (4, cells)."""
    quadrant = (2 * grid.xy >= grid.size) @ np.array([2, 1])
    return np.asarray(quadrant == np.arange(QUADRANTS)[:, None])


def far_apart(grid: Grid, cells: Ints, starts: Ints) -> Bools:
    """Whether each of ``cells`` is far enough from each start, shape (*cells.shape, starts)."""
    distance = np.abs(grid.xy[cells][..., None, :] - grid.xy[starts]).sum(axis=-1)
    return np.asarray(distance >= MIN_DISTANCE)


def has_room(grid: Grid, starts: Ints) -> bool:
    """Whether any placement leaves somewhere to start."""
    far = far_apart(grid, np.arange(grid.cells), starts)
    return bool((quadrants(grid) @ far).all(axis=0).any())


def scatter(grid: Grid, starts: Ints, trials: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """A start (trials,) and four goal cells in random order (trials, 4), for one run."""
    offered = np.empty((trials, QUADRANTS), dtype=int)
    allowed = np.zeros((trials, len(starts)), dtype=bool)
    while (again := ~allowed.any(axis=1)).any():
        offered[again] = draw(quadrants(grid), rng.random((again.sum(), QUADRANTS)))
        allowed[again] = far_apart(grid, offered[again], starts).all(axis=1)
    return starts[draw(allowed, rng.random(trials))], rng.permuted(offered, axis=1)
