"""The grid: cells, walls and the four moves. This is the known map, T in Eqs 1-3."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from ctsl.engine import checks
from ctsl.engine.arrays import Bools, Ints

Cell: TypeAlias = tuple[int, int]

MOVES = ("up", "down", "left", "right", "none")
LETTERS = "UDLR."  # how a mapping spells each of them
NONE = MOVES.index("none")
OFFSETS = np.array([(0, 1), (0, -1), (-1, 0), (1, 0), (0, 0)])
MAX_SIDE = 50


@dataclass(frozen=True)
class Grid:
    """A rectangle of cells, numbered ``x * height + y``. Walls are cells that cannot be entered."""

    size: tuple[int, int] = (6, 6)
    walls: tuple[Cell, ...] = ()

    def __post_init__(self) -> None:
        accepted = "a width and a height, such as (6, 6), that give two cells or more"
        size = tuple(
            checks.whole("size", side, 1, MAX_SIDE)
            for side in checks.items("size", self.size, accepted)
        )
        if len(size) != 2 or size == (1, 1):
            raise checks.refusal("size", accepted, self.size)
        walls = checks.items("walls", self.walls, "a list of (x, y) cells", least=0)
        checks.settle(self, size=size, walls=())
        checks.settle(self, walls=tuple(self.checked("each of walls", wall) for wall in walls))

    def checked(self, name: str, cell: Any) -> Cell:
        """``cell`` as two integers, if one can stand there."""
        accepted = f"a cell from (0, 0) to ({self.size[0] - 1}, {self.size[1] - 1})"
        pair = checks.items(name, cell, accepted)
        if len(pair) != 2 or not all(v in range(n) for v, n in zip(pair, self.size, strict=True)):
            raise checks.refusal(name, accepted, cell)
        x, y = (checks.whole(name, v) for v in pair)
        if (x, y) in self.walls:
            raise checks.refusal(name, "a cell that is not a wall", (x, y))
        return x, y

    @property
    def cells(self) -> int:
        """How many cells there are, walls included."""
        return self.size[0] * self.size[1]

    def index(self, cells: Any) -> Ints:
        """The number of each (x, y) pair on the last axis."""
        return np.asarray(cells, dtype=int) @ np.array([self.size[1], 1])

    @cached_property
    def xy(self) -> Ints:
        """The coordinates of every cell, shape (cells, 2)."""
        return np.indices(self.size).reshape(2, -1).T

    @cached_property
    def open(self) -> Bools:
        """Whether each cell can be entered."""
        return ~np.isin(np.arange(self.cells), self.index(np.reshape(self.walls, (-1, 2))))

    @cached_property
    def successors(self) -> Ints:
        """Where each of ``MOVES`` leads, shape (5, cells). A blocked move stays put."""
        target = self.index((self.xy + OFFSETS[:, None]).clip(0, np.subtract(self.size, 1)))
        return np.where(self.open & self.open[target], target, np.arange(self.cells))

    def can_reach(self, goal: Ints, moves: Ints, avoiding: Ints, blocked: Bools) -> Bools:
        """From which cells ``moves`` can lead to a goal, shape (cells, cases).

        Each case has its ``goal``, its cells to avoid on the way (cases, n), and the moves that
        are ``blocked`` (4, cells, cases). A start on the goal is paid for staying there, too.
        """
        leads_there = np.arange(self.cells)[:, None] == goal
        passable = (np.arange(self.cells)[:, None, None] != avoiding).all(axis=2)
        moves = np.unique(moves)
        stopped = np.concatenate([blocked, np.zeros_like(blocked[:1])])[moves]
        while True:
            ahead = np.where(stopped, leads_there, leads_there[self.successors[moves]])
            reached = ahead.any(axis=0)
            if not (new := reached & passable & ~leads_there).any():
                return np.asarray(reached)
            leads_there |= new
