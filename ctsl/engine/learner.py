"""Agents at work in a batch of runs: beliefs over count models, a planner and a choice rule."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ctsl.engine.agents import Agent, Settings
from ctsl.engine.arrays import Floats, Ints, true
from ctsl.engine.belief import SIDE, Posteriors
from ctsl.engine.choice import action_probabilities, action_values, key_probabilities
from ctsl.engine.clusters import BeliefIds, ClusterIds, Clusters, ContextIds
from ctsl.engine.events import DICE, Situation, Step
from ctsl.engine.grid import NONE, Grid
from ctsl.engine.lists import Owners, average
from ctsl.engine.models import MOVEMENT, REWARDS, Transitions, count_models
from ctsl.engine.partitions import Partitions
from ctsl.engine.planning import DoorPlanner, Planner
from ctsl.engine.priors import Pairs
from ctsl.engine.reliability import Reliabilities
from ctsl.engine.task import Task

#: The agents of a batch, each with its number of runs. They differ only in per-run settings.
Cast: TypeAlias = Sequence[tuple[Settings, int]]

PLANS_AT_ONCE = 256


class Decision(NamedTuple):
    """The chance of each key, and what it rests on."""

    p_keys: Floats
    q: Floats  #: for each move or, when transitions are learnt, each key; see ``_values_in``
    rewards: Floats  #: the reward model's estimate
    movement: Floats  #: the movement model's estimate; of transitions, those from this cell
    reward_cluster: ClusterIds  #: the cluster in use or, if several are, the best
    movement_cluster: ClusterIds


def by_run(cast: Cast, setting: str) -> NDArray[Any]:
    return np.concatenate([np.full(runs, getattr(agent, setting)) for agent, runs in cast])


def by_model(clusters: ClusterIds) -> tuple[ClusterIds, ClusterIds]:
    """Each model's clusters, from a candidate for each belief in ``about``, row after row."""
    runs = len(clusters) // 2
    return clusters[:runs, SIDE[REWARDS]], clusters[runs:, SIDE[MOVEMENT]]


