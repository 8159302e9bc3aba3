"""The learner that is told which contexts share a goal, and which a mapping."""

import numpy as np

from ctsl.engine.arrays import Floats
from ctsl.engine.priors import Numbers, Prior
from ctsl.engine.schedule import Name
from ctsl.engine.task import Task


def oracle(task: Task) -> Prior:
    """A prior that allows each context only its true clusters. What they hold must be learnt."""
    true_goal = {context.name: context.goal for context in task.contexts}
    true_mapping = {context.name: context.mapping for context in task.contexts}

    def told(goals: Numbers, mappings: Numbers, context: Name, met: tuple[Name, ...]) -> Floats:
        goal = dict(zip(map(true_goal.get, met), goals, strict=True))
        mapping = dict(zip(map(true_mapping.get, met), mappings, strict=True))
        weights = np.zeros((len(goal) + 1, len(mapping) + 1))
        weights[goal.get(true_goal[context], -1), mapping.get(true_mapping[context], -1)] = 1
        return weights

    return told
