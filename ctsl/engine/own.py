"""An agent of one's own: a plain class with ``policy`` and ``learn``, run through the same loop.

It is made once for each run, and sees only what a participant sees.
"""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ctsl.engine import barriers, checks
from ctsl.engine.arrays import Floats, Ints
from ctsl.engine.events import Situation, Step
from ctsl.engine.grid import MOVES, Cell
from ctsl.engine.schedule import Name
from ctsl.engine.task import Task

__all__ = ["Now", "Outcome", "World"]

ROUNDING = 1e-6  # how far from 1 a policy's sum may be


class World(NamedTuple):
    """What an agent is told when it is made, as ``YourClass(world)``."""

    keys: int  #: how many keys there are
    size: tuple[int, int]  #: the grid's width and height
    walls: tuple[Cell, ...]  #: the cells that cannot be entered
    labels: tuple[str, ...]  #: the names of the goals in view; empty if the goal is hidden


class Now(NamedTuple):
    """What it sees before a step. ``policy(now)`` returns the chance of each key."""

    context: Name  #: the context's name
    cell: Cell  #: where it stands, as (x, y)
    doors: dict[str, Cell]  #: the cell of each label
    barriers: tuple[tuple[Cell, Cell], ...]  #: the pairs of cells with a barrier between them
    starting: bool  #: whether this is a trial's first step


class Outcome(NamedTuple):
    """What happened in the step. It is passed to ``learn(now, step)``."""

    key: int  #: the key that was pressed
    move: str  #: "up", "down", "left", "right" or "none", even if the way was blocked
    next_cell: Cell  #: where the step ended
    reward: int  #: 1 or 0


@dataclass(frozen=True)
class OwnAgent:
    """A reader's class, with what the library needs to treat it like one of its own agents."""

    PER_RUN: ClassVar[tuple[str, ...]] = ()

    make: Callable[..., Any]
    name: str
    lapse: float = 0.0  #: the chance that a press is a random key

    def for_runs(self, which: Sequence[int], runs: int) -> Self:
        return self

    def takes(self, names: Sequence[str]) -> list[str]:
        """The keywords that it takes after ``world``: all of ``names``, if it has ``**``."""
        rest = [*inspect.signature(self.make).parameters.values()][1:]
        return list(names) if any(p.kind is p.VAR_KEYWORD for p in rest) else [p.name for p in rest]

    def having(self, **settings: Any) -> Self:
        """The same with these keywords. A class that takes no ``epsilon`` gets it as its lapses."""
        lapse = self.lapse
        if "epsilon" in settings and "epsilon" not in self.takes([*settings]):
            lapse = checks.number("epsilon", settings.pop("epsilon"), 0, 1)
        return replace(self, make=partial(self.make, **settings), lapse=lapse)


class OwnDecision(NamedTuple):
    """The chance of each key."""

    p_keys: Floats


class OwnLearner:
    """One of the reader's objects for each run. Its errors call the runs by ``names``."""

    def __init__(self, task: Task, agent: OwnAgent, names: Sequence[Any]) -> None:
        self.task, self.agent, self.names = task, agent, names
        self.xy: list[Cell] = [(x, y) for x, y in task.grid.xy.tolist()]
        self.contexts = task.names
        world = World(task.keys, task.size, tuple(task.walls), tuple(task.labels))
        self.players = [agent.make(world) for _ in names]
        for method in ("policy", "learn"):
            if not callable(getattr(self.players[0], method, None)):
                raise TypeError(f"agent {agent.name!r} must have a method {method}, but has none")
        self.seen: dict[int, Now] = {}
        self.steps = [0] * len(names)

    def begin(self, runs: Ints, context: Ints) -> None:
        """The reader's agent sees a trial begin in ``now.starting``."""

    def decide(self, now: Situation) -> OwnDecision:
        p_keys = np.empty((len(now.runs), self.task.keys))
        for i, run in enumerate(now.runs.tolist()):
            doors = dict(zip(self.task.labels, (self.xy[c] for c in now.doors[i]), strict=True))
            context, cell = self.contexts[now.context[i]], self.xy[now.cell[i]]
            layout = () if now.barriers is None else barriers.pairs(self.task.grid, now.barriers[i])
            seen = self.seen[run] = Now(context, cell, doors, layout, bool(now.starting[i]))
            p_keys[i] = self._checked(run, self._call(run, "policy", seen))
        return OwnDecision((1 - self.agent.lapse) * p_keys + self.agent.lapse / self.task.keys)

    def learn(self, step: Step) -> None:
        columns = step.runs, step.key, step.move, step.next_cell, step.reward
        for run, key, move, cell, reward in np.column_stack(columns).tolist():
            outcome = Outcome(key, MOVES[move], self.xy[cell], reward)
            self._call(run, "learn", self.seen[run], outcome)
            self.steps[run] += 1

    def _call(self, run: int, method: str, *arguments: Any) -> Any:
        try:
            return getattr(self.players[run], method)(*arguments)
        except Exception as error:
            error.add_note(f"This happened in {self._where(run)}.")
            raise

    def _where(self, run: int) -> str:
        return f"agent {self.agent.name!r}, run {self.names[run]}, step {self.steps[run]}"

    def _checked(self, run: int, policy: Any) -> Floats:
        p = checks.numbers(policy)
        if p.shape != (self.task.keys,):
            accepted = f"a chance for each of the {self.task.keys} keys"
            policy = p.tolist() if p.ndim else policy
        elif not p.min() >= 0:
            accepted, policy = "free of NaN and of negative chances", p.min()
        elif abs(p.sum() - 1) > ROUNDING:
            accepted, policy = "chances that sum to 1", p.sum()
        else:
            return p
        raise checks.refusal(f"{self._where(run)}: what policy returns", accepted, policy)
