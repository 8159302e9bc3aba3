"""Read the DataFrames that people make from spreadsheets, and say exactly what is wrong."""

import inspect
import re
import traceback
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ctsl.engine import checks
from ctsl.engine.arrays import Bools, Ints

ROWS_TO_SEARCH = 10  # for a header that has been read as data


def heading(name: object) -> str:
    """A column's name as it is matched. pandas adds ".1" to a name that comes twice."""
    return re.sub(r"[\s_]|\.\d+$", "", checks.plain(name))


def tidy(value: object) -> str | int | None:
    """A cell as an integer if it holds a whole number, or else as trimmed text. Blank is None."""
    if isinstance(value, bool | np.bool_):
        return int(value)
    text = " ".join(str(value).split())
    whole = re.fullmatch(r"([+-]?\d{1,18})(\.0*)?", text)
    return int(whole[1]) if whole else text or None


def warn(message: str) -> None:
    """Warn of input that is suspect but readable, at the line that called ctsl."""
    modules = (f.f_globals.get("__name__") for f, _ in traceback.walk_stack(inspect.currentframe()))
    level = next(i for i, name in enumerate(modules, 1) if not str(name).startswith("ctsl."))
    warnings.warn(message, stacklevel=level)


def aligned(values: Any, to: Any, names: tuple[str, str]) -> Any:
    """``values`` in the order of ``to``, if both are Series with the same labels."""
    if not (isinstance(values, pd.Series) and isinstance(to, pd.Series)) or len(values) != len(to):
        return values
    if to.index.is_unique and to.index.isin(values.index).all():
        return values.loc[to.index]
    if not values.index.equals(to.index):
        warn(
            f"{names[0]} and {names[1]} have different indexes, so they are paired by position; "
            "index both by what pairs them, such as the run, or pass arrays if the order is right"
        )
    return values


class Table:
    """The wanted columns of a DataFrame, tidied, without its empty rows."""

    def __init__(self, name: str, frame: Any, wanted: Sequence[str]) -> None:
        self.name = name
        checks.instance(name, frame, pd.DataFrame)
        # Each column is kept as its distinct values and a code per row. Code -1 is a missing cell.
        columns = {}
        for column in wanted:
            codes, distinct = pd.factorize(frame.iloc[:, self._find(frame, column, wanted)])
            columns[column] = codes, np.array([*map(tidy, distinct), None], dtype=object)
        blank = [pd.isna(distinct)[codes] for codes, distinct in columns.values()]
        self.kept: Bools = ~np.all(blank, axis=0)
        self.index = frame.index[self.kept]
        self._columns = {c: (codes[self.kept], values) for c, (codes, values) in columns.items()}
        if not self.kept.any():
            raise ValueError(f"{name} must have at least one row that is not empty")

    def error(self, row: int, cause: object) -> ValueError:
        return ValueError(f"{self.name}, row {self.index[row]} (by the DataFrame's index): {cause}")

    def refuse(self, bad: Bools, cause: Callable[[int], str]) -> None:
        """Stop at the first ``bad`` row, with the ``cause`` that describes it."""
        if bad.any():
            row = int(bad.argmax())
            raise self.error(row, cause(row))

    def values(self, column: str) -> NDArray[np.object_]:
        """A column in which no cell is missing."""
        codes, distinct = self._columns[column]
        self.refuse(pd.isna(distinct)[codes], lambda _: f"{column} is missing")
        return np.asarray(distinct[codes])

    def coded(self, column: str, code: Callable[[Any], int], accepted: str) -> Ints:
        """A column as integers. ``code`` gives -1 for a value that is not accepted."""
        codes, distinct = self._columns[column]
        numbers = np.array([code(value) for value in distinct])[codes]
        if (numbers < 0).any():
            given = distinct[codes[row := int((numbers < 0).argmax())]]
            cause = "is missing" if given is None else f"must be {accepted}, not {given!r}"
            raise self.error(row, f"{column} {cause}")
        return np.asarray(numbers)

    def whole(self, column: str, below: float = np.inf) -> Ints:
        """A column of whole numbers from 0."""
        span = f"from 0 to {below - 1}" if below < np.inf else "that is not negative"
        return self.coded(
            column,
            lambda v: v if isinstance(v, int) and v < below else -1,
            f"a whole number {span}",
        )

    def _find(self, frame: pd.DataFrame, column: str, wanted: Sequence[str]) -> int:
        found = [i for i, name in enumerate(frame.columns) if heading(name) == heading(column)]
        if len(found) > 1:
            raise ValueError(f"{self.name} has {len(found)} columns called {column}; keep one")
        if not found:
            raise ValueError(f"{self.name} has no column {column}: {diagnose(frame, wanted)}")
        return found[0]


def diagnose(frame: pd.DataFrame, wanted: Sequence[str]) -> str:
    """The likely reason why a table lacks a column."""
    names = set(map(heading, wanted))

    def is_header(cells: Sequence[object]) -> bool:
        return len(names & set(map(heading, cells))) >= 2

    for separator in ";\t,|":
        if any(is_header(str(name).replace('"', "").split(separator)) for name in frame.columns):
            return f"its header row was read with the wrong separator; pass sep={separator!r}"
    for row, (label, *cells) in enumerate(frame.head(ROWS_TO_SEARCH).itertuples()):
        if is_header([*(label if isinstance(label, tuple) else [label]), *cells]):
            return (
                f"the column names are in row {row} of the data, so a title was read as the "
                "header; leave out the lines above them with skiprows="
            )
    return f"it needs {', '.join(wanted)}, and its header row has {list(frame.columns)}"
