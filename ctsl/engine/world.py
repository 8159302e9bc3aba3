"""A task played out with random numbers.

Each run has three random streams of its own, made from the seed and the run's number: one lays out
its trials, one rolls the agent's dice, and one makes keys slip. So a run does not depend on which
others share its batch, and in the same run every agent meets the same trials.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ctsl.engine import barriers, placement
from ctsl.engine.arrays import Bools, Floats, Ints, draw, padded, pick, true
from ctsl.engine.events import DICE, Situation, Step
from ctsl.engine.grid import NONE
from ctsl.engine.task import Task

ROLLS_AT_ONCE = 256
KEY = DICE.index("key")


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


def press(now: Situation, key: Ints, move: Ints, goal: Ints) -> Step:
    """The rules of the task: what comes of a key that makes this move."""
    cell, door = pick(now.places, np.arange(len(key)), move), np.full(len(key), -1)
    if labelled := now.doors.size:
        run, entered = (now.doors == cell[:, None]).nonzero()
        door[run] = entered
    reward = (door if labelled else cell) == goal
    return Step(now.runs, now.cell, key, move, cell, reward.astype(int), door)


def slipped(move: Ints, slip: float, uniform: Floats) -> Ints:
    """The moves that are made. Below ``slip``, a uniform number also says which of the four."""
    slips = (uniform < slip) & (move != NONE)
    return np.where(slips, NONE * np.minimum(uniform, slip) / slip, move).astype(int)


def ends_trial(step: Step) -> Bools:
    return np.asarray(step.reward + step.door >= 0)  # paid, or through a door


class Course(NamedTuple):
    """The runs with these ``numbers`` in a task. Any still going after ``max_steps`` stop."""

    task: Task
    numbers: Ints
    max_steps: int
    given: tuple[Ints, Ints, Ints, Ints] | None = None  #: trials to follow, whatever the agent does

    def trials(self, seed: int) -> tuple[Ints, Ints, Ints, Ints]:
        """As :func:`lay_out`, and each trial's layout of barriers.

        That is drawn last, which leaves the trials as they would be without barriers.
        """
        if self.given:
            return self.given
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
    """The runs of some courses. Their tasks have the same keys, labels, barriers and slip.

    Trials that are given draw their layouts from the table ``barriers``, and not the task's.
    """

    def __init__(self, courses: Sequence[Course], seed: int, barriers: Ints | None = None) -> None:
        self.courses, tasks = courses, [course.task for course in courses]
        self.task = max(tasks, key=lambda task: len(task.contexts))  # for what they share
        course = np.arange(len(courses)).repeat([len(each.numbers) for each in courses])
        self.course, own = course, self.task.barriers and not courses[0].given
        self.barriers = self.task.layouts if own else barriers
        self.max_steps = np.array([each.max_steps for each in courses])[course]
        self.in_rooms = np.array([c.task.schedule == "rooms" and not c.given for c in courses])[
            course
        ]
        # Agents in the same runs of a task meet the same trials, which are laid out once.
        keys = [(id(each.task), each.numbers.tobytes()) for each in courses]
        drawn = {
            key: each.trials(seed) for key, each in dict(zip(keys, courses, strict=True)).items()
        }
        self.length = np.array([drawn[key][0].shape[1] for key in keys])[course]
        trials = zip(*[drawn[key] for key in keys], strict=True)
        self.contexts, self.starts, self.doors, self.layouts = map(padded, trials)
        self.goals = padded([task.goals[None] for task in tasks])
        self.moves = padded([task.moves[None] for task in tasks])
        self.places = padded([task.grid.successors.T[None] for task in tasks])
        self.rngs = [rng for each in courses for rng in streams(seed, each.numbers, 1)]
        self.dice = np.stack([rng.random((ROLLS_AT_ONCE, len(DICE))) for rng in self.rngs])
        if self.task.slip:
            self.slip_rngs = [rng for each in courses for rng in streams(seed, each.numbers, 2)]
            self.slip_dice = np.stack([rng.random(ROLLS_AT_ONCE) for rng in self.slip_rngs])
        # Each run's steps so far, how far along its trials it is, and where it stands.
        self.clock, self.stage = np.zeros((2, len(course)), dtype=int)
        self.cell = self.starts[:, 0].copy()
        self.going, self.starting = np.ones((2, len(course)), dtype=bool)

    @property
    def finished(self) -> Bools:
        return np.asarray(self.stage == self.length)

    def truth(self, now: Situation) -> tuple[Ints, Ints]:
        """Each run's goal, and its keys' moves."""
        course = self.course[now.runs]
        return pick(self.goals, course, now.context), pick(self.moves, course, now.context)

    def situation(self) -> Situation:
        runs = true(self.going)
        stage, cell, layout = self.stage[runs], self.cell[runs], None
        context, doors = pick(self.contexts, runs, stage), pick(self.doors, runs, stage)
        places = pick(self.places, self.course[runs], cell)
        dice = pick(self.dice, runs, self.clock[runs] % ROLLS_AT_ONCE)
        if self.barriers is not None:
            layout = self.barriers[self.layouts[runs, stage]]
            places = barriers.obstruct(places, layout)
        return Situation(runs, context, cell, places, doors, self.starting[runs], dice, layout)

    def respond(self, now: Situation, p_keys: Floats) -> Step:
        assert now.dice is not None
        runs, key, (goal, moves) = now.runs, draw(p_keys, now.dice[:, KEY]), self.truth(now)
        move = pick(moves, np.arange(len(key)), key)
        if self.task.slip:
            uniform = pick(self.slip_dice, runs, self.clock[runs] % ROLLS_AT_ONCE)
            move = slipped(move, self.task.slip, uniform)
        step = press(now, key, move, goal)
        ended = self.starting[runs] = ends_trial(step)
        clock = self.clock[runs] = self.clock[runs] + 1
        self.cell[runs], self.going[runs] = step.next_cell, clock < self.max_steps[runs]
        if (over := true(ended)).size:
            self._next_trial(runs[over], step.reward[over])
        for run in runs[clock % ROLLS_AT_ONCE == 0]:
            self.rngs[run].random(out=self.dice[run])
            if self.task.slip:
                self.slip_rngs[run].random(out=self.slip_dice[run])
        return step

    def _next_trial(self, runs: Ints, reward: Ints) -> None:
        sent_back = self.in_rooms[runs] & (reward == 0)
        stage = self.stage[runs] = np.where(sent_back, 0, self.stage[runs] + 1)
        self.going[runs] &= stage < self.length[runs]
        self.cell[runs] = pick(self.starts, runs, stage % self.length[runs])
