"""Every study's mean steps against tests/data/targets.csv, within 3 combined standard errors."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ctsl import Agent, paper, simulate

TARGETS = pd.read_csv(Path(__file__).parents[1] / "data/targets.csv").dropna(subset="sd")
pytestmark = pytest.mark.usefixtures("shared")


def cases(studies):
    rows = TARGETS[TARGETS["study"].str.fullmatch(studies)]
    groups = rows.groupby(["study", "reading", "agent"])
    return [pytest.param(*key, group, id="-".join(key)) for key, group in groups]


@cache
def race(name, reading, runs, seed):
    """All the agents that have a target, in one call, where they share batches."""
    study = paper.study(name, reading)
    wanted = TARGETS.query("study == @name and reading == @reading")["agent"]
    agents = {agent: study.agents[agent] for agent in wanted}
    return simulate(study.task, agents, runs=runs, seed=seed, record_steps=False).runs


def assert_agrees(name, reading, agent, targets, runs, seeds):
    ours = pd.concat(race(name, reading, runs, seed) for seed in seeds).query("agent == @agent")
    assert ours["finished"].all()
    for target in targets.itertuples():
        values = ours[target.measure.removeprefix("mean ")]
        error = np.hypot(values.sem(), target.sd / np.sqrt(target.runs))
        assert values.mean() == pytest.approx(target.value, abs=3 * error)


@pytest.mark.parametrize(("name", "reading", "agent", "targets"), cases("sim[12]"))
@pytest.mark.thorough
def test_simulations_1_and_2_with_five_seeds_pooled(name, reading, agent, targets):
    assert_agrees(name, reading, agent, targets, 150, range(5))


@pytest.mark.parametrize(("name", "reading", "agent", "targets"), cases("rooms|sim._meta"))
@pytest.mark.thorough
def test_the_rooms_and_the_meta_agents(name, reading, agent, targets):
    assert_agrees(name, reading, agent, targets, 150, [0])


@pytest.mark.parametrize(("name", "reading", "agent", "targets"), cases("sim1_full"))
@pytest.mark.thorough
def test_full_transition_learning(name, reading, agent, targets):
    """Few runs, as they are slow. The chapter checks both simulations at the paper's 150."""
    assert_agrees(name, reading, agent, targets, 20, [0])


@pytest.mark.parametrize(
    ("clustering", "mean"), [("flat", 249.4), ("independent", 187.9), ("joint", 245.4)]
)
def test_the_printed_eq_11(clustering, mean):
    """Against the means of 450 other runs of Simulation 1. The program's Eq 11 takes longer."""
    agent, task = Agent(clustering, key_rule="printed"), paper.study("sim1").task
    steps = simulate(task, agent, runs=100, seed=1, record_steps=False).runs["steps"]
    assert steps.mean() == pytest.approx(mean, abs=3 * steps.std() * np.sqrt(1 / 100 + 1 / 450))
