"""An agent at work in a batch of runs: beliefs over count models, a planner and a choice rule."""

from typing import NamedTuple

import numpy as np

from ctsl.engine import barriers
from ctsl.engine.agents import Settings
from ctsl.engine.arrays import Floats, Ints, draw, widen
from ctsl.engine.belief import Belief
from ctsl.engine.bellman import Problem
from ctsl.engine.choice import action_probabilities, action_values, key_probabilities
from ctsl.engine.events import DICE, Situation, Step
from ctsl.engine.grid import NONE
from ctsl.engine.models import (
    MOVEMENT_MODELS,
    CellRewards,
    CountModel,
    DoorRewards,
    PrintedMapping,
    Transitions,
)
from ctsl.engine.planning import plan
from ctsl.engine.task import Task

NEGLIGIBLE = 1e-12  # clusters less probable than this are left out of averages
PLANS_AT_ONCE = 256


class Decision(NamedTuple):
    """The chance of each key, and what it rests on."""

    p_keys: Floats
    q: Floats  #: for each move or, when transitions are learnt, each key
    rewards: Floats  #: the reward model's estimate
    movement: Floats  #: the movement model's estimate
    reward_cluster: Ints  #: the cluster in use or, if several are, the best
    movement_cluster: Ints


def count_models(task: Task, agent: Settings) -> tuple[CellRewards | DoorRewards, CountModel]:
    """The reward model that the task calls for, and the agent's movement model."""
    rewards = (DoorRewards if task.labels else CellRewards)(task, agent.reward_pseudocount)
    printed = agent.learns == "mapping" and agent.key_rule == "printed"
    movement = PrintedMapping if printed else MOVEMENT_MODELS[agent.learns]
    return rewards, movement(task, agent.movement_pseudocount)


def average(values: Floats, owner: Ints, weight: Floats) -> Floats:
    """Each owner's weighted sum of ``values``."""
    firsts = np.flatnonzero(np.diff(owner, prepend=-1))
    return np.add.reduceat((values.T * weight).T, firsts)


def plausible(weights: Floats) -> tuple[Ints, Ints, Floats]:
    """The row, column and value of each weight that matters."""
    owner, cluster = (weights > NEGLIGIBLE).nonzero()
    return owner, cluster, weights[owner, cluster]


