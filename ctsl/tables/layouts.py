"""Read which barriers stood in each trial of a table of steps."""

import numpy as np
import pandas as pd

from ctsl.engine import barriers, checks
from ctsl.engine.arrays import Ints
from ctsl.engine.task import Task
from ctsl.tables.frames import Table, warn

BLANK, EMPTY = -1, 0  # the numbers of a blank cell, and of the layout without barriers
SAYS_NONE = ("none", "no", "false", "0", "-", "[]")


def read_barriers(task: Task, table: Table, run: Ints, trial: Ints) -> Ints:
    """Each row's layout: that on its trial's first row or, if that is blank, the task's."""
    if "barriers" not in table:
        if len(task.barriers) > 1:
            raise ValueError("steps has no column barriers, to say which layout each trial had")
        return task.layouts[np.zeros_like(run)]
    layouts: dict[barriers.Layout, int] = {(): EMPTY}

    def number(cell: object) -> int:
        try:
            none = checks.plain(cell) in SAYS_NONE
            layout = barriers.checked(task.grid, "barriers", () if none else cell)
        except ValueError as cause:
            raise table.error(
                int((table.cells("barriers").astype(str) == cell).argmax()), cause
            ) from None
        return layouts.setdefault(layout, len(layouts))

    own = table.apply("barriers", lambda cell: BLANK if cell is None else number(str(cell)))
    first = pd.Series(own).groupby([run, trial]).transform("first").to_numpy()
    table.refuse((own != first) & (own > EMPTY), lambda _: "the barriers change within a trial")
    if task.barriers:
        first = held_to_task(table, run, first, [*map(number, task.barriers)])
    return barriers.as_array(task.grid, list(layouts))[np.where(first == BLANK, EMPTY, first)]


def held_to_task(table: Table, run: Ints, layout: Ints, known: list[int]) -> Ints:
    """Fill in the blanks from the task's ``known`` layouts, and remark on any other layout."""
    foreign = ~np.isin(layout, [*known, BLANK])
    if foreign.any():
        warn(
            f"{table.place(int(foreign.argmax()))}: these barriers are none of the task's layouts, "
            "and are used as they stand; if they are right, add them to the task's barriers"
        )
    blank = (layout == BLANK) & ~np.isin(run, run[foreign])  # such a run does not follow the task
    if len(set(known)) == 1:
        return np.where(blank, known[0], layout)
    unknown = "barriers is blank, but the task has several layouts and none of them is empty"
    table.refuse(blank & (EMPTY not in known), lambda _: unknown)
    if (silent := ~np.isin(run, run[~blank])).any():
        warn(
            f"{table.place(int(silent.argmax()))}: barriers is blank throughout this run, and is "
            "read as none; if that is right, write 'no'"
        )
    return layout
