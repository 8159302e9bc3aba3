"""Barriers: each lies between two neighbouring cells, is in view, and blocks both ways.

A trial's barriers are its *layout*. In a batch, a layout is an array of shape (barriers, 2): pairs
of cell numbers, the lower first. Pairs of -1 pad the layouts to the same length.
"""

import re
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from ctsl.engine import checks
from ctsl.engine.arrays import Bools, Ints
from ctsl.engine.grid import MOVES, NONE, Cell, Grid

Layout: TypeAlias = tuple[tuple[Cell, Cell], ...]

BARRIER = r"\s*(\d{1,9})\s*,\s*(\d{1,9})\s*-\s*(\d{1,9})\s*,\s*(\d{1,9})(?:\s+|$)"


def checked(grid: Grid, name: str, layout: Any) -> Layout:
    """A layout in a standard order, from pairs of cells or from text such as "1,1-1,2 0,1-0,2"."""
    if isinstance(layout, str):
        if not re.fullmatch(rf"(?:{BARRIER})*+\s*", layout):
            raise checks.refusal(name, "written as in '1,1-1,2 0,1-0,2'", layout)
        layout = np.array(re.findall(BARRIER, layout), dtype=int).reshape(-1, 2, 2).tolist()
    accepted = "a list of pairs of cells, such as [((1, 1), (1, 2))]"
    found, floor = set(), Grid(grid.size)  # a barrier beside a wall does no harm
    for pair in checks.items(name, layout, accepted, least=0):
        ends = checks.items(name, pair, accepted)
        if len(ends) != 2 or not all(map(np.iterable, ends)):
            raise checks.refusal(name, accepted, layout)
        a, b = sorted(floor.checked(f"in {name}, each end of a barrier", end) for end in ends)
        if abs(a[0] - b[0]) + abs(a[1] - b[1]) != 1:
            raise checks.refusal(f"in {name}, a barrier", "between neighbouring cells", (a, b))
        found.add((a, b))
    return tuple(sorted(found))


def written(layout: Layout) -> str:
    """A layout as it stands in a table of steps."""
    return " ".join(f"{a[0]},{a[1]}-{b[0]},{b[1]}" for a, b in layout)


def as_array(grid: Grid, layouts: Sequence[Layout]) -> Ints:
    """Checked layouts as one array, shape (layouts, barriers, 2)."""
    table = np.full((len(layouts), max(map(len, layouts), default=0), 2), -1, dtype=np.int16)
    for row, layout in zip(table, layouts, strict=True):
        row[: len(layout)] = grid.index(np.reshape(layout, (-1, 2, 2)))
    return table


def pairs(grid: Grid, barriers: Ints) -> Layout:
    """One layout of such an array, as pairs of (x, y) cells again."""
    return tuple((tuple(a), tuple(b)) for a, b in grid.xy[barriers[barriers[:, 0] >= 0]].tolist())


def obstruct(places: Ints, barriers: Ints) -> Ints:
    """Where each run's moves lead (runs, 5), once its barriers have stopped some of them."""
    here = places[:, NONE:]
    low, high = (pick(places, here)[..., None] for pick in (np.minimum, np.maximum))
    stopped = (barriers[:, None, :, 0] == low) & (barriers[:, None, :, 1] == high)
    return np.where(stopped.any(axis=2), here, places)


def blocked(grid: Grid, barriers: Ints) -> Bools:
    """Whether a barrier stops each move from each cell, shape (4, cells, layouts)."""
    layout, slot = (barriers[..., 0] >= 0).nonzero()
    low, high = barriers[layout, slot].T
    upright = grid.xy[low, 0] == grid.xy[high, 0]
    stopped = np.zeros((NONE, grid.cells, len(barriers)), dtype=bool)
    stopped[np.where(upright, MOVES.index("up"), MOVES.index("right")), low, layout] = True
    stopped[np.where(upright, MOVES.index("down"), MOVES.index("left")), high, layout] = True
    return stopped
