"""The agent's state before each step, as table columns."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ctsl.engine.arrays import Bools, Floats, Ints
from ctsl.engine.belief import Posteriors
from ctsl.engine.events import Situation, Step
from ctsl.engine.grid import MOVES, NONE
from ctsl.engine.learner import Decision, Learner
from ctsl.engine.loop import AnyDecision, AnyLearner
from ctsl.engine.meta import MetaDecision, MetaLearner
from ctsl.engine.own import OwnLearner
from ctsl.engine.task import Task

Columns: TypeAlias = dict[str, NDArray[Any]]

NEAR_TIE = 1e-6

bits = partial(np.packbits, axis=1)


def kl_reward(goal: Ints, rewards: Floats, c: float) -> Floats:
    """Bits from the true goal to the reward estimate, normalised over cells or over labels.

    ``one_goal`` can write the goal off untried. Then it counts as if tried once in vain.
    """
    at_goal = rewards[np.arange(len(rewards)), goal]
    floor = (at_goal == 0) * (c / (1 + c))
    return np.log2((rewards.sum(axis=1) + floor) / (at_goal + floor))


def kl_mapping(moves: Ints, mapping: Floats) -> Floats:
    """Bits from the true keys to Pr(key | move), summed over the moves that have a key."""
    true_keys = moves.T.copy() == np.arange(NONE)[:, None, None]  # runs last, as in the estimate
    right = (mapping.transpose(1, 2, 0) * true_keys).sum(axis=1)
    return np.asarray(-np.log2(np.where(right > 0, right, 1)).sum(axis=0))


def beliefs(
    learner: AnyLearner,
    now: Situation,
    decision: AnyDecision,
    truth: tuple[Ints, Ints] | None = None,
) -> Columns:
    """What the agent believes. The clusters are bit sets until they are named.

    ``truth`` is each run's goal and its keys' moves, if they are not those of the learner's task.
    """
    if isinstance(decision, MetaDecision):
        return {"p_joint": decision.p_joint}
    if not (isinstance(learner, Learner) and isinstance(decision, Decision)):
        return {}
    goal, moves = truth or (learner.task.goals[now.context], learner.task.moves[now.context])
    members, held = learner.beliefs.clusters.items.members, learner.beliefs.partitions.length
    rewards, movement = learner.about.take(now.runs, axis=1)
    columns: Columns = {
        "reward_cluster": bits(members.take(decision.reward_cluster, axis=0)),
        "mapping_cluster": bits(members.take(decision.movement_cluster, axis=0)),
        "n_reward_hypotheses": held.take(rewards).astype(np.int32),
        "n_mapping_hypotheses": held.take(movement).astype(np.int32),
        "kl_reward": kl_reward(goal, decision.rewards, learner.rewards.c),
    }
    if not learner.over_keys:
        mapping = decision.movement
        if learner.agent.key_rule == "printed":  # Bayes' rule turns Pr(move | key) round
            mapping = mapping / mapping.sum(axis=2, keepdims=True)
        columns["kl_mapping"] = kl_mapping(moves, mapping)
    return columns


def in_any_belief(
    learner: AnyLearner, runs: Ints, test: Callable[[Posteriors, Ints], Bools]
) -> Bools:
    """Whether any belief of each run passes a ``test``. A reader's agent shows none."""
    if isinstance(learner, MetaLearner):
        return np.logical_or(*in_any_belief(learner.pair, learner.both(runs), test).reshape(2, -1))
    if isinstance(learner, Learner):
        return np.logical_or(*(test(learner.beliefs, which[runs]) for which in learner.about))
    return np.zeros(len(runs), dtype=bool)


def capped(learner: AnyLearner, runs: Ints) -> Bools:
    """Whether ``max_partitions`` has made each run drop partitions."""
    return in_any_belief(learner, runs, lambda beliefs, which: beliefs.partitions.capped[which])


def choice(learner: AnyLearner, now: Situation, decision: AnyDecision) -> Columns:
    """How close the call between partitions was, and the values behind the choice."""
    if isinstance(learner, OwnLearner):
        return {}
    tied = in_any_belief(learner, now.runs, lambda held, which: held.rivals(which, NEAR_TIE) > 1)
    columns: Columns = {"tied": tied.astype(int)}
    if isinstance(learner, Learner) and isinstance(decision, Decision):
        keys = [f"key_{key}" for key in range(learner.task.keys)]
        actions = keys if learner.over_keys else MOVES[:NONE]
        columns |= {f"q_{action}": q for action, q in zip(actions, decision.q.T, strict=True)}
    return columns


def forecast(learner: AnyLearner, step: Step) -> Columns:
    """The reward that was expected of a step. A meta-agent weighs its two agents' by Pr(joint)."""
    if isinstance(learner, OwnLearner):
        return {}
    if isinstance(learner, Learner):
        return {"forecast": learner.forecast(step, np.zeros(len(step.runs)))}
    seen, p = learner.for_both(step), learner.p_joint(step.runs)
    joint, independent = np.split(learner.pair.forecast(seen, learner.unvisited[seen.runs]), 2)
    return {"forecast": p * joint + (1 - p) * independent}


def join(records: list[Columns], order: Ints) -> Columns:
    """Join the records of successive steps into whole columns, with the rows in ``order``."""
    return {
        name: np.concatenate([record.pop(name) for record in records]).take(order, axis=0)
        for name in list(records[0])
    }


def name_clusters(task: Task, table: Columns) -> Columns:
    return table | {name: cluster_names(task, table[name]) for name in table if "_cluster" in name}


def cluster_names(task: Task, packed: Ints) -> NDArray[np.object_]:
    """Bit sets of contexts as text: "0+2" is the cluster of contexts 0 and 2."""
    changes = np.append(True, (packed[1:] != packed[:-1]).any(axis=1))
    distinct, which = np.unique(packed[changes], axis=0, return_inverse=True)
    names = np.array([str(name) for name in task.names])
    members = np.unpackbits(distinct.astype(np.uint8), axis=1, count=len(names)).astype(bool)
    text = np.array(["+".join(names[cluster]) for cluster in members], dtype=object)
    return text[which.ravel()[changes.cumsum() - 1]]
