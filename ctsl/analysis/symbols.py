"""Reading sequences of symbols, one at a time or in a batch.

A symbol is any hashable value, and a string is a sequence of its characters. A list of lists, or
a 2-D array, is a batch of sequences, which may differ in length. A tuple inside a sequence is one
symbol, such as a goal cell. Two Series are paired by their index.
"""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import pandas as pd

from ctsl.engine import checks
from ctsl.tables.frames import aligned

Symbols = tuple[Hashable, ...]
ACCEPTED = "a sequence of one or more hashable symbols (not NaN), or a list of such lists"


def each(
    measure: Callable[[Symbols, Symbols], Any],
    symbols: Any,
    given: Any,
    names: tuple[str, str] = ("symbols", "given"),
) -> Any:
    """``measure(symbols, given)``, with a first axis for the sequences if either is a batch.

    With ``given=None`` every symbol has the same companion. Results that are arrays of different
    lengths are padded with zeros.
    """
    first, first_is_batch = _read(names[0], symbols)
    second, second_is_batch = (
        ([(0,) * len(row) for row in first], first_is_batch)
        if given is None
        else _read(names[1], aligned(given, symbols, names[::-1]))
    )
    first = first if first_is_batch else first * len(second)
    second = second if second_is_batch else second * len(first)
    if list(map(len, first)) != list(map(len, second)):
        raise checks.refusal(names[1], f"as long as {names[0]}", given)
    results = list(map(measure, first, second))
    if not (first_is_batch or second_is_batch):
        return results[0]
    if np.ndim(results[0]) == 0:
        return np.array(results)
    longest = max(map(len, results))
    return np.array([np.pad(result, (0, longest - len(result))) for result in results])


def _read(name: str, value: Any) -> tuple[list[Symbols], bool]:
    entries = _entries(name, value)
    is_batch = all(isinstance(entry, list | np.ndarray) for entry in entries)
    rows = [_entries(name, entry) for entry in entries] if is_batch else [entries]
    try:
        distinct = set().union(*rows)
    except TypeError:
        raise checks.refusal(name, ACCEPTED, value, TypeError) from None
    if any(symbol is not None and pd.isna(symbol) is True for symbol in distinct):
        raise checks.refusal(name, ACCEPTED, value)
    return rows, is_batch


def _entries(name: str, value: Any) -> Symbols:
    if isinstance(value, pd.DataFrame):  # it would be read as its column names
        raise TypeError(f"{name} must be {ACCEPTED}, not a DataFrame: pass one column")
    return checks.items(name, list(value) if isinstance(value, str) else value, ACCEPTED)
