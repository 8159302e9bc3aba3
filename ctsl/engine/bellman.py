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
    reliability: Floats | None = (
        None  #: :func:`reliability_of` T, which sweeps can use in its place
    )

    @property
    def outcomes(self) -> int:
        """How many of a cell's successors matter. Staying put, the fifth, often does not."""
        reasons_to_stay = (self.absorbing, self.transitions, self.blocked, self.reliability)
        return NONE + any(reason is not None for reason in reasons_to_stay)

    def ahead(self, values: NDArray[Any]) -> NDArray[Any]:
        """``values`` (cells, runs) where each move leads, shape (4, cells, runs)."""
        there = values.take(self.grid.successors[:NONE], axis=0)
        return there if self.blocked is None else np.where(self.blocked, values, there)

    def backup(self, order: Ints) -> Update:
        """A function that applies Eq 2 once and gives the new U, for cells in this ``order``."""
        best = self._best_action(order)
        gamma = np.full(self.rewards.shape, self.gamma)
        rewards = self.rewards.take(order, axis=0)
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

    def _best_action(self, order: Ints) -> Update:
        """The function that takes Eq 2's maximum, over moves or over keys."""
        if self.reliability is not None:
            return best_reliable_key(self.reliability.take(order, axis=1))
        if self.transitions is None:
            return best_move
        reliability = reliability_of(self.transitions)
        if np.isnan(reliability).any():
            return best_key(self.transitions[:, order])
        return best_reliable_key(reliability.take(order, axis=1))


def best_move(ahead: Floats, cells: slice, value: Floats) -> None:
    """The largest of the four moves' values (Eq 3)."""
    np.maximum.reduce(ahead[:NONE], axis=0, out=value)


def best_key(transitions: Floats) -> Update:
    """A function that gives the largest of the keys' expected values (Eq 1)."""

    def best(ahead: Floats, cells: slice, value: Floats) -> None:
        np.max(np.einsum("ockr,ocr->kcr", transitions[:, cells], ahead), axis=0, out=value)

    return best


def reliability_of(transitions: Floats) -> Floats:
    """The chance that the most reliable key for each move makes it, shape (4, cells, runs).

    Usually a key either makes its one move or stays put, and some key is sure to stay put. Then
    no other key can be the best, which saves most of the work. In any other cell this is NaN.
    """
    moves = transitions[:NONE]
    stays = transitions[NONE]
    one_move_each = (moves.max(axis=0) + stays).min(axis=1) >= 1 - 1e-14
    can_stay = stays.max(axis=1) >= 1
    return np.where(one_move_each & can_stay, moves.max(axis=2), np.nan)


def best_reliable_key(reliability: Floats) -> Update:
    """As :func:`best_key`: the value of staying put, plus the most that a key expects to gain."""
    parts: dict[tuple[int, int], Floats] = {}  # copies, which multiply twice as fast as slices

    def best(ahead: Floats, cells: slice, value: Floats) -> None:
        if (ends := (cells.start, cells.stop)) not in parts:
            parts[ends] = reliability[:, cells].copy()
        gain = ahead[:NONE]
        stay = ahead[NONE]
        gain -= stay
        gain *= parts[ends]
        np.maximum.reduce(gain, axis=0, initial=0, out=value)
        value += stay

    return best
