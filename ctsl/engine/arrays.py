"""Names for array types, and three small tools for batches of unequal length.

Every array in the engine has one entry per run on its first axis, unless its docstring says
otherwise. Where runs hold different numbers of things, the things are listed flat, run after
run, beside an ``owner`` array that says whose each one is.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]


def draw(weights: NDArray[Any], uniform: Floats) -> Ints:
    """One index per row, in proportion to ``weights``, from a uniform number in [0, 1) per row."""
    total = weights.cumsum(axis=-1)
    index: Ints = (total > (uniform * total[..., -1])[..., None]).argmax(axis=-1)
    return index


def spread(lengths: Ints) -> tuple[Ints, Ints]:
    """Owner and position of each item in a flat list: (2, 1) gives (0, 0, 1) and (0, 1, 0)."""
    owner = np.arange(len(lengths)).repeat(lengths)
    return owner, np.arange(len(owner)) - (lengths.cumsum() - lengths).repeat(lengths)


def widen(array: NDArray[Any], width: int, fill: float = 0) -> NDArray[Any]:
    """``array`` with room for at least ``width`` entries per run."""
    runs, old, *rest = array.shape
    if width <= old:
        return array
    wider = np.zeros((runs, max(width, old + old // 4), *rest), array.dtype)
    if fill:  # zeros cost no time or memory until they are used
        wider[:] = fill
    wider[:, :old] = array
    return wider
