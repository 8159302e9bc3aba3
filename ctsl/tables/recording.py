"""Recorded steps as arrays, each run in its own task, and as a world that plays them back."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ctsl.engine import checks
from ctsl.engine.arrays import Floats, Ints, padded
from ctsl.engine.events import Situation, Step
from ctsl.engine.task import Task
from ctsl.tables import games
from ctsl.tables.frames import Table, warn
from ctsl.tables.gaps import warn_of_gaps
from ctsl.tables.names import identity, matched
from ctsl.tables.rules import OTHER_KEY, goal_columns, read_rows

Tasks: TypeAlias = Task | Mapping[Any, Task]  #: one for all runs, or a dict from run to task

COLUMNS = ("run", "trial", "context", "x", "y", "key", "move", "next_x", "next_y", "reward")


@dataclass(frozen=True)
class Recording:
    """A table of steps, without presses of other keys. Runs are in order of first appearance."""

    table: Table
    before: Situation  #: with an entry for each row
    step: Step  #: likewise
    tasks: list[Task]  #: with an entry for each run
    rows: list[Ints]  #: each run's rows, in order
    listed: Ints  #: the places in the DataFrame of its rows that are not empty, with other keys

    @property
    def names(self) -> pd.Series:
        """The runs' names, as they were given."""
        return self.table.given("run").iloc[[rows[0] for rows in self.rows]]


class RecordedWorld:
    """Shows a batch of recorded runs to an agent, and presses the recorded keys for it."""

    def __init__(self, recording: Recording, task: Task, rows: Sequence[Ints]) -> None:
        self.before = recording.before._replace(doors=recording.before.doors[:, : len(task.labels)])
        self.step, self.script = recording.step, np.concatenate(rows)
        lengths = np.array([len(run) for run in rows])
        self.next, self.end = lengths.cumsum() - lengths, lengths.cumsum()
        self.rows = self.script[:0]  # those of the latest step

    def situation(self) -> Situation:
        runs = np.flatnonzero(self.next < self.end)
        return self.before.select(self.script[self.next[runs]])._replace(runs=runs)

    def respond(self, now: Situation, p_keys: Floats) -> Step:
        self.rows = self.script[self.next[now.runs]]
        self.next[now.runs] += 1
        return Step(now.runs, *(field[self.rows] for field in self.step[1:]))


def read_steps(task: Tasks, steps: pd.DataFrame, *, whole_runs: bool = True) -> Recording:
    """Read a table of steps. Refuse what is impossible, and warn of what seems to be missing."""
    table, run, tasks = assign_tasks(task, steps)
    games.check_games(table, run)
    before, step = read_by_task(table, run, tasks)
    if whole_runs:
        games.warn_of_lost_presses(table, run)
    other = step.key == OTHER_KEY
    if (unmarked := other & (table.cells("key") != OTHER_KEY)).any():
        warn(
            f"{table.place(int(unmarked.argmax()))}: the key is not one of the task's, so this "
            f"press is passed over ({unmarked.sum()} in all); if that is right, write it as key -1"
        )
    table.refuse(np.bincount(run, ~other)[run] == 0, lambda _: "the run has only other keys")
    listed, table, before = table.kept, table.select(np.flatnonzero(~other)), before.select(~other)
    step = Step(*(field[~other] for field in step))
    trials = pd.DataFrame({"run": before.runs, "trial": table.whole("trial")})
    before = before._replace(starting=~trials.duplicated().to_numpy())
    rows: list[Ints] = [*map(np.asarray, trials.groupby("run").indices.values())]
    if whole_runs:
        warn_of_gaps(table, before, step, tasks, rows)
    return Recording(table, before, step, tasks, rows, listed)


def assign_tasks(task: Tasks, steps: pd.DataFrame) -> tuple[Table, Ints, list[Task]]:
    """The table, the number of each row's run, and each run's task."""
    by_run = task if isinstance(task, Mapping) else {None: task}
    kinds = [checks.instance("task, or each value in it,", one, Task) for one in by_run.values()]
    goals = [goal + axis for one in kinds for goal in goal_columns(one) for axis in "xy"]
    table = Table("steps", steps, COLUMNS, ["barriers", *dict.fromkeys(goals)], games.SAVED)
    run = games.number_runs(table, by_run)
    names = table.given("run").iloc[np.unique(run, return_index=True)[1]].tolist()
    if isinstance(task, Task):
        return table, run, [task] * len(names)
    if len(set(map(identity, task))) < len(task):
        raise checks.refusal("the keys of task", "runs of different names", list(task))
    places = np.array(matched(names, list(task)))
    table.refuse(
        places[run] < 0,
        lambda row: f"run must be one of the keys of task, not {names[run[row]]!r}",
    )
    return table, run, [kinds[place] for place in places]


def read_by_task(table: Table, run: Ints, tasks: list[Task]) -> tuple[Situation, Step]:
    """Read each task's rows, and put them back in the table's order."""
    runs_of = defaultdict(list)
    for number, task in enumerate(tasks):
        runs_of[id(task)].append(number)
    rows = [np.flatnonzero(np.isin(run, runs)) for runs in runs_of.values()]
    parts = [read_rows(tasks[run[some[0]]], table.select(some), run[some]) for some in rows]
    order = np.concatenate(rows).argsort()

    def joined(*arrays: Any) -> Any:  # doors and barriers are padded to the most that there are
        if arrays[0] is None:
            return None
        return (padded(arrays, -1) if arrays[0].ndim > 1 else np.concatenate(arrays))[order]

    befores, steps = zip(*parts, strict=True)
    before = Situation(*map(joined, *befores))
    if not any(np.size(part.barriers) for part in befores):  # None makes the agents quicker
        before = before._replace(barriers=None)
    return before, Step(*map(joined, *steps))
