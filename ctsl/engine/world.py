"""A task played out with random numbers.

Each run has two random streams of its own, made from the seed and the run's number: one lays out
its trials, the other rolls the agent's dice. So a run does not depend on which others share its
batch, and in the same run every agent meets the same trials.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctsl.engine import barriers, placement
from ctsl.engine.arrays import Bools, Floats, Ints, draw, true, widen
from ctsl.engine.events import DICE, Situation, Step
from ctsl.engine.task import Task

ROLLS_AT_ONCE = 256


def streams(seed: int, numbers: Ints, purpose: int) -> list[np.random.Generator]:
    """A generator for each run."""
    seeds = (np.random.SeedSequence(seed, spawn_key=(n, purpose)) for n in numbers.tolist())
    return [np.random.default_rng(each) for each in seeds]


def lay_out(task: Task, rngs: list[np.random.Generator]) -> tuple[Ints, Ints, Ints]:
    """Each trial's context and start, (runs, trials), and its doors, (runs, trials, labels)."""
    uniform = np.stack([rng.random((task.trials, 3)) for rng in rngs])
    number = {name: i for i, name in enumerate(task.names)}
    shares = np.split(uniform, np.cumsum([len(block) for block in task.blocks[:-1]], dtype=int), 1)
    context = np.hstack(
        [
            np.array([number[name] for name in block.trials])[block.order(share)]
            for block, share in zip(task.blocks, shares, strict=True)
        ]
    )
    if task.scattered:
        starts = task.start_cells(0)
        placed = [placement.scatter(task.grid, starts, task.trials, rng) for rng in rngs]
        start, doors = (np.stack(part) for part in zip(*placed, strict=True))
        return context, start, doors[..., : len(task.labels)]
    start = np.empty_like(context)
    for i in number.values():
        cells, here = task.start_cells(i), context == i
        start[here] = cells[(uniform[here, 2] * len(cells)).astype(int)]
    return context, start, np.broadcast_to(task.door_cells, (*context.shape, len(task.labels)))


def press(task: Task, now: Situation, key: Ints, truth: tuple[Ints, Ints] | None = None) -> Step:
    """The rules of the task: what a key press does.

    ``truth`` is each run's goal and its keys' moves, if they are not those of ``task``.
    """
    goal, moves = truth or (task.goals[now.context], task.moves[now.context])
    move = moves[np.arange(len(key)), key]
    cell = task.grid.successors[move, now.cell]
    if now.barriers is not None:
        cell = np.where(barriers.between(now.barriers, now.cell, cell), now.cell, cell)
    door = np.full(len(cell), -1)
    if task.labels:
        run, entered = (now.doors == cell[:, None]).nonzero()
        door[run] = entered
    reward = (door if task.labels else cell) == goal
    return Step(now.runs, now.cell, key, move, cell, reward.astype(int), door)


def ends_trial(step: Step) -> Bools:
    return np.asarray((step.reward == 1) | (step.door >= 0))


class Course(NamedTuple):
    """The runs with these ``numbers`` in a task. Any still going after ``max_steps`` stop."""

    task: Task
    numbers: Ints
    max_steps: int

    def trials(self, seed: int) -> tuple[Ints, Ints, Ints, Ints]:
        """As :func:`lay_out`, and each trial's layout of barriers.

        That is drawn last, which leaves the trials as they would be without barriers.
        """
        task, rngs = self.task, streams(seed, self.numbers, 0)
        contexts, starts, doors = lay_out(task, rngs)
        layouts = np.zeros_like(contexts)
        for run, rng in enumerate(rngs if task.barriers else []):
            layouts[run] = rng.integers(len(task.barriers), size=task.trials)
            if task.scattered:
                trials = starts[run], doors[run], task.blocked[..., layouts[run]]
                placement.clear_the_way(task.grid, task.start_cells(0), *trials, rng)
        return contexts, starts, doors, layouts


class SimulatedWorld:
    """The runs of some courses, whose tasks may differ in their contexts, starts and schedules."""

    def __init__(self, courses: Sequence[Course], seed: int) -> None:
        self.courses, tasks = courses, [course.task for course in courses]
        self.task = max(tasks, key=lambda task: len(task.contexts))  # for what they share
        course = np.arange(len(courses)).repeat([len(each.numbers) for each in courses])
        self.length = np.array([task.trials for task in tasks])[course]
        self.max_steps = np.array([each.max_steps for each in courses])[course]
        # Agents in the same runs of a task meet the same trials, which are laid out once.
        keys = [(id(each.task), each.numbers.tobytes()) for each in courses]
        drawn = {
            key: each.trials(seed) for key, each in dict(zip(keys, courses, strict=True)).items()
        }
        trials = zip(*[drawn[key] for key in keys], strict=True)
        self.contexts, self.starts, self.doors, self.layouts = map(padded, trials)
        self.goals = padded([task.goals[None] for task in tasks])[course]
        self.moves = padded([task.moves[None] for task in tasks])[course]
        self.rngs = [rng for each in courses for rng in streams(seed, each.numbers, 1)]
        self.dice = np.stack([rng.random((ROLLS_AT_ONCE, len(DICE))) for rng in self.rngs])
        # Each run's steps so far, how far along its trials it is, and where it stands.
        self.clock, self.stage, self.cell = np.zeros((3, len(course)), dtype=int)
        self.going, self.starting = np.ones((2, len(course)), dtype=bool)

    @property
    def finished(self) -> Bools:
        return np.asarray(self.stage == self.length)

    def truth(self, now: Situation) -> tuple[Ints, Ints]:
        """Each run's goal, and its keys' moves."""
        return pick(self.goals, now.runs, now.context), pick(self.moves, now.runs, now.context)

    def situation(self) -> Situation:
        runs = true(self.going)
        stage, starting = self.stage[runs], self.starting[runs]
        cell = np.where(starting, self.starts[runs, stage], self.cell[runs])
        context, doors = self.contexts[runs, stage], pick(self.doors, runs, stage)
        dice = pick(self.dice, runs, self.clock[runs] % ROLLS_AT_ONCE)
        layout = self.task.layouts[self.layouts[runs, stage]] if self.task.barriers else None
        return Situation(runs, context, cell, doors, starting, dice, layout)

    def respond(self, now: Situation, p_keys: Floats) -> Step:
        assert now.dice is not None
        runs, key = now.runs, draw(p_keys, now.dice[:, DICE.index("key")])
        step = press(self.task, now, key, self.truth(now))
        ended = self.starting[runs] = ends_trial(step)
        clock = self.clock[runs] = self.clock[runs] + 1
        stage = self.stage[runs] + ended
        if self.task.schedule == "rooms":
            stage[ended > step.reward] = 0
        self.cell[runs], self.stage[runs] = step.next_cell, stage
        self.going[runs] = (stage < self.length[runs]) & (clock < self.max_steps[runs])
        for run in runs[clock % ROLLS_AT_ONCE == 0]:
            self.rngs[run].random(out=self.dice[run])
        return step


def pick(table: NDArray[Any], runs: Ints, entry: Ints) -> NDArray[Any]:
    """``table[runs, entry]``, more quickly."""
    count, each, *rest = table.shape
    return table.reshape(count * each, *rest).take(runs * each + entry, axis=0)


def padded(tables: Sequence[Ints]) -> Ints:
    """Tables of shape (runs, entries, ...), one below the other."""
    width = max(table.shape[1] for table in tables)
    return np.concatenate([widen(table, width)[:, :width] for table in tables])
