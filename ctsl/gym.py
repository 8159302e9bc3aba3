"""The tasks as Gymnasium environments. This needs the extra ``gym``: ``pip install ".[gym]"``."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from ctsl.engine import barriers, checks
from ctsl.engine.grid import MOVES, NONE
from ctsl.engine.task import Task
from ctsl.engine.world import Course, SimulatedWorld
from ctsl.running.limits import step_limit

__all__ = ["TaskEnv"]


class TaskEnv(gymnasium.Env):
    """A task for any reinforcement-learning library. An episode is a run, and an action a key.

    An observation is a dict of the ``context`` (its place in ``task.contexts``), the ``cell``,
    the last key's ``move`` (0 to 4: up, down, left, right, none) and whether a trial is
    ``starting``. Labelled goals add ``doors``, each label's x and y in turn. A task with barriers
    adds ``barriers``, which is 1 at [x, y, move] if one stops that move. A step that ends a trial
    observes the next one's start, so ``info["next_cell"]`` says where the step ended.

    After ``reset(seed=s)`` the episodes have the trials of runs 0, 1, ... of
    ``simulate(task, ..., seed=s)``. An episode is truncated after ``max_steps``, as a run is there.
    If you assign a generator to ``np_random`` instead, each episode is drawn from that.

    Every episode has the same goals and keys, so a learner that trains on many can memorise them.
    Our agents start each run knowing nothing: compare them with a learner's first episode.
    """

    def __init__(
        self, task: Task, *, max_steps: int | None = None, render_mode: None = None
    ) -> None:
        if render_mode is not None:
            raise checks.refusal("render_mode", "None (task.draw() shows a task)", render_mode)
        self.task = checks.instance("task", task, Task)
        self.max_steps = step_limit(task, max_steps)
        self.action_space = spaces.Discrete(task.keys)
        parts: dict[str, spaces.Space] = {
            "context": spaces.Discrete(len(task.contexts)),
            "cell": spaces.MultiDiscrete(list(task.size)),
            "move": spaces.Discrete(len(MOVES)),
            "starting": spaces.Discrete(2),
        }
        if task.labels:
            parts["doors"] = spaces.MultiDiscrete(list(task.size) * len(task.labels))
        if task.barriers:
            parts["barriers"] = spaces.MultiBinary([*task.size, NONE])
        self.observation_space, self._parts = spaces.Dict(parts), list(parts)
        self._run, self._going = -1, False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        super().reset(seed=seed)
        self._run = self._run + 1 if seed is None else 0
        seed, run = self.np_random_seed, self._run
        if seed < 0:  # Gymnasium's mark for a generator that was assigned
            seed, run = int(self.np_random.integers(2**63)), 0
        self._world = SimulatedWorld([Course(self.task, np.array([run]), self.max_steps)], seed)
        self._now, self._going = self._world.situation(), True
        return self._observe(NONE), {}

    def step(self, action: Any) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        if not self._going:
            raise gymnasium.error.ResetNeeded("no run is going on: call reset first")
        key = checks.whole("action", np.asarray(action).item(), 0, self.task.keys - 1)
        step = self._world.respond(self._now, np.eye(self.task.keys)[[key]])
        now, finished = self._world.situation(), bool(self._world.finished[0])
        self._going = bool(now.runs.size)
        last = self._now._replace(cell=step.next_cell, starting=np.array([False]))
        self._now = now if self._going else last
        info = {"next_cell": tuple(self.task.grid.xy[step.next_cell[0]].tolist())}
        truncated = not (self._going or finished)
        return self._observe(step.move[0]), float(step.reward[0]), finished, truncated, info

    def _observe(self, move: int) -> dict[str, Any]:
        now, xy = self._now, self.task.grid.xy
        seen = {
            "context": int(now.context[0]),
            "cell": xy[now.cell[0]].copy(),
            "move": int(move),
            "starting": int(now.starting[0]),
            "doors": xy[now.doors[0]].ravel(),
        }
        if now.barriers is not None:
            blocked = barriers.blocked(self.task.grid, now.barriers)
            seen["barriers"] = blocked.T.reshape(*self.task.size, NONE).astype(np.int8)
        return {name: seen[name] for name in self._parts}
