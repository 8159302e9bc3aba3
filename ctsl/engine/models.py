"""Count models: what a cluster knows about rewards and about movement (Eqs 6 and 7).

All that a cluster has seen is a table of counts, and a step adds 1 to one entry. The table's log
likelihood is a sum over its rows, so a step changes a single term.

The paper's likelihood is *plug-in*: it scores all past data under the present estimate. The
*marginal* likelihood averages over a prior instead, and so charges for every extra cluster.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

import numpy as np
from scipy.special import betaln, gammaln, logsumexp, xlogy

from ctsl.engine.arrays import Bools, Floats, Ints, total
from ctsl.engine.events import Step
from ctsl.engine.grid import MOVES, NONE, Grid
from ctsl.engine.task import Task

REWARDS, MOVEMENT = 0, 1  # the places of an agent's two count models
WRONG_DOOR = -0.1  # what a door that does not pay is worth in a plan


def by_outcome(counts: Ints) -> Floats:
    """A copy with its axes reversed. Sums over outcomes, and plans, are quicker with runs last."""
    return counts.T.astype(float, order="C")


def n_log(n: Ints, c: float = 0) -> Floats:
    """n ln(n + c), of which plug-in likelihoods are made. Small counts are looked up."""
    try:
        return _small_n_log(c).take(n)
    except IndexError:
        return np.asarray(xlogy(n, n + c))


@lru_cache(maxsize=32)
def _small_n_log(c: float) -> Floats:
    return np.asarray(xlogy(n := np.arange(10_000), n + c))


def log_plus(n: Ints, c: float) -> Floats:
    """ln(n + c), looked up in the same way."""
    try:
        return _small_log_plus(c).take(n)
    except IndexError:
        return np.log(n + c)


@lru_cache(maxsize=32)
def _small_log_plus(c: float) -> Floats:
    return np.log(np.arange(10_000) + c)


@dataclass(frozen=True)
class CountModel(ABC):
    """A way to count steps and to score the counts. ``c`` is the pseudo-count."""

    task: Task
    c: float

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]:
        """The table's numbers of rows and of outcomes."""

    @abstractmethod
    def entry(self, step: Step) -> tuple[Ints, Ints]:
        """The row and the outcome that each run's step adds to. Outcome -1 adds nothing."""

    @abstractmethod
    def estimate(self, counts: Ints) -> Floats:
        """What the agent acts on, from tables of shape (n, rows, outcomes)."""

    @abstractmethod
    def plug_in(self, row: Ints) -> Floats:
        """Log likelihood of rows (n, outcomes) under their own point estimates."""

    def marginal(self, row: Ints) -> Floats:
        """Log likelihood of rows (n, outcomes) averaged over a Dirichlet(c, ..., c) prior."""
        mass = self.c * row.shape[-1]
        each = gammaln(row + self.c) - gammaln(self.c)
        return np.asarray(total(each) + gammaln(mass) - gammaln(total(row) + mass))


