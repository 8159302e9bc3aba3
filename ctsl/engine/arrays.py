"""Names for array types, and small tools for batches of runs.

Every array in the engine has one entry per run on its first axis, unless its docstring says
otherwise. Where runs hold different numbers of things, see ``lists.py``.

The arrays are small, so NumPy's cost per call matters. That is why the engine often has
``a.take(runs, axis=0)`` for ``a[runs]``, and ``true(mask).size`` for ``mask.any()``.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]

ones = cache(np.ones)


def true(mask: Bools) -> Ints:
    """The rows in which ``mask`` is true."""
    return mask.nonzero()[0]


def pick(table: NDArray[Any], row: Ints, entry: Ints) -> NDArray[Any]:
    """``table[row, entry]``, more quickly."""
    rows, each, *rest = table.shape
    return table.reshape(rows * each, *rest).take(row * each + entry, axis=0)


def total(table: Ints | Floats) -> Floats:
    """Sum over the last axis. On a short axis a matrix product is far quicker than ``sum``."""
    return table.dot(ones(table.shape[-1]))


def unique(values: Ints, limit: int) -> Ints:
    """``np.unique`` for numbers from 0 to below ``limit``, by ticking them off and not sorting."""
    seen = np.zeros(limit, dtype=bool)
    seen[values] = True
    return true(seen)


def places(values: Ints, listed: Ints, limit: int) -> Ints:
    """Where each of ``values`` stands in ``listed``. All are from 0 to below ``limit``."""
    place = np.empty(limit, dtype=int)
    place[listed] = np.arange(len(listed))
    return place.take(values)


def draw(weights: NDArray[Any], uniform: Floats) -> Ints:
    """One index per row, in proportion to ``weights``, from a uniform number in [0, 1) per row."""
    sums = weights.cumsum(axis=-1)
    return (sums > (uniform * sums[..., -1])[..., None]).argmax(axis=-1)


def widen(array: NDArray[Any], width: int, fill: float = 0) -> NDArray[Any]:
    """``array`` with its second axis filled up to ``width`` entries."""
    runs, old, *rest = array.shape
    wider = np.full((runs, width, *rest), fill, array.dtype)
    wider[:, :old] = array
    return wider


def padded(tables: Sequence[Ints], fill: int = 0) -> Ints:
    """Tables of shape (runs, entries, ...), one below the other, all as wide as the widest."""
    width = max(table.shape[1] for table in tables)
    return np.concatenate([widen(table, width, fill) for table in tables])
