"""Planning problems, and the Bellman equation that their values obey (Eq 2).

Eq 2 is V(x) = max over actions of E[R(x') + gamma V(x')], and never less than 0 here. We work
with the term in brackets, U = R + gamma V, the worth of *arriving* in a cell.

In planning the runs are the *last* axis, so that one cell's values lie together in memory.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ctsl.engine.arrays import Bools, Floats, Ints
from ctsl.engine.grid import NONE, Grid

#: Takes U at some cells' successors (outcomes, cells, runs), the slice of those cells, and an
#: array (cells, runs) to write its answer in. It may overwrite the first.
Update: TypeAlias = Callable[[Floats, slice, Floats], object]

ZERO = np.zeros(())


@dataclass(frozen=True)
class Problem:
    """A batch of planning problems on one grid."""

    grid: Grid
    gamma: Floats  #: the discount, shape (runs,)
    rewards: Floats  #: R, shape (cells, runs)
    absorbing: Bools | None = None  #: cells that are never left, shape (cells, runs)
    transitions: Floats | None = None  #: T, shape (5, cells, keys, runs); None plans over moves
    blocked: Bools | None = None  #: the moves that barriers stop, shape (4, cells, runs)

    @property
    def outcomes(self) -> int:
        """How many of a cell's successors matter. Staying put, the fifth, often does not."""
        return NONE + any(a is not None for a in (self.absorbing, self.transitions, self.blocked))

    def ahead(self, values: NDArray[Any]) -> NDArray[Any]:
        """``values`` (cells, runs) where each move leads, shape (4, cells, runs)."""
        there = values.take(self.grid.successors[:NONE], axis=0)
        return there if self.blocked is None else np.where(self.blocked, values, there)

    def backup(self, order: Ints) -> Update:
        """A function that applies Eq 2 once and gives the new U, for cells in this ``order``."""
        best = best_move if self.transitions is None else best_key(self.transitions, order)
        gamma, rewards = np.full(self.rewards.shape, self.gamma), self.rewards.take(order, axis=0)
        absorbing = None if self.absorbing is None else self.absorbing.take(order, axis=0)
        blocked = None if self.blocked is None else self.blocked.take(order, axis=1)

        def backup(ahead: Floats, cells: slice, value: Floats) -> None:
            if blocked is not None:
                np.copyto(ahead[:NONE], ahead[NONE], where=blocked[:, cells])
            best(ahead, cells, value)
            if absorbing is not None:  # only a door can be worth less than nothing
                np.copyto(value, ahead[NONE], where=absorbing[cells])
                np.maximum(value, ZERO, out=value)
            value *= gamma[cells]
            value += rewards[cells]

        return backup


def best_move(ahead: Floats, cells: slice, value: Floats) -> None:
    """The largest of the four moves' values (Eq 3), in two semi-finals and a final."""
    finalists = np.maximum(ahead[:2], ahead[2:NONE], out=ahead[:2])
    np.maximum(finalists[0], finalists[1], out=value)


def best_key(transitions: Floats, order: Ints) -> Update:
    """A function that gives the largest of the keys' expected values (Eq 1).

    Usually a key either makes its one move or stays put, and some key is sure to stay put. Then
    only the most reliable key for each move can be the best, which saves most of the work.
    """
    moves, stays = transitions[:NONE], transitions[NONE]
    if (moves.max(axis=0) + stays).min() < 1 - 1e-14 or stays.max(axis=1).min() < 1:
        chances = transitions[:, order]
        return lambda ahead, cells, value: np.max(
            np.einsum("ockr,ocr->kcr", chances[:, cells], ahead), axis=0, out=value
        )
    reliability = moves.max(axis=2).take(order, axis=1)

    def best(ahead: Floats, cells: slice, value: Floats) -> None:
        gain, stay = ahead[:NONE], ahead[NONE]
        gain -= stay
        gain *= reliability[:, cells]
        np.maximum.reduce(gain, axis=0, initial=0, out=value)
        value += stay

    return best
