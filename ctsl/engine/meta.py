"""The meta-agent at work: two learners, and the odds between them (Eqs 16-21).

Eqs 16-18 say to follow each strategy with its posterior probability. Each rule for keeping that
probability adds something to its log odds after each step, so they share everything else.
"""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np
from scipy.special import expit, logit

from ctsl.engine.agents import MetaAgent
from ctsl.engine.arrays import Floats, Ints, true
from ctsl.engine.events import DICE, Situation, Step
from ctsl.engine.grid import Grid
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

    def __init__(
        self, task: Task, cast: Sequence[tuple[MetaAgent, int]], grids: Sequence[Grid]
    ) -> None:
        parts = [(agent.part(kind), runs) for kind in PARTS for agent, runs in cast]
        self.task, self.runs, self.pair = task, len(grids), Learner(task, parts, [*grids, *grids])
        self.log_odds, self.bayes = logit(by_run(cast, "prior")), by_run(cast, "rule") == "bayes"
        self.squared = by_run(cast, "rule") == "squared"
        self.unvisited = np.tile(by_run(cast, "unvisited"), 2)
        self.each_step, self.each_trial = (by_run(cast, "redraw") == x for x in ("step", "trial"))
        self.updates_both = by_run(cast, "update") == "both"
        self.pace = by_run(cast, "meta_beta") * by_run(cast, "rate")
        self.acting = np.full(self.runs, np.nan)
        self.shares = np.zeros((2, self.runs, task.keys))  # Pr(actor and key) at the last step

    def both(self, runs: Ints) -> Ints:
        """The pair's runs for these."""
        return np.concatenate([runs, runs + self.runs])

    def for_both(self, step: Step) -> Step:
        return Step(self.both(step.runs), *np.tile(step[1:], 2))

    def p_joint(self, runs: Ints) -> Floats:
        """The probability of following the joint agent (Eq 19 or Eq 21)."""
        return np.asarray(expit(self.log_odds[runs]))

    def begin(self, runs: Ints, context: Ints) -> None:
        self.pair.begin(self.both(runs), np.concatenate([context, context]))

    def decide(self, now: Situation) -> MetaDecision:
        """Ask the actor for its policy or, if that is not known, mix the two (Eqs 16-18)."""
        p_joint, acting = self.p_joint(now.runs), self.acting[now.runs]
        due = self.each_step[now.runs] | self.each_trial[now.runs] & now.starting | np.isnan(acting)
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
        seen = self.for_both(step)
        scored = true(self.pair.rewards.entry(seen)[1] >= 0)  # with doors, only a trial's last
        if scored.size:
            asked = Step._make([field[scored] for field in seen])
            forecasts = self.pair.forecast(asked, self.unvisited[asked.runs])
            some = scored[: len(scored) // 2]
            self._weigh(step.runs[some], step.reward[some], forecasts.reshape(2, -1))
        self.pair.learn(seen)

    def _weigh(self, runs: Ints, reward: Ints, forecasts: Floats) -> None:
        """Add a step to the log odds of joint, given what joint and independent had forecast."""
        evidence, errors = log_evidence(forecasts, reward), reward - forecasts  # Eqs 19 and 20
        errors = np.where(self.squared[runs], -(errors**2), errors)
        errors *= np.maximum([self.acting[runs], 1 - self.acting[runs]], self.updates_both[runs])
        learnt = self.pace[runs] * (errors[0] - errors[1])  # the change inside Eq 21
        self.log_odds[runs] += np.where(self.bayes[runs], evidence[0] - evidence[1], learnt)
