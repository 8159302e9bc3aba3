"""Planning: from estimates of rewards and movement to U = R + gamma V for every cell (Eq 2).

The Q of an action (Eq 9) is the U of where it leads.
"""

import numpy as np

from ctsl.engine import barriers
from ctsl.engine.arrays import Floats, true, widen
from ctsl.engine.bellman import Problem
from ctsl.engine.events import Situation
from ctsl.engine.exact import solve_keys, solve_moves
from ctsl.engine.grid import NONE
from ctsl.engine.models import CellRewards, DoorRewards
from ctsl.engine.wavefront import iterate_in_place

VALUES_REMEMBERED = 4_000_000


def plan(problem: Problem, tolerance: float | None) -> Floats:
    """U, shape (cells, runs): exact, or as far as sweeps that stop at ``tolerance`` get."""
    if np.max(problem.gamma) == 0:
        return problem.rewards
    if tolerance is not None:
        return iterate_in_place(problem, tolerance)
    return solve_moves(problem) if problem.transitions is None else solve_keys(problem)


class Planner:
    """Plans for a batch of runs.

    With hidden goals or learnt transitions, every step changes the problem. With doors it seldom
    changes within a trial, and the same few come up in run after run, so plans are remembered.
    """

    def __init__(
        self, model: CellRewards | DoorRewards, gamma: Floats, tolerance: float | None
    ) -> None:
        self.model, self.gamma, self.tolerance = model, gamma, tolerance
        self.grid, runs = model.task.grid, len(gamma)
        self.remembered: dict[bytes, Floats] = {}
        self.worth = np.zeros((runs, self.grid.cells))  # each run's last plan
        self.planned_for = np.full((runs, 0), np.nan)  # and the inputs that it was made for

    def ahead(self, now: Situation, rewards: Floats, transitions: Floats | None) -> Floats:
        """U in the five places where each run's step can end, shape (runs, 5)."""
        each = np.arange(len(now.runs))
        places = self.grid.successors.take(now.cell, axis=1)
        if now.barriers is not None:
            blocked = barriers.blocked(self.grid, now.barriers)[:, now.cell, each]
            places[:NONE] = np.where(blocked, now.cell, places[:NONE])
        if transitions is None and isinstance(self.model, DoorRewards):
            return np.asarray(self._recall(now, rewards)[each, places].T)
        return np.asarray(self._solve(now, rewards, transitions)[places, each].T)

    def _solve(self, now: Situation, rewards: Floats, transitions: Floats | None) -> Floats:
        payoffs, absorbing = self.model.payoffs(rewards, now.doors)
        problem = Problem(
            self.grid,
            self.gamma.take(now.runs),
            np.ascontiguousarray(payoffs.T),
            None if absorbing is None else absorbing.T,
            None if transitions is None else transitions.transpose(3, 1, 2, 0),
            None if now.barriers is None else barriers.blocked(self.grid, now.barriers),
        )
        return plan(problem, self.tolerance)

    def _recall(self, now: Situation, rewards: Floats) -> Floats:
        """U, shape (runs, cells). Only problems that have not come up before are solved."""
        seen = [] if now.barriers is None else [now.barriers.reshape(len(rewards), -1)]
        inputs = np.concatenate(
            [rewards, now.doors, self.gamma.take(now.runs)[:, None], *seen], axis=1
        )
        self.planned_for = widen(self.planned_for, inputs.shape[1], np.nan)
        worth, changed = self.worth.take(now.runs, axis=0), self.planned_for.take(now.runs, axis=0)
        if stale := [*dict.fromkeys(true(inputs != changed).tolist())]:
            if len(self.remembered) * self.grid.cells > VALUES_REMEMBERED:
                self.remembered.clear()
            keys = [inputs[i].tobytes() for i in stale]
            if new := {k: i for k, i in zip(keys, stale, strict=True) if k not in self.remembered}:
                some = np.array([*new.values()])
                solved = self._solve(now.select(some), rewards[some], None)
                self.remembered.update(zip(new, solved.T, strict=True))
            worth[stale] = [self.remembered[key] for key in keys]
            self.worth[now.runs], self.planned_for[now.runs] = worth, inputs
        return worth
