"""The meta-agent at work: two learners, and the odds between them (Eqs 16-21).

Eqs 16-18 say to follow each strategy with its posterior probability. Both ways of keeping that
probability add something to its log odds after each step, so they share everything else.
"""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np
from scipy.special import expit, logit

from ctsl.engine.agents import MetaAgent
from ctsl.engine.arrays import Floats, Ints, true
from ctsl.engine.events import DICE, Situation, Step
from ctsl.engine.learner import Learner, by_run
from ctsl.engine.task import Task

PARTS: Final = ("joint", "independent")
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
    """Has the same three calls as a :class:`Learner`: ``begin``, ``decide`` and ``learn``.

    Its ``pair`` of agents is one learner with twice the runs: the joint ones, then the independent.
    """

    def __init__(self, task: Task, cast: Sequence[tuple[MetaAgent, int]]) -> None:
        self.task, self.agent = task, cast[0][0]
        parts = [(agent.part(kind), runs) for kind in PARTS for agent, runs in cast]
        self.pair, self.log_odds = Learner(task, parts), logit(by_run(cast, "prior"))
        self.runs = len(self.log_odds)
        self.acting = np.full(self.runs, np.nan)
        self.shares = np.zeros((2, self.runs, task.keys))  # Pr(actor and key) at the last step

    def both(self, runs: Ints) -> Ints:
        """The pair's runs for these."""
        return np.concatenate([runs, runs + self.runs])

    def p_joint(self, runs: Ints) -> Floats:
        """The probability of following the joint agent (Eq 19 or Eq 21)."""
        return np.asarray(expit(self.log_odds[runs]))

    def begin(self, runs: Ints, context: Ints) -> None:
        self.pair.begin(self.both(runs), np.concatenate([context, context]))

    def decide(self, now: Situation) -> MetaDecision:
        """Ask the actor for its policy or, if that is not known, mix the two (Eqs 16-18)."""
        p_joint, acting = self.p_joint(now.runs), self.acting[now.runs]
        due = {"step": True, "trial": now.starting, "run": np.isnan(acting)}[self.agent.redraw]
        drawn = p_joint if now.dice is None else now.dice[:, DICE.index("actor")] < p_joint
        acting = self.acting[now.runs] = np.where(due, drawn, acting)
        chance = np.array([acting, 1 - acting])
        part, row = asked = chance.nonzero()
        theirs = now.select(row)._replace(runs=now.runs[row] + part * self.runs)
        shares = np.zeros((*chance.shape, self.task.keys))
        shares[asked] = chance[asked][:, None] * self.pair.decide(theirs).p_keys
        self.shares[:, now.runs] = shares
        return MetaDecision(shares[0] + shares[1], p_joint, acting)

    def learn(self, step: Step) -> None:
        # A replay does not know the actor, but each press is a clue until the next draw. Carrying
        # that posterior forward makes the likelihood a mixture of whole trials (or runs).
        joint, independent = self.shares[:, step.runs, step.key]
        either, acting = joint + independent, self.acting[step.runs]
        self.acting[step.runs] = np.divide(joint, either, out=acting, where=either > 0)
        scored = true(self.pair.rewards.entry(step)[1] >= 0)  # with doors, only a trial's last
        if scored.size:
            some = Step._make([field[scored] for field in step])
            self.log_odds[some.runs] += self._weigh(some, acting[scored])
        self.pair.learn(self._for_both(step))

    def _for_both(self, step: Step) -> Step:
        return Step(self.both(step.runs), *[np.concatenate([field, field]) for field in step[1:]])

    def _weigh(self, step: Step, acting: Floats) -> Floats:
        """How much a step adds to the log odds of joint."""
        joint, independent = self.pair.forecast(self._for_both(step)).reshape(2, -1)
        if self.agent.rule == "bayes":  # Eq 19
            return log_evidence(joint, step.reward) - log_evidence(independent, step.reward)
        credit = (acting, 1 - acting) if self.agent.update == "actor" else (1, 1)
        errors = credit[0] * (step.reward - joint) - credit[1] * (step.reward - independent)
        return self.agent.meta_beta * self.agent.rate * errors  # Eq 20, inside Eq 21
