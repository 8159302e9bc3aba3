"""Tell whose each row of a table of steps is, and make sure that a run is one game, listed once."""

from collections.abc import Collection
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ctsl.engine.arrays import Bools, Ints
from ctsl.tables.frames import Table, spelling, warn
from ctsl.tables.names import alike, identity

#: The columns of a page's saved table that say which game a row is from.
SAVED = ("press", "time", "page", "seed", "seen_before")
UNNUMBERED = -1


def number_runs(table: Table, listed: Collection[Any]) -> Ints:
    """The number of each row's run, in order of first appearance.

    Names that are alike are different people, unless their rows make up one game. Two that are
    both ``listed`` are different in any case.
    """
    table.refuse(
        pd.isna(table.cells("run")),
        lambda _: "run is missing; if it is a name such as NA, read it with keep_default_na=False",
    )
    codes, given = pd.factorize(table.given("run"))
    numbers: dict[str, int] = {}
    run = np.array([numbers.setdefault(identity(name), len(numbers)) for name in given])[codes]
    known = {identity(name) for name in listed}
    for names in alike(numbers).values():
        if len(names) > 1 and len(known.intersection(names)) < 2:
            rows = np.flatnonzero(np.isin(run, [numbers[name] for name in names]))
            own = table.select(rows)
            if carries_on(own, run[rows]) or saved_twice(own, run[rows]):
                run[rows] = numbers[names[0]]
    return np.asarray(pd.factorize(run)[0])


def carries_on(table: Table, spelt: Ints) -> bool:
    """Whether every row at which the name's spelling changes follows from the row before."""
    trial = np.diff(table.whole("trial"))
    context = np.array([spelling(cell) for cell in table.cells("context")])
    next_press = (trial == 0) & (context[1:] == context[:-1]) & ~table.flags("reward")[:-1]
    next_press &= counts_on(table, np.zeros_like(spelt))
    for axis in "xy":
        next_press &= table.cells(axis)[1:] == table.cells(f"next_{axis}")[:-1]
    return bool((next_press | (trial > 0))[np.diff(spelt) != 0].all())


def saved_twice(table: Table, spelt: Ints) -> bool:
    """Whether all the spellings have the same presses at the same times, as far as each goes."""
    if "time" not in table or pd.isna(table.cells("time")).any():
        return False
    presses = np.column_stack([table.cells("key"), table.cells("time")])
    games = [presses[spelt == each] for each in np.unique(spelt)]
    return all(np.array_equal(a[: len(b)], b[: len(a)]) for a, b in combinations(games, 2))


def press_numbers(table: Table, run: Ints) -> Ints:
    """The column ``press``, if it counts presses. Someone's own may hold anything."""
    unnumbered = np.full(len(run), UNNUMBERED)
    if "press" not in table:
        return unnumbered
    press = table.apply("press", lambda cell: cell if isinstance(cell, int) else UNNUMBERED)
    rows = pd.DataFrame({"run": run, "trial": table.whole("trial"), "press": press})
    rises = rows[press >= 0].drop_duplicates().groupby("run")["press"].diff().dropna()
    return np.maximum(press, UNNUMBERED) if 2 * (rises == 1).sum() > len(rises) else unnumbered


def counts_on(table: Table, run: Ints) -> Bools:
    """Whether each row after the first could follow the one above, going by ``press`` alone."""
    press = press_numbers(table, run)
    return np.asarray((press[1:] > press[:-1]) | (press[1:] == UNNUMBERED))


def check_games(table: Table, run: Ints) -> None:
    """Refuse a run that has a press twice, or that starts again."""
    trial = table.whole("trial")
    press = press_numbers(table, run)
    rows = pd.Series(np.arange(len(run)))
    if (press != UNNUMBERED).any():
        first = rows.groupby([run, trial, press]).transform("first").to_numpy()
        check_repeats(table, press, np.where(press == UNNUMBERED, rows, first))
    previous = rows.groupby(run).shift(fill_value=-1).to_numpy()
    table.refuse(
        (previous >= 0) & (trial < trial[previous]),
        lambda row: (
            f"trial {trial[row]} follows trial {trial[previous[row]]} in the same run; put the "
            "rows in order, list them once, and give each agent, person or game a run of their "
            f"own{read_as_number(table, row)}"
        ),
    )


def check_repeats(table: Table, press: Ints, first: Ints) -> None:
    """Refuse the rows that are not the ``first`` with their number, as other games or as copies."""
    again = first != np.arange(len(first))
    if not again.any():
        return
    differs = np.zeros_like(again)
    for column in ("x", "y", "key", "time", "page", "seed"):
        if column in table:
            cells = table.cells(column)
            differs |= cells != cells[first]

    def second_game(row: int) -> str:
        pages = table.cells("page")[[first[row], row]].tolist() if "page" in table else []
        where = " (on the pages {!r} and {!r})".format(*pages) if len({*pages}) > 1 else ""
        return (
            f"this run has two games{where}, each with its own press {press[row]}; keep the "
            f"person's first game, or give each game a run of its own{read_as_number(table, row)}"
        )

    table.refuse(differs, second_game)
    table.refuse(
        again,
        lambda row: (
            f"press {press[row]} is listed twice, as when a file from 'Save so far' is joined to "
            "a later one; keep only the game's last file"
        ),
    )


def read_as_number(table: Table, row: int) -> str:
    """Advice to add where a run's name may have lost what set it apart from another."""
    if isinstance(table.given("run").iloc[row], str):
        return ""
    return "; to keep names such as 007 and 7 apart, read them with dtype={'run': str}"


def warn_of_lost_presses(table: Table, run: Ints) -> None:
    """Only its number can show the loss of a press that did nothing."""
    press = press_numbers(table, run)
    rows = pd.DataFrame({"press": press, "trial": table.whole("trial")})
    rises = rows[press != UNNUMBERED].groupby(run[press != UNNUMBERED]).diff()
    for row in rises.index[(rises["press"] > 1) & (rises["trial"] <= 1)][:1]:
        before = press[row] - int(rises["press"][row])
        warn(f"{table.place(row)}: press {press[row]} follows press {before}. Is a row missing?")


def warn_of_replays(table: Table) -> None:
    """The agents start each run knowing nothing, which is unfair to someone who had played."""
    if "seen_before" in table:
        seen = table.apply("seen_before", lambda cell: spelling(cell) == "1")
        if runs := table.given("run")[seen].unique().tolist():
            warn(
                f"these runs had seen the task before, but the agents start from scratch: {runs}; "
                "leave them out or, to score them anyway, drop the column seen_before"
            )
