"""Recorded steps: checked against the rules of the task, and played back as a world."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from ctsl.engine import checks
from ctsl.engine.arrays import Floats, Ints
from ctsl.engine.events import Situation, Step
from ctsl.engine.grid import MOVES, NONE
from ctsl.engine.task import Task
from ctsl.engine.world import ends_trial, press
from ctsl.running.tables import Table, tidy

COLUMNS = ("run", "trial", "context", "x", "y", "key", "move", "next_x", "next_y", "reward")


@dataclass(frozen=True)
class Recording:
    """A table of steps as arrays, with one entry per row."""

    task: Task
    table: Table
    before: Situation  #: its ``runs`` are numbered in order of first appearance
    key: Ints

    @property
    def rows(self) -> list[Ints]:
        """Each run's rows, in order."""
        run = self.before.runs
        return np.split(run.argsort(kind="stable"), np.bincount(run).cumsum()[:-1])


class RecordedWorld:
    """Shows a batch of recorded runs to an agent, and presses the recorded keys for it."""

    def __init__(self, recording: Recording, rows: Sequence[Ints]) -> None:
        self.recording, self.script = recording, np.concatenate(rows)
        lengths = np.array([len(run) for run in rows])
        self.next, self.end = lengths.cumsum() - lengths, lengths.cumsum()
        self.rows = self.script[:0]  # those of the latest step

    def situation(self) -> Situation:
        runs = np.flatnonzero(self.next < self.end)
        return self.recording.before.select(self.script[self.next[runs]])._replace(runs=runs)

    def respond(self, now: Situation, p_keys: Floats) -> Step:
        self.rows = self.script[self.next[now.runs]]
        self.next[now.runs] += 1
        return press(self.recording.task, now, self.recording.key[self.rows])


def read_steps(task: Task, steps: pd.DataFrame) -> Recording:
    """Read a table of steps, and refuse any that could not have happened in the task."""
    checks.instance("task", task, Task)
    goals = [f"goal_{label}_" for label in task.labels if task.scattered]
    table = Table("steps", steps, [*COLUMNS, *(goal + axis for goal in goals for axis in "xy")])

    def cell(prefix: str) -> Ints:
        xy = [table.whole(prefix + axis, side) for axis, side in zip("xy", task.size, strict=True)]
        cells = task.grid.index(np.stack(xy, axis=1))
        table.refuse(~task.grid.open[cells], lambda _: f"{prefix}x, {prefix}y is a wall")
        return cells

    numbers: dict[str, int] = defaultdict(count().__next__)
    run = table.coded("run", lambda v: -1 if v is None else numbers[checks.plain(v)], "a name")
    run = pd.factorize(run)[0]
    if len({checks.plain(tidy(name)) for name in task.names}) < len(task.names):
        accepted = "names that differ in a spreadsheet, where 1, 01 and 1.0 are the same"
        raise checks.refusal("the contexts of task", accepted, task.names)
    context = table.coded("context", position(task.names), f"one of {task.names}")
    doors = np.broadcast_to(task.door_cells, (len(run), len(task.door_cells)))
    if goals:
        doors = np.stack([cell(goal) for goal in goals], axis=1)
        shared = (np.diff(np.sort(doors), axis=1) == 0).any(axis=1)
        table.refuse(shared, lambda _: "two goals are on the same cell")
    trial = table.whole("trial")
    previous = pd.Series(np.arange(len(run))).groupby(run).shift(fill_value=-1).to_numpy()
    starting = (previous < 0) | (trial != trial[previous])
    before = Situation(run, context, cell(""), doors, starting, None)
    step = press(task, before, table.whole("key", task.keys))
    check_rules(task, table, step, cell("next_"))
    check_order(table, before, step, trial, previous)
    check_strays(table, before, step, trial)
    return Recording(task, table, before, step.key)


def position(names: Sequence[Any]) -> Callable[[Any], int]:
    """A function that finds a tidied cell among ``names``, or gives -1."""
    known = {checks.plain(tidy(name)): i for i, name in enumerate(names)}
    return lambda value: -1 if value is None else known.get(checks.plain(value), -1)


def check_rules(task: Task, table: Table, step: Step, next_cell: Ints) -> None:
    """Each row must say what the task says that its key does."""
    # pandas reads "None" as a missing cell, so one passes where the key does make no move.
    find, blank = position(MOVES), len(MOVES)
    move = table.coded("move", lambda v: blank if v is None else find(v), f"one of {MOVES}")
    table.refuse((move == blank) & (step.move != NONE), lambda _: "move is missing")
    table.refuse(
        (move != blank) & (move != step.move),
        lambda row: (
            f"impossible move: in this context key {step.key[row]} makes the move "
            f"{MOVES[step.move[row]]!r}, not {MOVES[move[row]]!r}"
        ),
    )
    xy = [tuple(pair) for pair in task.grid.xy.tolist()]
    table.refuse(
        next_cell != step.next_cell,
        lambda row: (
            f"impossible move: {MOVES[step.move[row]]!r} from {xy[step.cell[row]]} leads to "
            f"{xy[step.next_cell[row]]}, but next_x, next_y is {xy[next_cell[row]]}"
        ),
    )
    table.refuse(
        table.whole("reward", 2) != step.reward,
        lambda row: f"reward must be {step.reward[row]} at {xy[next_cell[row]]} in this context",
    )


def check_order(table: Table, now: Situation, step: Step, trial: Ints, previous: Ints) -> None:
    """Each row must carry on from its run's previous row."""
    table.refuse(
        (previous >= 0) & (trial < trial[previous]),
        lambda row: (
            f"trial {trial[row]} follows trial {trial[previous[row]]} in the same run; put the "
            "rows in order, and give each agent or person a run of their own"
        ),
    )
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
    table.refuse(
        alone & (np.append(joined, False) | np.append(False, joined)),
        lambda row: (
            f"run {table.values('run')[row]!r} has only this row, which fits into the trial "
            "beside it; is the run misspelt?"
        ),
    )
