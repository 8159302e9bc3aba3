"""A task played out with random numbers.

Each run has two random streams of its own, made from the seed and the run's number: one lays out
its trials, the other rolls the agent's dice. So a run does not depend on which others share its
batch, and in the same run every agent meets the same trials.
"""

import numpy as np

from ctsl.engine import barriers, placement
from ctsl.engine.arrays import Bools, Floats, Ints, draw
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


def press(task: Task, now: Situation, key: Ints) -> Step:
    """The rules of the task: what a key press does."""
    move = task.moves[now.context, key]
    cell, goal = task.grid.successors[move, now.cell], task.goals[now.context]
    if now.barriers is not None:
        cell = np.where(barriers.between(now.barriers, now.cell, cell), now.cell, cell)
    door = (now.doors == cell[:, None]) @ np.arange(1, len(task.labels) + 1) - 1
    reward = (door if task.labels else cell) == goal
    return Step(now.runs, now.cell, key, move, cell, reward.astype(int), door)


def ends_trial(step: Step) -> Bools:
    return np.asarray((step.reward == 1) | (step.door >= 0))


class SimulatedWorld:
    """The runs with the given ``numbers``. Those still going after ``max_steps`` are stopped."""

    def __init__(self, task: Task, numbers: Ints, seed: int, max_steps: int) -> None:
        self.task, self.max_steps = task, max_steps
        rngs = streams(seed, numbers, 0)
        self.contexts, self.starts, self.doors = lay_out(task, rngs)
        self.layouts = self._put_up_barriers(rngs) if task.barriers else None
        self.rngs = streams(seed, numbers, 1)
        self.dice = np.stack([rng.random((ROLLS_AT_ONCE, len(DICE))) for rng in self.rngs])
        self.clock = np.zeros(len(numbers), dtype=int)  # steps taken
        self.stage = np.zeros(len(numbers), dtype=int)  # how far along its layout each run is
        self.cell = np.zeros(len(numbers), dtype=int)
        self.starting = np.ones(len(numbers), dtype=bool)

    def _put_up_barriers(self, rngs: list[np.random.Generator]) -> Ints:
        """Each trial's layout. Drawn last, it leaves the trials as they are without barriers."""
        task = self.task
        layouts = np.stack([rng.integers(len(task.barriers), size=task.trials) for rng in rngs])
        for run, rng in enumerate(rngs if task.scattered else []):
            trials = self.starts[run], self.doors[run], task.blocked[..., layouts[run]]
            placement.clear_the_way(task.grid, task.start_cells(0), *trials, rng)
        return layouts

    @property
    def finished(self) -> Bools:
        return np.asarray(self.stage == self.contexts.shape[1])

    def situation(self) -> Situation:
        runs = np.flatnonzero(~self.finished & (self.clock < self.max_steps))
        at, starting = (runs, self.stage[runs]), self.starting[runs]
        cell = np.where(starting, self.starts[at], self.cell[runs])
        dice = self.dice[runs, self.clock[runs] % ROLLS_AT_ONCE]
        layout = None if self.layouts is None else self.task.layouts[self.layouts[at]]
        return Situation(runs, self.contexts[at], cell, self.doors[at], starting, dice, layout)

    def respond(self, now: Situation, p_keys: Floats) -> Step:
        assert now.dice is not None
        step = press(self.task, now, draw(p_keys, now.dice[:, DICE.index("key")]))
        ended = ends_trial(step)
        self.clock[now.runs] += 1
        for run in now.runs[self.clock[now.runs] % ROLLS_AT_ONCE == 0]:
            self.rngs[run].random(out=self.dice[run])
        self.cell[now.runs], self.starting[now.runs] = step.next_cell, ended
        self.stage[now.runs] += ended
        if self.task.schedule == "rooms":
            self.stage[now.runs[ended & (step.reward == 0)]] = 0
        return step
