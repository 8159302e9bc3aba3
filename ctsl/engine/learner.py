"""Agents at work in a batch of runs: beliefs over count models, a planner and a choice rule."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ctsl.engine.agents import Settings
from ctsl.engine.arrays import Floats, Ints, true
from ctsl.engine.belief import Posteriors
from ctsl.engine.choice import action_probabilities, action_values, key_probabilities
from ctsl.engine.events import DICE, Situation, Step
from ctsl.engine.grid import Grid
from ctsl.engine.inference import average, plausible, sample
from ctsl.engine.models import (
    MOVEMENT_MODELS,
    CellRewards,
    CountModel,
    DoorRewards,
    PrintedMapping,
    Rewards,
    Transitions,
)
from ctsl.engine.planning import DoorPlanner, Planner
from ctsl.engine.task import Task

#: The agents of a batch, each with its number of runs. They differ only in per-run settings.
Cast: TypeAlias = Sequence[tuple[Settings, int]]

REWARDS, MOVEMENT = 0, 1  # the two count models
PLANS_AT_ONCE = 256


class Decision(NamedTuple):
    """The chance of each key, and what it rests on."""

    p_keys: Floats
    q: Floats  #: for each move or, when transitions are learnt, each key
    rewards: Floats  #: the reward model's estimate
    movement: Floats  #: the movement model's estimate
    reward_cluster: Ints  #: the cluster in use or, if several are, the best
    movement_cluster: Ints


def count_models(task: Task, agent: Settings) -> tuple[Rewards, CountModel]:
    """The reward model that the task calls for, and the agent's movement model."""
    rewards = (DoorRewards if task.labels else CellRewards)(task, agent.reward_pseudocount)
    printed = agent.learns == "mapping" and agent.key_rule == "printed"
    movement = PrintedMapping if printed else MOVEMENT_MODELS[agent.learns]
    return rewards, movement(task, agent.movement_pseudocount)


def by_run(cast: Cast, setting: str) -> NDArray[Any]:
    return np.concatenate([np.full(runs, getattr(agent, setting)) for agent, runs in cast])


