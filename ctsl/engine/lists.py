"""A list of things for each member of a batch, however unequal the lists' lengths."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctsl.engine.arrays import Ints, true


class Listing(NamedTuple):
    """The items of some lists, end to end."""

    owner: Ints  #: whose each item is, as a position among the lists that were asked for
    at: Ints  #: where each item is stored
    starts: Ints  #: where each list begins

    def largest(self, values: NDArray[Any]) -> NDArray[Any]:
        """Beside each item, the largest of its owner's ``values``."""
        return np.maximum.reduceat(values, self.starts).take(self.owner)


class Lists:
    """So many lists, never empty. Each keyword is a field of the items, with its first value.

    A field is one array, in which each list is a stretch. A new list goes at the end, and when
    there is no more room the lists in use are moved to larger arrays.
    """

    def __init__(self, count: int, **first: Any) -> None:
        self.start, self.length = np.arange(count), np.ones(count, dtype=int)
        self.fields = {name: np.repeat([item], count, axis=0) for name, item in first.items()}
        self.end = self.room = count
        self.nbytes = 0  # the arrays' size, once they have grown

    def __getitem__(self, field: str) -> NDArray[Any]:
        return self.fields[field]

    def find(self, which: Ints) -> Listing:
        length = self.length.take(which)
        owner, starts = np.arange(len(which)).repeat(length), length.cumsum() - length
        at = np.arange(len(owner)) + (self.start.take(which) - starts).take(owner)
        return Listing(owner, at, starts)

    def replace(self, which: Ints, owner: Ints, **fields: NDArray[Any] | float) -> None:
        """Give ``which`` new lists. Their items' fields come end to end."""
        if self.end + len(owner) > self.room:
            self.length[which] = 0
            self._make_room(len(owner))
        length = self.length[which] = np.bincount(owner)
        self.start[which] = length.cumsum() - length + self.end
        for name, values in fields.items():
            self.fields[name][self.end : self.end + len(owner)] = values
        self.end += len(owner)

    def _make_room(self, extra: int) -> None:
        used = true(self.length > 0)
        _, at, self.start[used] = self.find(used)
        self.end, self.room = len(at), 2 * (len(at) + extra)
        for name, old in self.fields.items():
            new = self.fields[name] = np.empty((self.room, *old.shape[1:]), old.dtype)
            old.take(at, axis=0, out=new[: self.end], mode="clip")  # any other mode copies twice
        self.nbytes = sum(field.nbytes for field in self.fields.values())