class CellRewards(CountModel):
    """Hidden goals (Eq 7): per cell, the steps that ended there unpaid and paid."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.task.grid.cells, 2

    def entry(self, step: Step) -> tuple[Ints, Ints]:
        return step.next_cell, step.reward

    def estimate(self, counts: Ints) -> Floats:
        """R, the chance that each cell pays. It is 1 until the cell has been visited."""
        unpaid, paid = by_outcome(counts)
        paid += self.c
        paid /= paid + unpaid
        return np.asarray(paid.T * self.task.grid.open if self.task.walls else paid.T)

    def plug_in(self, row: Ints) -> Floats:
        unpaid, paid = row.T
        return n_log(paid, self.c) + n_log(unpaid) - n_log(paid + unpaid, self.c)

    def marginal(self, row: Ints) -> Floats:
        """Averages over a beta prior of weight c, under which one cell in the grid pays.

        With even odds instead, every shared empty cell would count as a coincidence, and
        contexts with different goals would merge for good.
        """
        goal = self.c / self.task.grid.cells
        empty = self.c - goal
        return np.asarray(betaln(row[:, 1] + goal, row[:, 0] + empty) - betaln(goal, empty))

    def payoffs(self, estimate: Floats, doors: Ints, grid: Grid) -> tuple[Floats, Bools | None]:
        """What each cell is worth in a plan, and which cells are never left (here, none)."""
        return estimate, None

    def forecast(self, row: Ints, door: Ints, unvisited: Floats) -> Floats:
        """The reward expected of a step, for Eqs 19 and 20, or ``unvisited`` if its cell is new."""
        visits = total(row)
        return np.where(visits > 0, (row[:, 1] + self.c) / (visits + self.c), unvisited)


class OneGoal(CellRewards):
    """The same counts, for an agent that stops searching once it has found a goal."""

    def estimate(self, counts: Ints) -> Floats:
        """R as before, but 0 in the untried cells of a cluster that has been paid somewhere."""
        unpaid, paid = counts[..., 0], counts[..., 1]
        return super().estimate(counts) * ((unpaid + paid > 0) | ~paid.any(axis=1, keepdims=True))


class DoorRewards(CountModel):
    """Labelled goals (Eq 7): one row, with each door's successes and then its failures."""

    @property
    def shape(self) -> tuple[int, int]:
        return 1, 2 * len(self.task.labels)

    def entry(self, step: Step) -> tuple[Ints, Ints]:
        outcome = step.door + len(self.task.labels) * (1 - step.reward)
        return np.zeros(len(outcome), dtype=int), np.where(step.door < 0, -1, outcome)

    def _halves(self, row: Ints) -> tuple[Ints, Ints]:
        return row[:, : len(self.task.labels)], row[:, len(self.task.labels) :]

    @cached_property
    def _credits(self) -> Floats:
        """What each outcome credits to each door: 1 if it paid, or a share if another failed."""
        own = np.eye(len(self.task.labels))
        return np.vstack([own, (1 - own) / (len(own) - 1)])

    def _chances(self, row: Ints) -> Floats:
        credit = row.dot(self._credits) + self.c
        return np.asarray(credit / total(credit)[:, None])

    def estimate(self, counts: Ints) -> Floats:
        """The chance that each door pays. A failure is shared out among the other doors."""
        return self._chances(counts[:, 0])

    def plug_in(self, row: Ints) -> Floats:
        (paid, failed), p = self._halves(row), self._chances(row)
        return total(xlogy(paid, p) + xlogy(failed, 1 - p))

    def marginal(self, row: Ints) -> Floats:
        """Any one door may be the one that pays, and feedback errs with odds c to 1 + c."""
        paid, failed = self._halves(row)
        errors = total(paid)[:, None] - paid + failed
        right, wrong = np.log(np.array([1 + self.c, self.c]) / (1 + 2 * self.c))
        given_door = (total(row)[:, None] - errors) * right + errors * wrong
        return np.asarray(logsumexp(given_door, axis=1) - np.log(len(self.task.labels)))

    def payoffs(self, estimate: Floats, doors: Ints, grid: Grid) -> tuple[Floats, Bools | None]:
        """What each cell is worth in a plan, and which cells are never left: the doors."""
        worth = np.zeros((len(doors), grid.cells))
        absorbing = np.zeros(worth.shape, dtype=bool)
        at = np.arange(len(doors))[:, None], doors
        worth[at], absorbing[at] = estimate + WRONG_DOOR * (1 - estimate), True
        return worth, absorbing

    def forecast(self, row: Ints, door: Ints, unvisited: Floats) -> Floats:
        """The reward expected of a step, for Eqs 19 and 20: the chance that its door pays."""
        return np.where(door < 0, 0, self._chances(row)[np.arange(len(door)), door])


