"""Planning problems, and the Bellman equation that their values obey (Eq 2).

Eq 2 is V(x) = max over actions of E[R(x') + gamma V(x')], and never less than 0 here. We work
with the term in brackets, U = R + gamma V, the worth of *arriving* in a cell.

In planning the runs are the *last* axis, so that one cell's values lie together in memory.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ctsl.engine.arrays import Bools, Floats, Ints
from ctsl.engine.grid import NONE, Grid

#: Applies Eq 2 to some cells. It takes a table of U, the rows of it that hold those cells'
#: successors (outcomes, cells), and an array (cells, runs) to write their new U in.
Backup: TypeAlias = Callable[[Floats, Ints, Floats], None]
#: Writes the best action's value into an array (cells, runs). It is made for an array ``ahead``,
#: (outcomes, cells, runs), which then holds U at the cells' successors and may be overwritten.
Best: TypeAlias = Callable[[Floats], None]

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
    reliability: Floats | None = None  #: :func:`reliability_of` T, which can stand for it

    @cached_property
    def outcomes(self) -> int:
        """How many of a cell's successors matter. Staying put, the fifth, often does not."""
        reasons_to_stay = (self.absorbing, self.transitions, self.blocked, self.reliability)
        return NONE + any(reason is not None for reason in reasons_to_stay)

    def ahead(self, values: NDArray[Any]) -> NDArray[Any]:
        """``values`` (cells, runs) where each move leads, shape (4, cells, runs)."""
        there = values.take(self.grid.successors[:NONE], axis=0)
        return there if self.blocked is None else np.where(self.blocked, values, there)

    def backup(self, cells: Ints) -> Backup:
        """A function that applies Eq 2 once to these cells. What it can prepare, it does now."""
        shape = (self.outcomes, len(cells), len(self.gamma))
        ahead = self._room[: math.prod(shape)].reshape(shape)
        best = self._best_action(ahead, cells)
        gamma = self._gamma_by_cell[: len(cells)]
        rewards = self.rewards.take(cells, axis=0)
        absorbing = None if self.absorbing is None else self.absorbing.take(cells, axis=0)
        blocked = None if self.blocked is None else self.blocked.take(cells, axis=1)

        def backup(worth: Floats, successors: Ints, value: Floats) -> None:
            worth.take(successors, 0, ahead, "clip")  # in any other mode it copies twice
            if blocked is not None:
                np.copyto(ahead[:NONE], ahead[NONE], where=blocked)
            best(value)
            if absorbing is not None:  # only a door can be worth less than nothing
                np.copyto(value, ahead[NONE], where=absorbing)
                np.maximum(value, ZERO, out=value)
            value *= gamma
            value += rewards

        return backup

    def _best_action(self, ahead: Floats, cells: Ints) -> Best:
        if self._reliability is not None:
            return best_reliable_key(ahead, self._reliability.take(cells, axis=1))
        if self.transitions is not None:
            return best_key(ahead, self.transitions[:, cells])
        return best_move(ahead)

    @cached_property
    def _reliability(self) -> Floats | None:
        """The keys' reliability, if it can stand for T in every cell."""
        if self.transitions is None:
            return self.reliability
        reliability = reliability_of(self.transitions)
        return None if np.isnan(reliability).any() else reliability

    @cached_property
    def _room(self) -> Floats:
        """Working space that all the backups share, so that it stays in the processor's cache."""
        return np.empty(self.outcomes * self.rewards.size)

    @cached_property
    def _gamma_by_cell(self) -> Floats:
        return np.full(self.rewards.shape, self.gamma)


def best_move(ahead: Floats) -> Best:
    """The largest of the four moves' values (Eq 3), in two semi-finals and a final."""
    finalists = ahead[:2]
    challengers = ahead[2:NONE]
    first = finalists[0]
    second = finalists[1]

    def best(value: Floats) -> None:
        np.maximum(finalists, challengers, out=finalists)
        np.maximum(first, second, out=value)

    return best


def best_key(ahead: Floats, transitions: Floats) -> Best:
    """The largest of the keys' expected values (Eq 1)."""

    def best(value: Floats) -> None:
        np.max(np.einsum("ockr,ocr->kcr", transitions, ahead), axis=0, out=value)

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


def best_reliable_key(ahead: Floats, reliability: Floats) -> Best:
    """As :func:`best_key`: the value of staying put, plus the most that a key expects to gain."""
    gain = ahead[:NONE]
    stay = ahead[NONE]

    def best(value: Floats) -> None:
        np.subtract(gain, stay, out=gain)
        np.multiply(gain, reliability, out=gain)
        np.maximum.reduce(gain, axis=0, initial=0, out=value)
        value += stay

    return best
