"""Each of a step's draws has a die of its own, and the dice are fair."""

import numpy as np
import pytest
from scipy.stats import kstest

from ctsl import Agent, MetaAgent, paper
from ctsl.engine.events import DICE
from ctsl.engine.loop import new_learner
from ctsl.engine.world import Course, SimulatedWorld

TASK, RUNS = paper.study("sim1").task, 40


def rolled(die):
    """A world, and its first situation with only ``die`` differing between the runs."""
    world = SimulatedWorld([Course(TASK, np.zeros(RUNS, dtype=int), 10)], 0)
    dice = np.full((RUNS, len(DICE)), 0.5)
    dice[:, DICE.index(die)] = (np.arange(RUNS) + 0.5) / RUNS
    return world, world.situation()._replace(dice=dice)


def decided(agent, now):
    """The decision in a second context, which by the prior joins the first with chance 1/4."""
    learner = new_learner(TASK, [(agent, range(RUNS))])
    for context in (0, 1):
        learner.begin(now.runs, np.full(RUNS, context))
    made = learner.decide(now)
    if isinstance(agent, MetaAgent):
        return made
    size = learner.beliefs.clusters.items.size  # which tells the two clusters apart
    return made._replace(
        reward_cluster=size[made.reward_cluster], movement_cluster=size[made.movement_cluster]
    )


@pytest.mark.parametrize("die", DICE)
@pytest.mark.parametrize("clustering", ["independent", "joint"])
def test_each_die_decides_one_draw_and_no_other(clustering, die):
    world, now = rolled(die)
    made = decided(Agent(clustering, alpha=3, inference="sample", separate_draws=True), now)
    draws = {
        "key": world.respond(now, np.tile([0.25, 0.75, 0, 0, 0, 0, 0, 0], (RUNS, 1))).key,
        "reward cluster": made.reward_cluster,
        "movement cluster": made.movement_cluster,
        "actor": decided(MetaAgent(prior=0.25), now).acting,
    }
    for name, drawn in draws.items():
        counts = sorted(np.unique(drawn, return_counts=True)[1])
        assert counts == ([RUNS / 4, 3 * RUNS / 4] if name == die else [RUNS]), name


def test_a_joint_agent_draws_one_cluster_for_both():
    made = decided(Agent("joint", inference="sample"), rolled("reward cluster")[1])
    assert len({*made.reward_cluster}) == 2
    assert made.movement_cluster.tolist() == made.reward_cluster.tolist()


def test_the_dice_are_uniform_and_never_repeat():
    world, rolls = SimulatedWorld([Course(TASK, np.arange(2), 600)], 0), []
    while (now := world.situation()).runs.size:
        rolls.append(now.dice)
        world.respond(now, np.eye(TASK.keys)[[0, 0]])  # one key never ends a trial from inside
    rolls = np.ravel(rolls)
    assert len({*rolls}) == len(rolls) == 2 * 600 * len(DICE)
    assert kstest(rolls, "uniform").pvalue > 0.001
