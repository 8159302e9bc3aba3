"""Planning: from estimates of rewards and movement to U = R + gamma V for every cell (Eq 2).

The Q of an action (Eq 9) is the U of where it leads.
"""

from collections.abc import Collection, Sequence

import numpy as np

from ctsl.engine import barriers
from ctsl.engine.arrays import Floats, Ints, pick, total, true, widen
from ctsl.engine.bellman import Problem
from ctsl.engine.events import Situation
from ctsl.engine.exact import solve_keys, solve_moves
from ctsl.engine.grid import Grid
from ctsl.engine.models import Rewards
from ctsl.engine.wavefront import iterate_in_place

VALUES_REMEMBERED = 4_000_000


def plan(problem: Problem, tolerance: float | None, wanted: Ints | None = None) -> Floats:
    """U, shape (cells, runs): exact, or as far as sweeps that stop at ``tolerance`` get.

    If only some cells are ``wanted``, shape (any, runs), the answer has that shape.
    """
    if wanted is None:
        wanted = np.indices(problem.rewards.shape)[0]
    if not problem.gamma.any():
        worth = problem.rewards
    elif tolerance is not None:
        return iterate_in_place(problem, tolerance, wanted)
    else:
        worth = solve_moves(problem) if problem.transitions is None else solve_keys(problem)
    return pick(worth, wanted, np.arange(len(problem.gamma)))


class Planner:
    """Plans for a batch of runs, each on its grid. Every step changes the problem."""

    def __init__(
        self, model: Rewards, grids: Sequence[Grid], gamma: Floats, tolerance: float | None
    ) -> None:
        self.model = model
        self.grids = grids
        self.gamma = gamma
        self.tolerance = tolerance

    def ahead(self, now: Situation, rewards: Floats, **keys: Floats) -> Floats:
        """U in the five places where each run's step can end, shape (runs, 5).

        To plan over keys, give the :class:`Problem` its ``transitions`` or their ``reliability``.
        """
        problem = self.problem(self.grids[0], now, rewards, **keys)
        return plan(problem, self.tolerance, now.places.T).T

    def problem(self, grid: Grid, now: Situation, rewards: Floats, **keys: Floats) -> Problem:
        payoffs, absorbing = self.model.payoffs(rewards, now.doors, grid)
        return Problem(
            grid,
            self.gamma[now.runs],
            np.ascontiguousarray(payoffs.T),
            absorbing=None if absorbing is None else absorbing.T,
            blocked=None if now.barriers is None else barriers.blocked(grid, now.barriers),
            **keys,
        )


class DoorPlanner(Planner):
    """For goals in view and known moves. Only here may the runs' grids differ.

    The problem seldom changes within a trial, and the same few come up in run after run, so plans
    are remembered.
    """

    def __init__(
        self, model: Rewards, grids: Sequence[Grid], gamma: Floats, tolerance: float | None
    ) -> None:
        super().__init__(model, grids, gamma, tolerance)
        self.kinds = list(dict.fromkeys(grids))
        self.settings = np.c_[[*map(self.kinds.index, grids)], gamma]
        self.remembered: dict[bytes, int] = {}  # for some inputs, the column of their plan
        self.worth = np.empty((max(grid.cells for grid in self.kinds), 0))
        self.last = np.zeros(len(grids), dtype=int)  # each run's last plan
        self.planned_for = np.empty((len(grids), 0))  # and its inputs

    def ahead(self, now: Situation, rewards: Floats, **keys: Floats) -> Floats:
        seen = [] if now.barriers is None else [now.barriers.reshape(len(rewards), -1)]
        settings = self.settings.take(now.runs, axis=0)
        inputs = np.concatenate([settings, rewards, now.doors, *seen], axis=1)
        if not self.remembered or self.worth.size > VALUES_REMEMBERED:
            self.remembered = {}
            self.worth = self.worth[:, :0]
            self.planned_for = np.full((len(self.grids), inputs.shape[1]), np.nan)
        plans = self.last[now.runs]
        changed = inputs != self.planned_for.take(now.runs, axis=0)
        if (stale := true(total(changed) > 0)).size:
            names = [row.tobytes() for row in inputs[stale]]
            new = {n: i for n, i in zip(names, stale, strict=True) if n not in self.remembered}
            for kind in {settings[i, 0] for i in new.values()}:
                some = {name: i for name, i in new.items() if settings[i, 0] == kind}
                rows = np.array([*some.values()])
                problem = self.problem(self.kinds[int(kind)], now.select(rows), rewards[rows])
                self._remember(some, plan(problem, self.tolerance))
            plans[stale] = [self.remembered[name] for name in names]
            self.last[now.runs] = plans
            self.planned_for[now.runs] = inputs
        return np.asarray(self.worth[now.places.T, plans].T)

    def _remember(self, names: Collection[bytes], worth: Floats) -> None:
        first = len(self.remembered)
        end = first + len(names)
        if end > self.worth.shape[1]:
            self.worth = widen(self.worth, end + end // 4)
        self.worth[: len(worth), first:end] = worth
        self.remembered.update(zip(names, range(first, end), strict=True))
