"""Simulate one agent in one batch of runs, and write down what happened."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ctsl.engine import barriers
from ctsl.engine.arrays import Bools, Ints, spread
from ctsl.engine.events import Situation, Step
from ctsl.engine.grid import MOVES
from ctsl.engine.loop import AnyDecision, AnyLearner, Player, new_learner, play
from ctsl.engine.meta import MetaDecision, MetaLearner
from ctsl.engine.task import Task
from ctsl.engine.world import SimulatedWorld, ends_trial
from ctsl.running import diagnostics
from ctsl.running.diagnostics import Columns

STEPS_PER_REPORT = 64


@dataclass(frozen=True)
class Batch:
    """A piece of work that any process can do on its own."""

    task: Task
    agent: Player
    numbers: Ints  #: the runs' numbers, which with the seed fix their random streams
    seed: int
    max_steps: int
    record_steps: bool

    def run(self, report: Callable[[float], object] | None = None) -> dict[str, Columns]:
        """The runs, trials and steps tables. ``report`` hears how many runs' worth is done."""
        world = SimulatedWorld(self.task, self.numbers, self.seed, self.max_steps)
        log = Log(world, new_learner(self.task, self.agent, self.numbers.tolist()))
        steps = play(world, log.learner, log.note_step if self.record_steps else None)
        for tick, step in enumerate(steps):
            log.note_trials(step)
            if report is not None and tick % STEPS_PER_REPORT == 0:
                report(world.stage.sum() / self.task.trials)
        tables = {"runs": log.runs(), "trials": log.trials()}
        if self.record_steps:
            tables["steps"] = log.steps()
        for table in tables.values():
            table["run"] = self.numbers[table["run"]]
        return tables


class Log:
    """Collects small records as the runs go, and turns them into tables at the end."""

    def __init__(self, world: SimulatedWorld, learner: AnyLearner) -> None:
        self.world, self.learner, self.task = world, learner, world.task
        self.step_records: list[Columns] = []
        self.trial_records: list[Columns] = []
        # For each run: its trials so far, when the last one ended, and the stage that came next.
        self.trial, self.clock, self.stage = np.zeros((3, len(world.stage)), dtype=int)
        names = self.task.names
        self.names = np.array(names, dtype=int if {*map(type, names)} == {int} else object)

    def note_step(self, now: Situation, decision: AnyDecision, step: Step) -> None:
        record = {**step._asdict(), "trial": self.trial[now.runs], "context": now.context}
        if self.task.scattered:
            record["doors"] = now.doors
        if self.world.layouts is not None:
            record["barriers"] = self.world.layouts[now.runs, self.stage[now.runs]]
        if isinstance(decision, MetaDecision):
            record["actor"] = decision.acting
        self.step_records.append(record | diagnostics.beliefs(self.learner, now, decision))

    def note_trials(self, step: Step) -> None:
        ended = ends_trial(step)
        over: Bools = ended | (self.world.clock[step.runs] == self.world.max_steps)
        if not over.any():
            return
        runs = step.runs[over]
        record = {
            "run": runs,
            "trial": self.trial[runs],
            "stage": self.stage[runs],
            "steps": self.world.clock[runs] - self.clock[runs],
            "reward": step.reward[over],
            "finished": ended[over],
            "door": step.door[over],
        }
        if isinstance(self.learner, MetaLearner):
            record["p_joint"] = self.learner.p_joint(runs)
        self.trial_records.append(record)
        self.trial[runs] += 1
        self.clock[runs], self.stage[runs] = self.world.clock[runs], self.world.stage[runs]

    def runs(self) -> Columns:
        return {
            "run": np.arange(len(self.trial)),
            "steps": self.clock,
            "trials": self.trial,
            "finished": self.world.finished,
            "capped": diagnostics.capped(self.learner, np.arange(len(self.trial))),
        }

    def trials(self) -> Columns:
        raw = self._by_run(self.trial_records, "run")
        stage, door, blocks = raw.pop("stage"), raw.pop("door"), self.task.blocks
        context = self.world.contexts[raw["run"], stage]
        pair = raw["run"] * len(self.names) + context
        visit = np.empty_like(pair)
        visit[pair.argsort(kind="stable")] = spread(np.bincount(pair))[1] + 1
        phases = np.array([b.phase for b in blocks], dtype=object).repeat([len(b) for b in blocks])
        table = {"run": raw.pop("run"), "trial": raw.pop("trial"), "phase": phases[stage]}
        table |= {"context": self.names[context], "visit": visit, **raw}
        if self.task.labels:
            table["door"] = np.array([*self.task.labels, None], dtype=object)[door]
        return table

    def steps(self) -> Columns:
        raw = self._by_run(self.step_records, "runs")
        x, y = self.task.grid.xy.T.astype(np.int16)
        cell, next_cell, _ = raw.pop("cell"), raw.pop("next_cell"), raw.pop("door")
        table = {
            "run": raw.pop("runs"),
            "trial": raw.pop("trial").astype(np.int32),
            "context": self.names[raw.pop("context")],
            "x": x[cell],
            "y": y[cell],
            "key": raw.pop("key").astype(np.int16),
            "move": np.array(MOVES, dtype=object)[raw.pop("move")],
            "next_x": x[next_cell],
            "next_y": y[next_cell],
            "reward": raw.pop("reward").astype(np.int16),
        }
        if "doors" in raw:
            for label, door in zip(self.task.labels, raw.pop("doors").T, strict=True):
                table |= {f"goal_{label}_x": x[door], f"goal_{label}_y": y[door]}
        if "barriers" in raw:
            texts = [barriers.written(barriers.pairs(self.task.grid, a)) for a in self.task.layouts]
            table["barriers"] = np.array(texts, dtype=object)[raw.pop("barriers")]
        if "actor" in raw:
            raw["actor"] = np.where(raw["actor"], "joint", "independent").astype(object)
        return table | raw

    def _by_run(self, records: list[Columns], column: str) -> Columns:
        order = np.concatenate([record[column] for record in records]).argsort(kind="stable")
        return diagnostics.stack(self.task, records, order)