class Learner:
    """The flat, independent and joint agents differ only in how ``__init__`` sets up beliefs.

    Run *i* has belief *i*, about rewards. In a joint or flat agent that belief is about movement
    too. An independent agent has a second one for that, and these are numbered after the first.
    """

    def __init__(self, task: Task, cast: Cast, grids: Sequence[Grid]) -> None:
        self.task, self.agent, clustering = task, cast[0][0], by_run(cast, "clustering")
        self.rewards, self.movement = self.models = count_models(task, self.agent)
        self.over_keys = isinstance(self.movement, Transitions)  # or else it plans over moves
        self.split, runs = clustering == "independent", np.arange(len(clustering))
        second = np.where(self.split, len(runs) + self.split.cumsum() - 1, runs)
        self.about = runs, second  #: each run's belief about each model
        owner = np.concatenate([runs, runs[self.split]])
        alpha, merge = by_run(cast, "alpha")[owner], clustering[owner] != "flat"
        self.beliefs = Posteriors(self.models, self.agent, alpha, merge)
        planner = DoorPlanner if task.labels and not self.over_keys else Planner
        self.planner = planner(self.rewards, grids, by_run(cast, "gamma"), self.agent.tolerance)
        self.beta, self.epsilon = by_run(cast, "beta"), by_run(cast, "epsilon")
        self.lapses, self.two_draws = self.epsilon.any(), self.split | self.agent.separate_draws

    def begin(self, runs: Ints, context: Ints) -> None:
        """Start a trial in some of the runs."""
        which, split = self._held_by(runs)
        self.beliefs.enter(which, np.concatenate([context, context[split]]))

    def decide(self, now: Situation) -> Decision:
        """Pick the clusters to go by, plan with their estimates, and weigh the keys."""
        inference, runs = self.agent.inference, now.runs
        drawing = inference == "sample" and now.dice is not None  # a replay has no dice
        clusters = self._sampled(now) if drawing else self._best(runs)
        if drawing or inference == "best":
            rewards, movement = (self.estimate(i, runs, clusters[i]) for i in (REWARDS, MOVEMENT))
        else:
            rewards, movement = (self.mean_estimate(i, runs) for i in (REWARDS, MOVEMENT))
        if inference == "sample" and not drawing:
            p_keys, q = self._act_on_every_draw(now, movement)
        else:
            p_keys, q = self._act(now, rewards, movement)
        return Decision(p_keys, q, rewards, movement, *clusters)

    def learn(self, step: Step) -> None:
        for i, model in enumerate(self.models):
            self.beliefs.observe(self.about[i].take(step.runs), i, *model.entry(step))

    def forecast(self, step: Step) -> Floats:
        """The reward that the agent expected of a step that it has not yet learnt from."""
        row, clusters = self.rewards.entry(step)[0], self.beliefs.clusters
        counts, start = clusters[f"counts {REWARDS}"], clusters.start[step.runs]
        if self.agent.inference == "best":
            rows = counts[start + self.beliefs.best(step.runs), row]
            return self.rewards.forecast(rows, step.door)
        owner, cluster, weight = plausible(self.beliefs, step.runs)
        rows = counts[start[owner] + cluster, row[owner]]
        return average(self.rewards.forecast(rows, step.door[owner]), owner, weight)

    def counts(self, model: int, runs: Ints, cluster: Ints) -> Ints:
        """A model's table of counts in one cluster of each run."""
        return self.beliefs.clusters.read(f"counts {model}", self.about[model].take(runs), cluster)

    def estimate(self, model: int, runs: Ints, cluster: Ints) -> Floats:
        """What the model makes of those counts."""
        return self.models[model].estimate(self.counts(model, runs, cluster))

    def mean_estimate(self, model: int, runs: Ints) -> Floats:
        """The same, averaged over the clusters that the current context might be in."""
        owner, cluster, weight = plausible(self.beliefs, self.about[model][runs])
        return average(self.estimate(model, runs[owner], cluster), owner, weight)

    def _held_by(self, runs: Ints) -> tuple[Ints, Ints]:
        """The first beliefs of ``runs`` and then their second ones, and which runs have those."""
        split = true(self.split.take(runs))
        return np.concatenate([runs, self.about[MOVEMENT].take(runs.take(split))]), split

    def _best(self, runs: Ints) -> tuple[Ints, Ints]:
        which, split = self._held_by(runs)
        best = self.beliefs.best(which)
        movement = best[: len(runs)].copy()
        movement[split] = best[len(runs) :]
        return best[: len(runs)], movement

    def _sampled(self, now: Situation) -> tuple[Ints, Ints]:
        assert now.dice is not None
        first, second = (now.dice[:, DICE.index(f"{x} cluster")] for x in ("reward", "movement"))
        again = true(self.two_draws.take(now.runs))
        which = np.concatenate([now.runs, self.about[MOVEMENT][now.runs[again]]])
        drawn = sample(self.beliefs, which, np.concatenate([first, second[again]]))
        movement = drawn[: len(first)].copy()
        movement[again] = drawn[len(first) :]
        return drawn[: len(first)], movement

    def _act_on_every_draw(self, now: Situation, mean_movement: Floats) -> tuple[Floats, Floats]:
        """The policy of an agent that samples, averaged over all that it might have drawn."""
        twice = self.two_draws[now.runs]
        if twice.any() != twice.all():  # a meta-agent's two parts go one after the other
            acts = [
                self._act_on_every_draw(now.select(s), mean_movement[s]) for s in (~twice, twice)
            ]
            back = twice.argsort(kind="stable").argsort()
            p_keys, q = (np.concatenate(each)[back] for each in zip(*acts, strict=True))
            return p_keys, q
        owner, first, weight = plausible(self.beliefs, now.runs)
        # The program's Eq 11 is linear in the mapping, so a separate draw averages to its mean.
        linear = twice[0] and not self.over_keys and self.agent.key_rule == "program"
        second = first
        if twice[0] and not linear:
            which = self.about[MOVEMENT][now.runs[owner]]
            pair, second, weight = plausible(self.beliefs, which, weight)
            owner, first = owner[pair], first[pair]
        acts = []
        for start in range(0, len(owner), PLANS_AT_ONCE):
            part = slice(start, start + PLANS_AT_ONCE)
            some = now.select(owner[part])
            if linear:
                movement = mean_movement[owner[part]]
            else:
                movement = self.estimate(MOVEMENT, some.runs, second[part])
            acts.append(self._act(some, self.estimate(REWARDS, some.runs, first[part]), movement))
        p_keys, q = (
            average(np.concatenate(each), owner, weight) for each in zip(*acts, strict=True)
        )
        return p_keys, q

    def _act(self, now: Situation, rewards: Floats, movement: Floats) -> tuple[Floats, Floats]:
        """The chance of each key, and Q, under one pair of estimates."""
        ahead = self.planner.ahead(now, rewards, movement if self.over_keys else None)
        here = movement[np.arange(len(ahead)), now.cell] if self.over_keys else None
        p = q = action_values(ahead, here)
        for _ in range(self.agent.softmax_passes):
            p = action_probabilities(p, self.beta.take(now.runs))
        if not self.over_keys:
            p = key_probabilities(p, movement, rescale=self.agent.key_rule == "printed")
        if self.lapses:
            epsilon = self.epsilon.take(now.runs)[:, None]
            p = (1 - epsilon) * p + epsilon / self.task.keys
        return p, q
