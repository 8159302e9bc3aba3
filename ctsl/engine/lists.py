"""A list of things for each member of a batch, however unequal the lists' lengths."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctsl.engine.arrays import Ints


class Listing(NamedTuple):
    """The items of some lists, end to end."""

    at: Ints  #: where each item is stored
    starts: Ints  #: where each list begins
    lengths: Ints

    @property
    def owner(self) -> Ints:
        """Whose each item is, as a position among the lists that were asked for."""
        return self.each(np.arange(len(self.starts)))

    def each(self, values: NDArray[Any]) -> NDArray[Any]:
        """Beside each item, its owner's value."""
        return values.repeat(self.lengths)

    def largest(self, values: NDArray[Any]) -> NDArray[Any]:
        """Beside each item, the largest of its owner's ``values``."""
        return self.each(np.maximum.reduceat(values, self.starts))


class Lists:
    """So many lists, never empty. Each keyword is a field of the items, with its first value.

    A field is one array, in which each list is a stretch. A new list goes at the end, and when
    there is no more room the lists in use are moved to larger arrays.
    """

    def __init__(self, count: int, **first: Any) -> None:
        self.start: Ints = np.arange(count)
        self.length = np.ones(count, dtype=int)
        self.fields = {name: np.repeat([item], count, axis=0) for name, item in first.items()}
        self.end = self.room = count
        self.nbytes = 0  # the arrays' size, once they have grown

    def __getitem__(self, field: str) -> NDArray[Any]:
        return self.fields[field]

    def find(self, which: Ints) -> Listing:
        lengths = self.length[which]
        starts = np.add.accumulate(lengths) - lengths
        at = (self.start[which] - starts).repeat(lengths)
        return Listing(at + np.arange(len(at)), starts, lengths)

    def replace(self, which: Ints, owner: Ints, **fields: NDArray[Any] | float) -> None:
        """Give ``which`` new lists. Their items' fields come end to end."""
        self.length[which] = 0
        self._make_room(len(owner))
        new = self._claim(which, owner)
        for name, values in fields.items():
            self.fields[name][new] = values

    def rearrange(self, which: Ints, owner: Ints, item: Ints) -> dict[str, NDArray[Any]]:
        """Give ``which`` new lists of the items at these places in their old ones. Return them."""
        self._make_room(len(owner))
        at, new = self.start[which][owner] + item, self._claim(which, owner)
        for field in self.fields.values():
            field[: new.start].take(at, axis=0, out=field[new], mode="clip")
        return {name: field[new] for name, field in self.fields.items()}

    def _claim(self, which: Ints, owner: Ints) -> slice:
        length = self.length[which] = np.bincount(owner)
        self.start[which] = length.cumsum() - length + self.end
        self.end += len(owner)
        return slice(self.end - len(owner), self.end)

    def _make_room(self, extra: int) -> None:
        if self.end + extra <= self.room:
            return
        at, self.start, _ = self.find(np.arange(len(self.start)))
        self.end, self.room = len(at), len(at) + extra + max(len(at), extra)
        for name, old in self.fields.items():
            new = self.fields[name] = np.empty((self.room, *old.shape[1:]), old.dtype)
            old.take(at, axis=0, out=new[: self.end], mode="clip")  # any other mode copies twice
        self.nbytes = sum(field.nbytes for field in self.fields.values())
