"""Simulate a batch of runs side by side. Several agents and tasks may share one."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple, TypeAlias

from ctsl.engine.agents import MetaAgent
from ctsl.engine.arrays import Ints
from ctsl.engine.loop import Player, new_learner, play
from ctsl.engine.own import OwnAgent
from ctsl.engine.task import Task
from ctsl.engine.wavefront import MAX_SWEEPS_AT_ONCE, usual_sweeps
from ctsl.engine.world import Course, SimulatedWorld
from ctsl.running import limits
from ctsl.running.diagnostics import Columns
from ctsl.running.log import Log

Jobs: TypeAlias = dict[int, "SimulationJob"]  #: by their places in the whole call
Report: TypeAlias = Callable[[float], object]

STEPS_PER_REPORT = 64
#: The fields that the engine reads run by run. Runs that share a batch agree on every other field,
#: so a new one keeps them apart until it is listed here.
FREE_IN_TASK = ("contexts", "starts", "doors", "schedule")
FREE_IN_AGENT = (*MetaAgent.PER_RUN, "clustering")
FREE_IN_META = ("rule", "redraw", "update", "rate", "meta_beta", "unvisited")


class SimulationJob(NamedTuple):
    """Some runs of one agent in one task."""

    task: Task
    agent: Player
    numbers: Ints  #: the runs' numbers, which with the seed fix their random streams
    max_steps: int

    @property
    def kind(self) -> tuple[object, ...]:
        """What jobs must have in common to share a batch."""
        task, agent = self.task, self.agent
        if isinstance(agent, OwnAgent):
            return (id(self),)
        free = {*FREE_IN_TASK, *FREE_IN_AGENT, *FREE_IN_META}
        if agent.gamma and usual_sweeps(agent.gamma, agent.tolerance or 1) <= MAX_SWEEPS_AT_ONCE:
            free.add("gamma")  # unless its plans would keep the others waiting
        if task.labels and not task.barriers and agent.learns == "mapping":
            free |= {"size", "walls"}  # DoorPlanner plans on each run's own grid
        shared = [
            getattr(x, f.name) for x in (task, agent) for f in fields(x) if f.name not in free
        ]
        if callable(prior := getattr(agent, "clustering", None)):  # it is told the contexts' names
            shared += [id(prior), *task.names]
        return type(agent), task.keys, *shared


@dataclass(frozen=True)
class Batch:
    """A piece of work that any process can do on its own."""

    jobs: Jobs
    seed: int
    record_steps: bool

    def run(self, report: Report | None = None) -> dict[int, dict[str, Columns]]:
        """Each job's tables. ``report`` hears how many runs' worth is done.

        Each job is sized to fit in memory at worst. Together they seldom come near that, but if
        their beliefs do grow too large, they start again one at a time.
        """
        if (tables := self._together(report)) is None:
            tables = {}
            for place, job in self.jobs.items():
                tables |= replace(self, jobs={place: job}).run()
        return tables

    def _together(self, report: Report | None) -> dict[int, dict[str, Columns]] | None:
        jobs = self.jobs.values()
        world = SimulatedWorld([Course(j.task, j.numbers, j.max_steps) for j in jobs], self.seed)
        cast = [(job.agent, job.numbers.tolist()) for job in jobs]
        grids = [job.task.grid for job in jobs for _ in job.numbers]
        log = Log(world, new_learner(world.task, cast, grids))
        steps = play(world, log.learner, log.note_step if self.record_steps else None)
        for tick, step in enumerate(steps):
            log.note_trials(step)
            if len(jobs) > 1 and limits.is_crowded(log.learner):
                return None
            if report is not None and tick % STEPS_PER_REPORT == 0:
                report((world.stage / world.length).sum())
        return dict(zip(self.jobs, log.tables(), strict=True))


def pack(jobs: Sequence[SimulationJob], workers: int) -> list[Jobs]:
    """Put jobs of a kind together, as long as every worker still gets some.

    A step costs little more for many runs than for a few, and no result depends on its company.
    """
    most = min(limits.SHARED * limits.BATCH_RUNS, sum(len(job.numbers) for job in jobs) / workers)
    packed: list[Jobs] = []
    filling: dict[Hashable, tuple[Jobs, int, int]] = {}  # with its runs, and their size
    for place, job in enumerate(jobs):
        own = len(job.numbers), limits.working_bytes(job.task, job.agent)
        batch, runs, size = filling.get(job.kind, ({}, 0, 0))
        runs, size = runs + own[0], max(size, own[1])
        if not batch or runs > most or runs * size > limits.BATCH_BYTES / 2:
            packed.append(batch := {})
            runs, size = own
        batch[place], filling[job.kind] = job, (batch, runs, size)
    return packed
