"""The agents. Given an ``rng`` they draw what is left to chance; without one they average."""

from collections import defaultdict
from math import log

import numpy as np

from tests.slow import models
from tests.slow.belief import Belief, Pairs, softmax
from tests.slow.rules import MOVES, cells, moved


def value_iteration(actions, rewards, absorbing, gamma, tolerance):
    """V, by sweeps in place. ``actions[cell]`` lists each action's {next cell: probability}."""
    values = dict.fromkeys(actions, 0.0)
    while True:
        change = 0
        for cell in actions:
            options = [{cell: 1}] if cell in absorbing else actions[cell]
            new = max(0, *[q_value(option, rewards, values, gamma) for option in options])
            change, values[cell] = max(change, abs(new - values[cell])), new
        if change < (tolerance or 1e-12):
            return values


def q_value(action, rewards, values, gamma):
    q = 0
    for cell, p in action.items():
        q += p * (rewards[cell] + gamma * values[cell])
    return q


def mean(estimates):
    """The weighted mean of (dict, weight) pairs."""
    total = defaultdict(float)
    for estimate, weight in estimates:
        for entry, value in estimate.items():
            total[entry] += weight * value
    return total


class Agent:
    def __init__(self, task, agent, clustering, rng=None):
        self.task, self.agent, self.rng = task, agent, rng
        hidden = models.OneGoal if agent.one_goal else models.CellRewards
        rewards = models.DoorRewards if task.labels else hidden
        program = models.UsualMapping if task.slip and not agent.trusts_slips else models.Mapping
        mapping = models.PrintedMapping if agent.key_rule == "printed" else program
        movement = mapping if agent.learns == "mapping" else models.Transitions
        self.rewards = rewards(task, agent.reward_pseudocount)
        self.movement = movement(task, agent.movement_pseudocount)
        if callable(clustering):
            self.beliefs = [Pairs([self.rewards, self.movement], agent)]
        elif clustering == "independent":
            self.beliefs = [Belief([self.rewards], agent), Belief([self.movement], agent)]
        else:
            self.beliefs = [Belief([self.rewards, self.movement], agent, clustering == "joint")]

    def begin(self, context):
        for belief in self.beliefs:
            belief.enter(context)

    def learn(self, step):
        for belief in self.beliefs:
            belief.observe(step)

    def forecast(self, step):
        belief, unvisited = self.beliefs[0], self.agent.unvisited
        return sum(
            weight * self.rewards.forecast(belief.counts(self.rewards, cluster), step, unvisited)
            for cluster, weight in belief.clusters().items()
        )

    def policy(self, cell, doors, barriers):
        def rewards(cluster):
            return self.rewards.estimate(self.beliefs[0].counts(self.rewards, cluster))

        def movement(cluster):
            return self.movement.estimate(self.beliefs[-1].counts(self.movement, cluster))

        weights = [belief.clusters() for belief in self.beliefs]
        first, second = weights[0].items(), weights[-1].items()
        if self.agent.inference == "average":
            estimates = mean((rewards(c), w) for c, w in first)
            return self.act(
                cell, doors, barriers, estimates, mean((movement(c), w) for c, w in second)
            )
        if len(self.beliefs) == 1 and not self.agent.separate_draws:
            draws = {(c, c): w for c, w in first}
        else:
            draws = {(c, d): v * w for c, v in first for d, w in second}
        if self.rng is not None:
            draws = {self.rng.choices(list(draws), list(draws.values()))[0]: 1}
        return sum(
            w * self.act(cell, doors, barriers, rewards(c), movement(d))
            for (c, d), w in draws.items()
        )

    def act(self, cell, doors, barriers, rewards, movement):
        task, agent, keys = self.task, self.agent, range(self.task.keys)
        if task.labels:
            pays = {at: rewards[label] - 0.1 * (1 - rewards[label]) for at, label in doors.items()}
            rewards = dict.fromkeys(cells(task), 0) | pays
        if agent.learns == "mapping":
            actions = {
                c: [{moved(task, c, move, barriers): 1} for move in MOVES] for c in cells(task)
            }
        else:
            actions = {c: [defaultdict(float) for _ in keys] for c in cells(task)}
            for ((c, key), next_cell), p in movement.items():
                barred = (c, next_cell) in barriers or (next_cell, c) in barriers
                actions[c][key][c if barred else next_cell] += p
        values = value_iteration(actions, rewards, doors, agent.gamma, agent.tolerance)
        p = [q_value(action, rewards, values, agent.gamma) for action in actions[cell]]
        for _ in range(agent.softmax_passes):
            p = softmax(p, agent.beta)
        if agent.learns == "mapping":
            p = [sum(p[i] * movement[move, key] for i, move in enumerate(MOVES)) for key in keys]
        return (1 - agent.epsilon) * np.array(p) / sum(p) + agent.epsilon / len(keys)


class MetaAgent:
    def __init__(self, task, agent, rng=None):
        self.task, self.agent, self.rng = task, agent, rng
        self.pair = [Agent(task, agent, kind, rng) for kind in ("joint", "independent")]
        self.scores = [0.0, 0.0]  # log evidence, or the Q of Eq 20
        self.acting, self.starting = None, False  # the chance that each is the actor

    @property
    def p_joint(self):
        beta = 1 if self.agent.rule == "bayes" else self.agent.meta_beta
        prior = self.agent.prior, 1 - self.agent.prior
        return softmax([log(p) + beta * s for p, s in zip(prior, self.scores, strict=True)])[0]

    def begin(self, context):
        self.starting = True
        for agent in self.pair:
            agent.begin(context)

    def policy(self, cell, doors, barriers):
        due = {"step": True, "trial": self.starting, "run": self.acting is None}
        if due[self.agent.redraw]:
            p = self.p_joint if self.rng is None else int(self.rng.random() < self.p_joint)
            self.acting = [p, 1 - p]
        self.starting = False
        self.shares = [
            p * agent.policy(cell, doors, barriers) if p else np.zeros(self.task.keys)
            for p, agent in zip(self.acting, self.pair, strict=True)
        ]
        return sum(self.shares)

    def learn(self, step):
        self.acting = [share[step.key] / sum(self.shares)[step.key] for share in self.shares]
        for i, agent in enumerate(self.pair):
            if step.door is not None or not self.task.labels:
                forecast = agent.forecast(step)
                if self.agent.rule == "bayes":
                    p = max(0.999 * forecast, 0.001)
                    self.scores[i] += log(p if step.reward else 1 - p)
                else:
                    credit = self.acting[i] if self.agent.update == "actor" else 1
                    error = step.reward - forecast
                    error = error if self.agent.rule == "rl" else -error * error
                    self.scores[i] += credit * self.agent.rate * error
            agent.learn(step)


def new(task, agent, rng=None):
    if hasattr(agent, "clustering"):
        return Agent(task, agent, agent.clustering, rng)
    return MetaAgent(task, agent, rng)