class Learner:
    """The flat, independent and joint agents differ only in how ``__init__`` sets up beliefs."""

    def __init__(self, task: Task, agent: Settings, clustering: str, runs: int) -> None:
        self.task, self.agent = task, agent
        self.rewards, self.movement = count_models(task, agent)
        self.over_keys = isinstance(self.movement, Transitions)  # or else it plans over moves
        if clustering == "independent":
            self.beliefs = [Belief([m], agent, runs) for m in (self.rewards, self.movement)]
        else:
            both = [self.rewards, self.movement]
            self.beliefs = [Belief(both, agent, runs, merge=clustering == "joint")]
        self.reward_belief, self.movement_belief = self.beliefs[0], self.beliefs[-1]
        self.one_draw = len(self.beliefs) == 1 and not agent.separate_draws
        self.beta = np.broadcast_to(agent.beta, runs)
        self.epsilon = np.broadcast_to(agent.epsilon, runs)[:, None]
        # The last plan of each run, and the payoffs and doors that it was made for.
        self.worth = np.zeros((runs, task.grid.cells))
        self.planned_for = np.full((runs, 2 * len(task.labels)), np.nan)

    def begin(self, runs: Ints, context: Ints) -> None:
        """Start a trial in some of the runs."""
        for belief in self.beliefs:
            belief.enter(runs, context)

    def decide(self, now: Situation) -> Decision:
        """Pick the clusters to go by, plan with their estimates, and weigh the keys."""
        inference, runs = self.agent.inference, now.runs
        drawing = inference == "sample" and now.dice is not None
        clusters = self._sampled(now) if drawing else self._best(runs)
        parts = (self.reward_belief, self.rewards), (self.movement_belief, self.movement)
        if drawing or inference == "best":
            rewards, movement = (
                estimate(*part, runs, cluster)
                for part, cluster in zip(parts, clusters, strict=True)
            )
        else:
            rewards, movement = (mean_estimate(*part, runs) for part in parts)
        if inference == "sample" and not drawing:
            p_keys, q = self._act_on_every_draw(now, movement)
        else:
            p_keys, q = self._act(now, rewards, movement)
        return Decision(p_keys, q, rewards, movement, *clusters)

    def forecast(self, step: Step) -> Floats:
        """The reward that the agent expected of a step that it has not yet learnt from."""
        belief, (row, _) = self.reward_belief, self.rewards.entry(step)
        counts = belief.clusters.counts_of(self.rewards)
        if self.agent.inference == "best":
            return self.rewards.forecast(counts[step.runs, belief.best(step.runs), row], step.door)
        owner, cluster, weight = plausible(belief.posterior(step.runs))
        each = self.rewards.forecast(
            counts[step.runs[owner], cluster, row[owner]], step.door[owner]
        )
        return average(each, owner, weight)

    def learn(self, step: Step) -> None:
        for belief in self.beliefs:
            belief.observe(step)

    def _best(self, runs: Ints) -> tuple[Ints, Ints]:
        best = [belief.best(runs) for belief in self.beliefs]
        return best[0], best[-1]

    def _sampled(self, now: Situation) -> tuple[Ints, Ints]:
        assert now.dice is not None
        weights = [belief.posterior(now.runs) for belief in self.beliefs]
        first = draw(weights[0], now.dice[:, DICE.index("reward cluster")])
        if self.one_draw:
            return first, first
        return first, draw(weights[-1], now.dice[:, DICE.index("movement cluster")])

    def _act_on_every_draw(self, now: Situation, mean_movement: Floats) -> tuple[Floats, Floats]:
        """The policy of an agent that samples, averaged over all that it might have drawn."""
        owner, first, weight = plausible(self.reward_belief.posterior(now.runs))
        # The program's Eq 11 is linear in the mapping, so a separate draw averages to its mean.
        linear = not self.one_draw and not self.over_keys and self.agent.key_rule == "program"
        second = first
        if not (self.one_draw or linear):
            pairs = weight[:, None] * self.movement_belief.posterior(now.runs)[owner]
            pair, second, weight = plausible(pairs)
            owner, first = owner[pair], first[pair]
        acts = []
        for start in range(0, len(owner), PLANS_AT_ONCE):
            part = slice(start, start + PLANS_AT_ONCE)
            some = now.select(owner[part])
            rewards = estimate(self.reward_belief, self.rewards, some.runs, first[part])
            if linear:
                movement = mean_movement[owner[part]]
            else:
                movement = estimate(self.movement_belief, self.movement, some.runs, second[part])
            acts.append(self._act(some, rewards, movement))
        p_keys, q = (
            average(np.concatenate(each), owner, weight) for each in zip(*acts, strict=True)
        )
        return p_keys, q

    def _act(self, now: Situation, rewards: Floats, movement: Floats) -> tuple[Floats, Floats]:
        """The chance of each key, and Q, under one pair of estimates."""
        each = np.arange(len(now.runs))
        worth = self._plan(now, rewards, movement if self.over_keys else None)
        places = self.task.grid.successors.T[now.cell]
        if now.barriers is not None:
            blocked = barriers.blocked(self.task.grid, now.barriers)[:, now.cell, each].T
            places[:, :NONE] = np.where(blocked, now.cell[:, None], places[:, :NONE])
        ahead = worth[each[:, None], places]
        p = q = action_values(ahead, movement[each, now.cell] if self.over_keys else None)
        for _ in range(self.agent.softmax_passes):
            p = action_probabilities(p, self.beta[now.runs])
        if not self.over_keys:
            p = key_probabilities(p, movement, rescale=self.agent.key_rule == "printed")
        epsilon = self.epsilon[now.runs]
        return (1 - epsilon) * p + epsilon / self.task.keys, q

    def _plan(self, now: Situation, rewards: Floats, transitions: Floats | None) -> Floats:
        """The worth of arriving in each cell, shape (runs, cells)."""
        if transitions is not None or not self.task.labels:
            return self._solve(now, rewards, transitions)
        # Beliefs about doors seldom change within a trial, so plan only when they do.
        inputs, worth = np.hstack([rewards, now.doors]), self.worth[now.runs]
        if now.barriers is not None:
            inputs = np.hstack([inputs, now.barriers.reshape(len(inputs), -1)])
        self.planned_for = widen(self.planned_for, inputs.shape[1], np.nan)[:, : inputs.shape[1]]
        stale = (inputs != self.planned_for[now.runs]).any(axis=1)
        if stale.any():
            worth[stale] = self._solve(now.select(stale), rewards[stale], None)
            self.worth[now.runs], self.planned_for[now.runs] = worth, inputs
        return worth

    def _solve(self, now: Situation, rewards: Floats, transitions: Floats | None) -> Floats:
        payoffs, absorbing = self.rewards.payoffs(rewards, now.doors)
        problem = Problem(
            self.task.grid,
            self.agent.gamma,
            np.ascontiguousarray(payoffs.T),
            None if absorbing is None else absorbing.T,
            None if transitions is None else transitions.transpose(3, 1, 2, 0),
            None if now.barriers is None else barriers.blocked(self.task.grid, now.barriers),
        )
        return plan(problem, self.agent.tolerance).T


def estimate(belief: Belief, model: CountModel, runs: Ints, cluster: Ints) -> Floats:
    """What ``model`` makes of one cluster's counts in each run."""
    return model.estimate(belief.clusters.counts_of(model)[runs, cluster])


def mean_estimate(belief: Belief, model: CountModel, runs: Ints) -> Floats:
    """The same, averaged over the clusters that the current context might be in."""
    owner, cluster, weight = plausible(belief.posterior(runs))
    return average(estimate(belief, model, runs[owner], cluster), owner, weight)
