"""Labelled goals that move from trial to trial, as in Franklin & Frank's 2020 experiments.

Each quadrant of the grid offers one cell, and the labels go to a random few of those four.
The trial starts well away from all four.
"""

import numpy as np

from ctsl.engine.arrays import Bools, Ints, draw
from ctsl.engine.grid import NONE, Grid

QUADRANTS = 4
MIN_DISTANCE = 3
TRIES = 100  # placements that a layout of barriers is tested with


def quadrants(grid: Grid) -> Bools:
    """Which cells lie in each quadrant, shape (4, cells)."""
    quadrant = (2 * grid.xy >= grid.size) @ np.array([2, 1])
    return np.asarray(quadrant == np.arange(QUADRANTS)[:, None])


def far_apart(grid: Grid, cells: Ints, starts: Ints) -> Bools:
    """Whether each of ``cells`` is far enough from each start, shape (*cells.shape, starts)."""
    across, up = (np.abs(axis[cells][..., None] - axis[starts]) for axis in grid.xy.T)
    return np.asarray(across + up >= MIN_DISTANCE)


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


def clear_the_way(
    grid: Grid, starts: Ints, start: Ints, doors: Ints, blocked: Bools, rng: np.random.Generator
) -> None:
    """Draw one run's ``start`` and ``doors`` again where barriers hide one door behind another."""
    again = np.arange(len(start))
    while (again := again[~clear(grid, start[again], doors[again], blocked[..., again])]).size:
        start[again], offered = scatter(grid, starts, len(again), rng)
        doors[again] = offered[:, : doors.shape[1]]


def clear(grid: Grid, start: Ints, doors: Ints, blocked: Bools) -> Bools:
    """Whether each trial has a way from its start to every door that passes no other door."""
    reached = grid.can_reach(start, np.arange(NONE), doors, blocked)  # a way can be walked back
    return np.asarray(np.take_along_axis(reached.T, doors, axis=1).all(axis=1))


def check_layout(grid: Grid, starts: Ints, labels: int, name: str, blocked: Bools) -> None:
    """Refuse a layout, ``blocked`` (4, cells, 1), among which goals cannot be scattered."""
    joined = grid.can_reach(starts[:1], np.arange(NONE), np.empty((1, 0), dtype=int), blocked)
    if not joined.all():
        a, b = (tuple(grid.xy[cell].tolist()) for cell in (joined.argmin(), starts[0]))
        raise ValueError(
            f"{name} leaves {a} unreachable from {b}, and goals that move may be there"
        )
    rng = np.random.default_rng(0)
    tries = (scatter(grid, starts, 1, rng) for _ in range(TRIES))
    if not any(clear(grid, start, goals[:, :labels], blocked)[0] for start, goals in tries):
        raise ValueError(
            f"{name} leaves some goal unreachable, behind another, in all of {TRIES} placements; "
            "use fewer barriers, or fix the goals with doors"
        )
