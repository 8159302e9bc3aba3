"""Write down what happens in a simulated batch, and make tables of it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ctsl.engine import barriers
from ctsl.engine.arrays import Ints, true
from ctsl.engine.events import Situation, Step
from ctsl.engine.grid import MOVES
from ctsl.engine.loop import AnyDecision, AnyLearner
from ctsl.engine.meta import MetaDecision, MetaLearner
from ctsl.engine.task import Task
from ctsl.engine.world import SimulatedWorld
from ctsl.running import diagnostics
from ctsl.running.diagnostics import Columns


class Log:
    """Collects small records as the runs go, and turns them into tables at the end."""

    def __init__(self, world: SimulatedWorld, learner: AnyLearner) -> None:
        self.world = world
        self.learner = learner
        self.step_records: list[Columns] = []
        self.trial_records: list[Columns] = []
        # For each run: its trials so far, when the last one ended, and the stage that came next.
        self.trial, self.clock, self.stage = np.zeros((3, len(world.stage)), dtype=int)

    def note_step(self, now: Situation, decision: AnyDecision, step: Step) -> None:
        record = {**step._asdict(), "trial": self.trial[now.runs], "context": now.context}
        record["doors"] = now.doors.astype(np.int16)
        record["run"] = record.pop("runs")
        if self.world.task.barriers:
            record["barriers"] = self.world.layouts[now.runs, self.stage[now.runs]]
        if isinstance(decision, MetaDecision):
            record["actor"] = decision.acting
        beliefs = diagnostics.beliefs(self.learner, now, decision, self.world.truth(now))
        self.step_records.append(record | beliefs)

    def note_trials(self, step: Step) -> None:
        world = self.world
        ended = world.starting[step.runs]
        if not (over := true(ended | ~world.going[step.runs])).size:
            return
        runs = step.runs[over]
        record = {
            "run": runs,
            "trial": self.trial[runs],
            "stage": self.stage[runs],
            "steps": world.clock[runs] - self.clock[runs],
            "reward": step.reward[over],
            "finished": ended[over],
            "door": step.door[over],
        }
        if isinstance(self.learner, MetaLearner):
            record["p_joint"] = self.learner.p_joint(runs)
        self.trial_records.append(record)
        self.trial[runs] += 1
        self.clock[runs] = world.clock[runs]
        self.stage[runs] = world.stage[runs]

    def tables(self) -> Iterator[dict[str, Columns]]:
        """The runs, the trials and any steps of each of the world's courses."""
        world = self.world
        every = np.arange(len(self.trial))
        runs = {"run": every, "steps": self.clock, "trials": self.trial, "finished": world.finished}
        runs["capped"] = diagnostics.capped(self.learner, every)
        trials = by_run(self.trial_records)
        trials["context"] = world.contexts[trials["run"], trials["stage"]]
        by_context = pd.Series(trials["run"]).groupby([trials["run"], trials["context"]])
        trials["visit"] = by_context.cumcount().to_numpy() + 1
        raw = {"runs": runs, "trials": trials}
        if self.step_records:
            raw["steps"] = by_run(self.step_records)
        first = 0
        for task, numbers, *_ in world.courses:
            tables = {kind: part(table, first, numbers) for kind, table in raw.items()}
            tables["trials"] = trials_table(task, tables["trials"])
            if "steps" in tables:
                tables["steps"] = steps_table(task, tables["steps"])
            for table in tables.values():
                table["run"] = numbers[table["run"]]
            yield tables
            first += len(numbers)


def by_run(records: list[Columns]) -> Columns:
    order = np.concatenate([record["run"] for record in records]).argsort(kind="stable")
    return diagnostics.join(records, order)


def part(table: Columns, first: int, numbers: Ints) -> Columns:
    """The rows of as many runs as ``numbers``, from run ``first``, which becomes run 0."""
    rows = slice(*table["run"].searchsorted([first, first + len(numbers)]))
    own = {name: column[rows] for name, column in table.items()}
    return own | {"run": own["run"] - first}


def context_names(task: Task, context: Ints) -> Columns:
    names = np.array(task.names, dtype=int if {*map(type, task.names)} == {int} else object)
    return {"context": names[context]}


def trials_table(task: Task, raw: Columns) -> Columns:
    stage, door, context, visit = map(raw.pop, ("stage", "door", "context", "visit"))
    blocks = task.blocks
    phases = np.array([b.phase for b in blocks], dtype=object).repeat([len(b) for b in blocks])
    table = {"run": raw.pop("run"), "trial": raw.pop("trial"), "phase": phases[stage]}
    table |= {**context_names(task, context), "visit": visit, **raw}
    if task.labels:
        table["door"] = np.array([*task.labels, None], dtype=object)[door]
    return table


def steps_table(task: Task, raw: Columns) -> Columns:
    x, y = task.grid.xy.T.astype(np.int16)
    cell = raw.pop("cell")
    next_cell = raw.pop("next_cell")
    del raw["door"]
    table = {
        "run": raw.pop("run"),
        "trial": raw.pop("trial").astype(np.int32),
        **context_names(task, raw.pop("context")),
        "x": x[cell],
        "y": y[cell],
        "key": raw.pop("key").astype(np.int16),
        "move": np.array(MOVES, dtype=object)[raw.pop("move")],
        "next_x": x[next_cell],
        "next_y": y[next_cell],
        "reward": raw.pop("reward").astype(np.int16),
    }
    for label, door in zip(task.labels, raw.pop("doors").T, strict=True):
        if task.scattered:
            table |= {f"goal_{label}_x": x[door], f"goal_{label}_y": y[door]}
    if "barriers" in raw:
        texts = [barriers.written(barriers.pairs(task.grid, layout)) for layout in task.layouts]
        table["barriers"] = np.array(texts, dtype=object)[raw.pop("barriers")]
    if "actor" in raw:
        raw["actor"] = np.where(raw["actor"], "joint", "independent").astype(object)
    return table | diagnostics.name_clusters(task, raw)
