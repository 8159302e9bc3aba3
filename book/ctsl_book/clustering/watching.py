"""Replay one run of an agent, noting what it believes before each step."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ctsl.engine.arrays import Floats, Ints
from ctsl.engine.belief import Posteriors
from ctsl.engine.events import Situation, Step
from ctsl.engine.learner import Decision, Learner
from ctsl.engine.loop import AnyAgent, AnyDecision, play
from ctsl.engine.task import Task
from ctsl.running.replaying import playbacks
from ctsl.tables.recording import read_steps


@dataclass(frozen=True)
class Moment:
    """An agent just before a step. Contexts and cells are given by their numbers."""

    context: int
    cell: int
    key: int  #: the key that it is about to press
    move: int
    rewards: Floats  #: R for each cell
    keys: Floats  #: Pr(key | move), shape (moves, keys)
    paid: list[int]  #: the cells that have paid in the cluster in use
    untried: list[int]  #: and those that it has never tried
    goal_from: list[int]  #: the other contexts in the cluster in use for rewards
    keys_from: list[int]  #: and in that for the mapping
    partitions: list[dict[str, float]]  #: each belief's posterior, best first


def watch(task: Task, agent: AnyAgent, steps: pd.DataFrame) -> list[list[Moment]]:
    """The moments of each trial, from the ``steps`` of one run."""
    trials: list[list[Moment]] = []

    def note(now: Situation, made: AnyDecision, step: Step) -> None:
        assert isinstance(learner, Learner) and isinstance(made, Decision)
        if now.starting[0]:
            trials.append([])
        trials[-1].append(_moment(learner, now, made, step))

    ((_, world, learner),) = playbacks(read_steps(task, steps), agent, [0])
    list(play(world, learner, note))
    return trials


def _moment(learner: Learner, now: Situation, decision: Decision, step: Step) -> Moment:
    clusters = learner.beliefs.clusters.items

    def others(cluster: Ints) -> list[int]:
        members = np.flatnonzero(clusters.members[cluster])
        return members[members != now.context[0]].tolist()

    counts = clusters.reward_counts[decision.reward_cluster[0]]
    return Moment(
        context=int(now.context[0]),
        cell=int(now.cell[0]),
        key=int(step.key[0]),
        move=int(step.move[0]),
        rewards=decision.rewards[0],
        keys=decision.movement[0],
        paid=np.flatnonzero(counts[:, 1]).tolist(),
        untried=np.flatnonzero(counts.sum(axis=1) == 0).tolist(),
        goal_from=others(decision.reward_cluster),
        keys_from=others(decision.movement_cluster),
        partitions=[_ranked(learner.beliefs, i) for i in range(len(learner.held))],
    )


def _ranked(beliefs: Posteriors, which: int) -> dict[str, float]:
    """The partitions, best first, written as "{0 2} {1}". Of equals, the one in use is first."""
    rows, posterior = beliefs.listing(which)
    best = np.argsort(-posterior.round(9), kind="stable")
    return {_written(rows[i]): float(posterior[i]) for i in best}


def _written(partition: Ints) -> str:
    clusters = (np.flatnonzero(partition == k) for k in dict.fromkeys(partition) if k)
    return " ".join("{" + " ".join(map(str, members)) + "}" for members in clusters)
