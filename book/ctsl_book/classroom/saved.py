"""Read the tables that the game saves, also after a spreadsheet has saved or joined them."""

import io
import re
from collections.abc import Iterator
from functools import partial

import pandas as pd

from ctsl_book.classroom.entries import Entry, Unreadable, refused
from ctsl_book.play import hunt

NUMBERS = ["press", "trial", "x", "y", "key", "next_x", "next_y", "world", "rounds", "seen_before"]
#: The row of a table of presses that names its columns, and the separator between them.
HEADER = re.compile(r"(?im)^.*\bnext[_ ]x[\"' ]*([,;\t|]).*$")
ISLANDS = {name.lower(): place for place, name in enumerate(hunt.ISLANDS)}


def saved_games(text: str) -> Iterator[Entry]:
    """An entry for each run of the table in some text, if it has one."""
    if not (header := HEADER.search(text)):
        return
    try:
        table = read_table(text[header.start() :], header[1])
    except Unreadable as why:  # the text may still hold codes
        yield refused("the table", why.cause, why.detail)
        return
    for run, rows in table.groupby("run", sort=False):
        yield f"run {run}", partial(saved_game, rows)


def read_table(text: str, separator: str) -> pd.DataFrame:
    """The columns that make a game, as trimmed text, without the rows that hold no press."""
    try:
        table = pd.read_csv(
            io.StringIO(text), sep=separator, dtype=str, na_filter=False, skipinitialspace=True
        )
    except pd.errors.ParserError as error:
        raise Unreadable("its rows do not line up", str(error).strip()) from None
    table.columns = table.columns.str.strip().str.lower().str.replace(" ", "_")
    wanted = ["run", "context", *NUMBERS]
    if missing := [column for column in wanted if column not in table]:
        raise Unreadable(f"it is not as the book's game saves it, and lacks {missing[0]}")
    table = table.loc[:, ~table.columns.duplicated()][wanted].apply(lambda c: c.str.strip())
    is_blank = (table[NUMBERS] == "").all(axis=1)
    is_header = table["press"].str.lower() == "press"  # as when files are pasted end to end
    return table[~is_blank & ~is_header]


def saved_game(rows: pd.DataFrame) -> hunt.Game:
    """The game in one run's rows. Every row must be what its key leads to."""
    numbers = rows[NUMBERS].apply(pd.to_numeric, errors="coerce")
    numbers["context"] = rows["context"].str.lower().map(ISLANDS)
    for column, values in numbers.items():
        if (wrong := ~((values % 1 == 0) & values.between(0, 10**9))).any():
            cell = rows.loc[wrong, str(column)].iloc[0]
            raise Unreadable(f"its column {column} holds what the game never saves", repr(cell))
    numbers = numbers.astype(int).drop_duplicates().sort_values("press")
    if numbers["press"].tolist() != [*range(len(numbers))]:
        raise Unreadable("a row is missing, or two rows differ about one press")
    world, rounds, seen = numbers[["world", "rounds", "seen_before"]].iloc[-1]
    if (reached := numbers["trial"].nunique()) < rounds:
        raise Unreadable("the game is not finished", f"it stops in round {reached} of {rounds}")
    digits: list[int] = []
    for _, own in numbers.groupby("trial"):
        digits += [*own[["context", "x", "y"]].iloc[0].tolist(), *own["key"].tolist()]
    try:
        game = hunt.played(world, bool(seen), rounds, digits)
    except (IndexError, ValueError):
        raise Unreadable("its keys do not lead to the end of a game") from None
    ends = [*zip(numbers["next_x"], numbers["next_y"], strict=True)]
    if ends != [press.next_cell for press in game.presses]:
        raise Unreadable("a row is not what its key does")
    return game