class Mapping(CountModel):
    """Keys to moves (Eq 6): per key, the times that it made each move, or none."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.task.keys, len(MOVES)

    def entry(self, step: Step) -> tuple[Ints, Ints]:
        return step.key, step.move

    def estimate(self, counts: Ints) -> Floats:
        """Pr(key | move), shape (n, moves, keys): the table normalised over keys, for Eq 11."""
        presses = by_outcome(counts[..., :NONE]) + self.c
        presses /= presses.sum(axis=1, keepdims=True)
        return presses.transpose(2, 0, 1)

    def plug_in(self, row: Ints) -> Floats:
        """Scores Pr(move | key). A press that does nothing counts only in the denominator."""
        moved = row.T[:NONE]
        moves = moved.sum(axis=0)
        denominator = log_plus(moves + row.T[NONE], NONE * self.c)
        return np.asarray(n_log(moved, self.c).sum(axis=0) - moves * denominator)


class UsualMapping(Mapping):
    """The same counts, for keys that slip. Only a key's commonest move counts in the estimate.

    Pr(key | move) asks which key has made a move, and never how often that key did something else.
    So after one slip a wrong key would stand for a move whose own key is untried, and pressing it
    would only add more slips to its record.
    """

    def estimate(self, counts: Ints) -> Floats:
        commonest = counts[..., :NONE].max(axis=2, keepdims=True)
        return super().estimate(counts * (counts == commonest))


class PrintedMapping(Mapping):
    """The same counts, with the estimate that the paper's text puts into Eq 11."""

    def estimate(self, counts: Ints) -> Floats:
        """Pr(move | key), shape (n, moves, keys). A key known to do otherwise gets almost 0."""
        presses = by_outcome(counts)
        chances = (presses[:NONE] + self.c) / (presses.sum(axis=0) + NONE * self.c)
        return np.asarray(chances.transpose(2, 0, 1))


class Transitions(CountModel):
    """Full transition learning (S1 Fig): per cell and key, where the agent ended up.

    There are only five places to end up, so the outcomes are the four moves and staying put.
    Barriers come and go in plain view, so a press into one counts as the move that it stopped.
    """

    @property
    def shape(self) -> tuple[int, int]:
        return self.task.grid.cells * self.task.keys, len(MOVES)

    def entry(self, step: Step) -> tuple[Ints, Ints]:
        at_edge = self.task.grid.successors[step.move, step.cell] == step.cell
        outcome = np.where(at_edge, NONE, step.move)
        return step.cell * self.task.keys + step.key, outcome

    def estimate(self, counts: Ints) -> Floats:
        """T, shape (n, cells, keys, 5). An untried key is expected to stay put."""
        seen = by_outcome(counts)
        seen[NONE] += self.c
        seen /= seen.sum(axis=0)
        return seen.T.reshape(len(counts), -1, self.task.keys, len(MOVES))

    def plug_in(self, row: Ints) -> Floats:
        numerators = n_log(row.T[:NONE]).sum(axis=0) + n_log(row.T[NONE], self.c)
        return np.asarray(numerators - n_log(row.T.sum(axis=0), self.c))


Rewards: TypeAlias = CellRewards | DoorRewards
#: The values of an agent's ``learns``.
MOVEMENT_MODELS: dict[str, type[CountModel]] = {"mapping": Mapping, "transitions": Transitions}


def count_models(task: Task, agent: Any) -> tuple[Rewards, CountModel]:
    """The reward model that the task calls for, and the agent's movement model."""
    rewards = DoorRewards if task.labels else OneGoal if agent.one_goal else CellRewards
    movement = MOVEMENT_MODELS[agent.learns]
    if movement is Mapping and agent.key_rule == "printed":
        movement = PrintedMapping
    elif movement is Mapping and task.slip and not agent.trusts_slips:
        movement = UsualMapping
    return rewards(task, agent.reward_pseudocount), movement(task, agent.movement_pseudocount)