class Learner:
    """Flat, independent and joint agents side by side. Each run has the ``BELIEFS`` of its kind.

    The beliefs of all the runs are numbered together. For a joint run and then an independent one,
    ``about[REWARDS]`` is (0, 1) and ``about[MOVEMENT]`` is (0, 2).
    """

    def __init__(
        self, task: Task, cast: Sequence[tuple[Agent, int]], grids: Sequence[Grid]
    ) -> None:
        self.task = task
        self.agent = cast[0][0]
        self.models = count_models(task, self.agent)
        self.rewards, self.movement = self.models
        self.over_keys = isinstance(self.movement, Transitions)  # or else it plans over moves
        agents = [agent for agent, runs in cast for _ in range(runs)]
        self.held = [(run, belief) for run, agent in enumerate(agents) for belief in agent.beliefs]
        self.about: BeliefIds = np.empty((len(self.models), len(agents)), dtype=int)
        for number, (run, belief) in enumerate(self.held):
            self.about[belief.about, run] = number
        alpha = by_run(cast, "alpha")[[run for run, _ in self.held]]
        self.beliefs = Posteriors(self._first_partitions(alpha), self.agent)
        planner = DoorPlanner if task.labels and not self.over_keys else Planner
        self.planner = planner(self.rewards, grids, by_run(cast, "gamma"), self.agent.tolerance)
        self.reliabilities = None
        if type(self.movement) is Transitions and self.agent.tolerance is not None:
            self.reliabilities = Reliabilities(self.movement, self.beliefs.clusters, len(agents))
        self.beta = by_run(cast, "beta")
        self.epsilon = by_run(cast, "epsilon")
        self.two_draws = (self.about[REWARDS] != self.about[MOVEMENT]) | self.agent.separate_draws

    def _first_partitions(self, alpha: Floats) -> Partitions:
        clusters = Clusters(self.models, len(alpha), self.agent.likelihood == "marginal")
        ratio = self.agent.prune_ratio
        cap = self.agent.max_partitions
        if callable(prior := self.agent.clustering):
            return Pairs(clusters, alpha, ratio, cap, prior, self.task.names)
        merges = np.array([belief.merges for _, belief in self.held])
        return Partitions(clusters, alpha, merges, ratio, cap)

    def begin(self, runs: Ints, context: ContextIds) -> None:
        """Start a trial in some of the runs."""
        beliefs, first = np.unique(self.about[:, runs], return_index=True)
        self.beliefs.enter(beliefs, context[first % len(runs)])

    def decide(self, now: Situation) -> Decision:
        """Pick the clusters to go by, plan with their estimates, and weigh the keys."""
        inference = self.agent.inference
        drawing = inference == "sample" and now.dice is not None  # a replay has no dice
        beliefs = self.about.take(now.runs, axis=1).ravel()
        clusters = by_model(self._sampled(beliefs, now) if drawing else self.beliefs.best(beliefs))
        if drawing or inference == "best":
            rewards = self.estimate(REWARDS, clusters[REWARDS])
            q, movement = self._values_in(clusters[MOVEMENT], now, rewards)
            return Decision(self._act(now, q, movement), q, rewards, movement, *clusters)

        rewards = self.mean_estimate(REWARDS, now.runs)
        movement = self.mean_estimate(MOVEMENT, now.runs)
        if inference == "average":
            q, movement = self._values(now, rewards, movement)
            return Decision(self._act(now, q, movement), q, rewards, movement, *clusters)
        p_keys, q = self._act_on_every_draw(now, movement)
        return Decision(p_keys, q, rewards, self._from_here(now, movement), *clusters)

    def policy(self, q: Floats, movement: Floats, beta: Floats, epsilon: Floats) -> Floats:
        """The chance of each key, from a decision's ``q`` and ``movement`` (Eqs 10 and 11)."""
        p = q
        for _ in range(self.agent.softmax_passes):
            p = action_probabilities(p, beta)
        if not self.over_keys:
            p = key_probabilities(p, movement, rescale=self.agent.key_rule == "printed")
        if np.count_nonzero(epsilon):
            p = (1 - epsilon[:, None]) * p + epsilon[:, None] / self.task.keys
        return p

    def learn(self, step: Step) -> None:
        if self.reliabilities is not None:
            self.reliabilities.notice(step)
        for i, model in enumerate(self.models):
            self.beliefs.observe(self.about[i].take(step.runs), i, *model.entry(step))

    def forecast(self, step: Step, unvisited: Floats) -> Floats:
        """The reward that the agent expected of a step that it has not yet learnt from."""
        owner, cluster, weight = self.in_use(REWARDS, step.runs)
        row = self.beliefs.clusters.counts(REWARDS)[cluster, self.rewards.entry(step)[0][owner]]
        forecasts = self.rewards.forecast(row, step.door[owner], unvisited[owner])
        return average(forecasts, owner, weight)

    def in_use(self, model: int, runs: Ints) -> tuple[Owners, ClusterIds, Floats]:
        """The clusters that these runs go by, with their weights: the best, or all that matter."""
        beliefs = self.about[model].take(runs)
        if self.agent.inference == "best":
            best = self.beliefs.best(beliefs)[:, SIDE[model]]
            return np.arange(len(runs)), best, np.ones(len(runs))
        owner, cluster, weight = self.beliefs.plausible(beliefs)
        return owner, cluster[:, SIDE[model]], weight

    def estimate(self, model: int, clusters: ClusterIds) -> Floats:
        """What a model makes of each cluster's counts."""
        counts = self.beliefs.clusters.counts(model).take(clusters, axis=0)
        return self.models[model].estimate(counts)

    def mean_estimate(self, model: int, runs: Ints) -> Floats:
        """The same, averaged over the clusters in use."""
        owner, cluster, weight = self.in_use(model, runs)
        return average(self.estimate(model, cluster), owner, weight)

    def _sampled(self, beliefs: BeliefIds, now: Situation) -> ClusterIds:
        """Clusters drawn from the posterior. One draw serves both models, unless two_draws."""
        assert now.dice is not None
        first, second = (now.dice[:, DICE.index(f"{x} cluster")] for x in ("reward", "movement"))
        dice = np.concatenate([first, np.where(self.two_draws[now.runs], second, first)])
        return self.beliefs.sample(beliefs, dice)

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
        owner, first, weight = self.beliefs.plausible(self.about[REWARDS][now.runs])
        # The program's Eq 11 is linear in the mapping, so a separate draw averages to its mean.
        linear = twice[0] and not self.over_keys and self.agent.key_rule == "program"
        second = first
        if twice[0] and not linear:
            beliefs = self.about[MOVEMENT][now.runs[owner]]
            pair, second, weight = self.beliefs.plausible(beliefs, weight)
            owner = owner[pair]
            first = first[pair]
        acts = []
        for start in range(0, len(owner), PLANS_AT_ONCE):
            part = slice(start, start + PLANS_AT_ONCE)
            some = owner[part]
            rewards = self.estimate(REWARDS, first[part, SIDE[REWARDS]])
            drawn = second[part, SIDE[MOVEMENT]]
            movement = mean_movement[some] if linear else self.estimate(MOVEMENT, drawn)
            theirs = now.select(some)
            q, movement = self._values(theirs, rewards, movement)
            acts.append((self._act(theirs, q, movement), q))
        p_keys, q = (
            average(np.concatenate(each), owner, weight) for each in zip(*acts, strict=True)
        )
        return p_keys, q

    def _act(self, now: Situation, q: Floats, movement: Floats) -> Floats:
        """The policy under each run's own beta and epsilon."""
        return self.policy(q, movement, self.beta.take(now.runs), self.epsilon.take(now.runs))

    def _from_here(self, now: Situation, movement: Floats) -> Floats:
        """The part of an estimate that bears on this step: a mapping, or one cell's transitions."""
        return movement[np.arange(len(movement)), now.cell] if self.over_keys else movement

    def _values(self, now: Situation, rewards: Floats, movement: Floats) -> tuple[Floats, Floats]:
        """Q under one pair of estimates, and the part of ``movement`` that bears on this step."""
        if not self.over_keys:
            return action_values(self.planner.ahead(now, rewards)), movement
        ahead = self.planner.ahead(now, rewards, transitions=movement.transpose(3, 1, 2, 0))
        here = self._from_here(now, movement)
        return action_values(ahead, here), here

    def _values_in(
        self, clusters: ClusterIds, now: Situation, rewards: Floats
    ) -> tuple[Floats, Floats]:
        """The same by these clusters' movement, without estimating all of T if that can be done.

        Where no key has been seen to move, all keys are as good as each other whatever the plan.
        Only a replay reports Q, so a simulation makes no plan there, and leaves Q at 0.
        """
        if self.reliabilities is not None:
            here = self.reliabilities.update(now, clusters)
            can_move = np.asarray((here[..., NONE] < 1).any(axis=1))
            planning = true(can_move | (now.dice is None))
            reliability = self.reliabilities.read(clusters[planning])
            if not np.isnan(reliability[0]).any():
                ahead = np.zeros(now.places.shape)
                if planning.size:
                    some = now.select(planning)
                    ahead[planning] = self.planner.ahead(
                        some, rewards[planning], reliability=reliability
                    )
                return action_values(ahead, here), here
        return self._values(now, rewards, self.estimate(MOVEMENT, clusters))
