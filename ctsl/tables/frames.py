"""Read the DataFrames that people make from spreadsheets, and say exactly what is wrong."""

import copy
import inspect
import re
import traceback
import warnings
from collections.abc import Callable, Sequence
from typing import Any, Self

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


def spelling(value: object) -> str:
    """A cell as it is matched with a name. A spreadsheet takes 1, 01, 1.0 and TRUE for the same."""
    text = checks.plain(tidy(value))
    return {"true": "1", "false": "0"}.get(text, text)


def position(names: Sequence[Any]) -> Callable[[Any], int]:
    """A function that finds a tidied cell among ``names``, or gives -1."""
    known = {spelling(name): i for i, name in enumerate(names)}
    return lambda value: -1 if value is None else known.get(spelling(value), -1)


def has(frame: Any, column: str) -> bool:
    return isinstance(frame, pd.DataFrame) and heading(column) in map(heading, frame.columns)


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
    """The wanted columns of a DataFrame and any optional ones, tidied, without its empty rows.

    ``clues`` are columns that help to check the others. A row that has nothing else is empty, and
    a clue that is there twice is not used.
    """

    def __init__(
        self,
        name: str,
        frame: Any,
        wanted: Sequence[str],
        optional: Sequence[str] = (),
        clues: Sequence[str] = (),
    ) -> None:
        self.name, self.frame = name, checks.instance(name, frame, pd.DataFrame)
        present = [column for column in optional if has(frame, column)]
        self._places = {column: self._find(column, wanted) for column in [*wanted, *present]}
        # Each column is kept as its distinct values and a code per row. Code -1 is a missing cell.
        self._columns = {column: self._read(place) for column, place in self._places.items()}
        blank = [pd.isna(distinct)[codes] for codes, distinct in self._columns.values()]
        self.kept: Ints = np.flatnonzero(~np.all(blank, axis=0))  #: the rows' places in the frame
        if not self.kept.size:
            raise ValueError(f"{name} must have at least one row that is not empty")
        headings = [heading(name) for name in frame.columns]
        for column in clues:
            if headings.count(heading(column)) == 1:
                self._columns[column] = self._read(headings.index(heading(column)))

    def __contains__(self, column: str) -> bool:
        return column in self._columns

    def require(self, columns: Sequence[str]) -> None:
        """Stop if some optional columns, which have turned out to be needed, are missing."""
        for column in columns:
            self._find(column, columns)

    def select(self, rows: Ints) -> Self:
        """The same table with only some of its rows."""
        part = copy.copy(self)
        part.kept = self.kept[rows]
        return part

    def given(self, column: str) -> pd.Series:
        """A column as it was passed."""
        return self.frame.iloc[self.kept, self._places[column]]

    def place(self, row: int) -> str:
        """Where to find a row. Concatenated tables repeat their index, so it names the run too."""
        text = f"{self.name}, row {self.frame.index[self.kept[row]]} (by the DataFrame's index)"
        named = "run" in self and self.cells("run")[row] is not None
        return f"{text}, run {self.given('run').tolist()[row]!r}" if named else text

    def error(self, row: int, cause: object) -> ValueError:
        return ValueError(f"{self.place(row)}: {cause}")

    def refuse(self, bad: Bools, cause: Callable[[int], str]) -> None:
        """Stop at the first ``bad`` row, with the ``cause`` that describes it."""
        if bad.any():
            row = int(bad.argmax())
            raise self.error(row, cause(row))

    def cells(self, column: str) -> NDArray[np.object_]:
        """A column, with None for a missing cell."""
        codes, distinct = self._columns[column]
        return np.asarray(distinct[codes[self.kept]])

    def values(self, column: str) -> NDArray[np.object_]:
        """A column in which no cell is missing."""
        self.refuse(pd.isna(cells := self.cells(column)), lambda _: f"{column} is missing")
        return cells

    def apply(self, column: str, code: Callable[[Any], int]) -> Ints:
        """A column as integers. ``code`` is called once for each value, in order of appearance."""
        codes, distinct = self._columns[column]
        which, used = pd.factorize(codes[self.kept])
        return np.asarray(np.array([code(value) for value in distinct[used]])[which])

    def coded(self, column: str, code: Callable[[Any], int], accepted: str) -> Ints:
        """The same, where ``code`` gives -1 for a value that is not accepted."""
        numbers = self.apply(column, code)
        self.refuse(numbers < 0, lambda row: self.complaint(row, column, accepted))
        return numbers

    def complaint(self, row: int, column: str, accepted: str) -> str:
        cell = self.cells(column)[row]
        return column + (" is missing" if cell is None else f" must be {accepted}, not {cell!r}")

    def flags(self, column: str) -> Bools:
        """A column of 1 and 0, or of true and false."""
        return np.asarray(self.coded(column, position([0, 1]), "1 or 0, or True or False") == 1)

    def whole(self, column: str, below: float = np.inf) -> Ints:
        """A column of whole numbers from 0."""
        span = f"from 0 to {below - 1}" if below < np.inf else "that is not negative"
        return self.coded(
            column,
            lambda v: v if isinstance(v, int) and v < below else -1,
            f"a whole number {span}",
        )

    def _read(self, place: int) -> tuple[Ints, NDArray[np.object_]]:
        codes, distinct = pd.factorize(self.frame.iloc[:, place])
        return codes, np.array([*map(tidy, distinct), None], dtype=object)

    def _find(self, column: str, wanted: Sequence[str]) -> int:
        frame = self.frame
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
