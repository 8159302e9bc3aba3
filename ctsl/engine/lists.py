"""A list of things for each member of a batch, however unequal the lists' lengths.

The things are rows of a named tuple of arrays. Several lists are handled end to end, as one flat
table, beside the ``Groups`` that say where each list begins::

    lists     [a b c]  [d]  [e f]
    items      a b c    d    e f
    owner      0 0 0    1    2 2        starts (0, 3, 4), lengths (3, 1, 2)
"""

from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ctsl.engine.arrays import Floats, Ints

Owners: TypeAlias = Ints  #: for each item, its list's position among those that were asked for
Items = TypeVar("Items", bound=NamedTuple)

ROWS_AT_ONCE = 4096  # moving more at a time would take memory, and be slower


def take(items: Items, rows: Ints) -> Items:
    """Some rows of every field."""
    return items._make([field.take(rows, axis=0) for field in items])


class Groups(NamedTuple):
    """How a flat table is cut into lists. None is empty."""

    starts: Ints
    lengths: Ints

    @property
    def owner(self) -> Owners:
        return self.each(np.arange(len(self.starts)))

    def each(self, values: NDArray[Any]) -> NDArray[Any]:
        """Beside each item, its owner's value."""
        return values.repeat(self.lengths)

    def largest(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.maximum.reduceat(values, self.starts)

    def smallest(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.minimum.reduceat(values, self.starts)

    def shortfall(self, values: Floats) -> Floats:
        """How far each value is below the largest in its list."""
        return np.asarray(self.each(self.largest(values)) - values)

    def total(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.add.reduceat(values, self.starts)


def grouped(lengths: Ints) -> Groups:
    return Groups(np.add.accumulate(lengths) - lengths, lengths)


def average(values: Floats, owner: Owners, weight: Floats) -> Floats:
    """Each owner's weighted sum of ``values``."""
    firsts = owner.searchsorted(np.arange(owner[-1] + 1))
    return np.add.reduceat(values.T * weight, firsts, axis=-1).T


class Store(Generic[Items]):
    """A table that grows at its end. Its first ``count`` rows are filled."""

    def __init__(self, first: Items) -> None:
        self.items = first
        self.count = len(first[0])

    @property
    def nbytes(self) -> int:
        return self.count * sum(field[0].nbytes for field in self.items)

    def extend(self, rows: int) -> slice:
        """Add so many rows, for the caller to fill, and say where they are."""
        start = self.count
        self.count += rows
        if self.count > len(self.items[0]):
            old = self.items
            room = 4 * self.count  # rows take no memory until they are filled
            self.items = old._make([np.zeros((room, *a.shape[1:]), a.dtype) for a in old])
            for field, values in zip(self.items, old, strict=True):
                field[:start] = values[:start]
        return slice(start, self.count)


class Lists(Store[Items]):
    """A list for each member, which begins as that member's row of ``first``."""

    def __init__(self, first: Items) -> None:
        super().__init__(first)
        self.start: Ints = np.arange(self.count)
        self.length: Ints = np.ones(self.count, dtype=int)
        self.kept = self.count  # the rows that were in use when old lists were last dropped

    def find(self, members: Ints) -> tuple[Ints, Groups]:
        """The rows in which these members' lists are stored."""
        groups = grouped(self.length.take(members))
        shift = groups.each(self.start.take(members) - groups.starts)
        return shift + np.arange(len(shift)), groups

    def read(self, members: Ints) -> tuple[Items, Groups]:
        """A copy of their lists."""
        rows, groups = self.find(members)
        return take(self.items, rows), groups

    def write(self, members: Ints, items: Items, owner: Owners) -> None:
        """Give them new lists."""
        groups = grouped(np.bincount(owner))
        rows = self.extend(len(owner))
        for field, values in zip(self.items, items, strict=True):
            field[rows] = values
        self.start[members] = rows.start + groups.starts
        self.length[members] = groups.lengths
        if self.count > 2 * self.kept:
            self._drop_old_lists()

    def _drop_old_lists(self) -> None:
        """Move the present lists to the top of the table, over those that they replaced."""
        members = self.start.argsort()  # so that no row is overwritten before it has moved
        rows, groups = self.find(members)
        for first in range(0, len(rows), ROWS_AT_ONCE):
            some = rows[first : first + ROWS_AT_ONCE]
            for field in self.items:
                field[first : first + len(some)] = field.take(some, axis=0)
        self.start[members] = groups.starts
        self.count = self.kept = len(rows)
