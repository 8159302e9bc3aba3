"""Read a table of steps in one task, and refuse any that could not have happened there."""

import numpy as np
import pandas as pd

from ctsl.engine import barriers, checks
from ctsl.engine.arrays import Bools, Ints
from ctsl.engine.events import Situation, Step
from ctsl.engine.grid import LETTERS, MOVES, NONE
from ctsl.engine.task import Task
from ctsl.engine.world import ends_trial, press
from ctsl.tables.frames import Table, position, spelling
from ctsl.tables.games import counts_on
from ctsl.tables.layouts import read_barriers

OTHER_KEY = -1  # a key that is not one of the task's


def goal_columns(task: Task) -> list[str]:
    """How the names of the columns begin that place the goals, if they move."""
    return [f"goal_{label}_" for label in task.labels if task.scattered]


def check_names(task: Task) -> None:
    if len(set(map(spelling, task.names))) < len(task.names):
        accepted = "names that differ in a spreadsheet, where 1, 01 and 1.0 are the same"
        raise checks.refusal("the contexts of task", accepted, task.names)


def read_rows(task: Task, table: Table, run: Ints) -> tuple[Situation, Step]:
    """What was seen before each row's press, and what the press did."""
    check_names(task)
    context = table.coded("context", position(task.names), f"one of {task.names}")
    doors = np.broadcast_to(task.door_cells, (len(run), len(task.door_cells)))
    if task.scattered:
        table.require([goal + axis for goal in goal_columns(task) for axis in "xy"])
        doors = np.stack([read_cells(task, table, goal) for goal in goal_columns(task)], axis=1)
        shared = (np.diff(np.sort(doors), axis=1) == 0).any(axis=1)
        table.refuse(shared, lambda _: "two goals are on the same cell")
    trial = table.whole("trial")
    previous = pd.Series(np.arange(len(run))).groupby(run).shift(fill_value=-1).to_numpy()
    starting = (previous < 0) | (trial != trial[previous])
    layouts = read_barriers(task, table, run, trial)
    cell = read_cells(task, table, "")
    places = barriers.obstruct(task.grid.successors.T[cell], layouts)
    now = Situation(run, context, cell, places, doors, starting, None, layouts)
    step = read_presses(task, table, now)
    check_order(table, now, step, previous)
    check_strays(table, now, step, trial)
    return now, step


def read_cells(task: Task, table: Table, prefix: str) -> Ints:
    xy = [table.whole(prefix + axis, side) for axis, side in zip("xy", task.size, strict=True)]
    cells = task.grid.index(np.stack(xy, axis=1))
    table.refuse(~task.grid.open[cells], lambda _: f"{prefix}x, {prefix}y is a wall")
    return cells


def read_presses(task: Task, table: Table, now: Situation) -> Step:
    """Each row must say what the task says that its key does. Any other key does nothing.

    If keys slip, one that has a move may make any of the four.
    """
    names, blank = position([*MOVES, *LETTERS]), 2 * len(MOVES)
    move = table.coded("move", lambda v: blank if v is None else names(v), f"one of {MOVES}")
    # pandas reads "None" as a missing cell, so one passes where the key does make no move.
    unnamed, move = move == blank, np.where(move == blank, NONE, move % len(MOVES))
    key = table.apply("key", position(range(task.keys)))
    other: Bools = key == OTHER_KEY
    keys = f"a whole number from 0 to {task.keys - 1}"
    table.refuse(other & (move != NONE), lambda row: table.complaint(row, "key", keys))
    nothing = Step(now.runs, now.cell, key, move, now.cell, 0 * key, 0 * key - 1)
    made = task.moves[now.context, key]
    if task.slip:
        made = np.where((made != NONE) & (move != NONE), move, made)
    pressed = press(now, key, made, task.goals[now.context])
    step = Step(*np.where(other, nothing, pressed))
    table.refuse(unnamed & (step.move != NONE), lambda _: "move is missing")
    table.refuse(
        move != step.move,
        lambda row: (
            f"impossible move: in this context key {key[row]} makes the move "
            f"{MOVES[step.move[row]]!r}, not {MOVES[move[row]]!r}"
        ),
    )
    xy, next_cell = list(map(tuple, task.grid.xy.tolist())), read_cells(task, table, "next_")
    table.refuse(
        next_cell != step.next_cell,
        lambda row: (
            f"impossible move: {MOVES[step.move[row]]!r} from {xy[step.cell[row]]} leads to "
            f"{xy[step.next_cell[row]]}, but next_x, next_y is {xy[next_cell[row]]}"
            + "; is a barrier missing?"
            * bool(next_cell[row] == step.cell[row])
        ),
    )
    table.refuse(
        table.flags("reward") != step.reward,
        lambda row: f"reward must be {step.reward[row]} at {xy[next_cell[row]]} in this context",
    )
    return step


def check_order(table: Table, now: Situation, step: Step, previous: Ints) -> None:
    """Each row must carry on from its run's previous row."""
    breaks = {
        "the context changes within a trial": now.context != now.context[previous],
        "the goals move within a trial": (now.doors != now.doors[previous]).any(axis=1),
        "the trial goes on after reaching a goal": ends_trial(step)[previous],
        "x, y is not where the last step ended; is a row missing?": (
            now.cell != step.next_cell[previous]
        ),
    }
    for cause, broken in breaks.items():
        if (broken := broken & ~now.starting).any():
            raise table.error(int(broken.argmax()), cause)


def check_strays(table: Table, now: Situation, step: Step, trial: Ints) -> None:
    """A slip in the run's name would quietly turn one row of a trial into a run of its own."""
    lengths = np.bincount(now.runs)
    alone = lengths[now.runs] == 1
    same_trial = (np.diff(trial) == 0) & (np.diff(now.context) == 0) & ~ends_trial(step)[:-1]
    joined = same_trial & (now.cell[1:] == step.next_cell[:-1]) & (alone[1:] != alone[:-1])
    joined &= counts_on(table, now.runs)
    table.refuse(
        alone & (np.append(joined, False) | np.append(False, joined)),
        lambda row: (
            f"run {table.given('run').tolist()[row]!r} has only this row, which fits into the "
            "trial beside it; is the run misspelt?"
        ),
    )
