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
        self.count = self.kept = len(first[0])

    @property
    def has_doubled(self) -> bool:
        """Whether it is time to drop the rows that are no longer needed."""
        return self.count > 2 * self.kept

    @property
    def nbytes(self) -> int:
        return self.count * sum(field[0].nbytes for field in self.items)

    def append(self, new: Items) -> int:
        """Add rows, and return the number of the first."""
        start, end = self.count, self.count + len(new[0])
        if end > len(self.items[0]):
            old = self.items
            self.items = old._make([np.zeros((2 * end, *a.shape[1:]), a.dtype) for a in old])
            for field, values in zip(self.items, old, strict=True):
                field[:start] = values[:start]
        for field, values in zip(self.items, new, strict=True):
            field[start:end] = values
        self.count = end
        return start

    def keep(self, rows: Ints) -> None:
        """Move these rows to the top, and drop the others."""
        for field in self.items:
            field[: len(rows)] = field.take(rows, axis=0)
        self.count = self.kept = len(rows)


class Lists(Store[Items]):
    """A list for each member, which begins as that member's row of ``first``."""

    def __init__(self, first: Items) -> None:
        super().__init__(first)
        self.start: Ints = np.arange(self.count)
        self.length: Ints = np.ones(self.count, dtype=int)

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
        starts, self.length[members] = grouped(np.bincount(owner))
        self.start[members] = self.append(items) + starts
        if self.has_doubled:
            rows, (self.start, _) = self.find(np.arange(len(self.start)))
            self.keep(rows)
