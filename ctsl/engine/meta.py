"""The meta-agent at work: two learners, and the odds between them (Eqs 16-21).

Eqs 16-18 say to follow each strategy with its posterior probability. Both ways of keeping that
probability add something to its log odds after each step, so they share everything else.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from ctsl.engine.agents import MetaAgent
from ctsl.engine.arrays import Floats, Ints
from ctsl.engine.events import DICE, Situation, Step
from ctsl.engine.learner import Learner
from ctsl.engine.task import Task

DOUBT = 0.001  # keeps a forecast off 0 and 1, so that one surprise is never final


class MetaDecision(NamedTuple):
    """The chance of each key, and what it rests on."""

    p_keys: Floats
    p_joint: Floats
    acting: Floats  #: the chance that joint is the actor: 0 or 1, except in a replay


def log_evidence(forecast: Floats, reward: Ints) -> Floats:
    """The log of one factor of Eq 19."""
    p = np.maximum((1 - DOUBT) * forecast, DOUBT)
    return np.log(np.where(reward == 1, p, 1 - p))


class MetaLearner:
    """Has the same three calls as a :class:`Learner`: ``begin``, ``decide`` and ``learn``."""

    def __init__(self, task: Task, agent: MetaAgent, runs: int) -> None:
        self.task, self.agent = task, agent
        self.joint = Learner(task, agent, "joint", runs)
        self.independent = Learner(task, agent, "independent", runs)
        self.beliefs = self.joint.beliefs + self.independent.beliefs
        self.log_odds = logit(np.full(runs, agent.prior))
        self.acting = np.full(runs, np.nan)
        self.if_pressed = np.empty((0, task.keys))

    def p_joint(self, runs: Ints) -> Floats:
        """The probability of following the joint agent (Eq 19 or Eq 21)."""
        return np.asarray(expit(self.log_odds[runs]))

    def begin(self, runs: Ints, context: Ints) -> None:
        self.joint.begin(runs, context)
        self.independent.begin(runs, context)

    def decide(self, now: Situation) -> MetaDecision:
        p_joint, acting = self.p_joint(now.runs), self.acting[now.runs]
        due = {"step": True, "trial": now.starting, "run": np.isnan(acting)}[self.agent.redraw]
        drawn = p_joint if now.dice is None else now.dice[:, DICE.index("actor")] < p_joint
        acting = np.where(due, drawn, acting)
        shares = np.zeros((2, len(acting), self.task.keys))
        for share, learner, p in zip(
            shares, (self.joint, self.independent), (acting, 1 - acting), strict=True
        ):
            if (asked := p > 0).any():
                share[asked] = p[asked, None] * learner.decide(now.select(asked)).p_keys
        p_keys = shares.sum(axis=0)
        # A replay does not know the actor, but each press is a clue until the next draw. Carrying
        # that posterior forward makes the likelihood a mixture of whole trials (or runs).
        unchanged = np.repeat(acting[:, None], self.task.keys, axis=1)
        self.if_pressed = np.divide(shares[0], p_keys, out=unchanged, where=p_keys > 0)
        return MetaDecision(p_keys, p_joint, acting)

    def learn(self, step: Step) -> None:
        acting = self.acting[step.runs] = self.if_pressed[np.arange(len(step.runs)), step.key]
        scored = self.joint.rewards.entry(step)[1] >= 0  # with doors, only a trial's last step
        if scored.any():
            some = Step(*(field[scored] for field in step))
            self.log_odds[some.runs] += self._weigh(some, acting[scored])
        self.joint.learn(step)
        self.independent.learn(step)

    def _weigh(self, step: Step, acting: Floats) -> Floats:
        """How much a step adds to the log odds of joint."""
        joint, independent = self.joint.forecast(step), self.independent.forecast(step)
        if self.agent.rule == "bayes":  # Eq 19
            return log_evidence(joint, step.reward) - log_evidence(independent, step.reward)
        credit = (acting, 1 - acting) if self.agent.update == "actor" else (1, 1)
        errors = credit[0] * (step.reward - joint) - credit[1] * (step.reward - independent)
        return self.agent.meta_beta * self.agent.rate * errors  # Eq 20, inside Eq 21
