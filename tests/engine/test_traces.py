"""Step for step against the authors' program. tests/data/README.md describes the traces."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ctsl import paper, replay
from tests.slow import runs

AGENTS = ("flat", "independent", "joint")


def trace(name):
    path = Path(__file__).parents[1] / f"data/traces/{name}.csv.gz"
    return pd.read_csv(path, dtype={"reward_cluster": str, "mapping_cluster": str})


def assert_close(ours, theirs, pattern):
    columns = theirs.filter(regex=pattern).columns
    assert len(columns) > 0
    np.testing.assert_allclose(ours[columns], theirs[columns], rtol=0, atol=1e-5)


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("name", ["sim1", "sim2", "rooms"])
def test_replay_matches_the_authors_on_untied_steps(name, agent):
    study, theirs = paper.study(name), trace(f"{name}_{agent}")
    ours = replay(study.task, study.agents[agent], theirs)
    untied = theirs["tied"] == 0
    assert untied.mean() > 0.5
    assert_close(ours[untied], theirs[untied], "^(p_key|q_|kl_|n_|tied)")
    for column in ("reward_cluster", "mapping_cluster"):
        assert ours.loc[untied, column].tolist() == theirs.loc[untied, column].tolist()


def test_the_meta_agents_weight_matches_on_every_step():
    study, theirs = paper.study("sim1_meta", "corrected"), trace("sim1_meta")
    assert_close(replay(study.task, study.agents["meta"], theirs), theirs, "p_joint")


def test_values_under_learnt_transitions_match():
    study, theirs = paper.study("sim1_full"), trace("sim1_full_transition_flat")
    assert_close(replay(study.task, study.agents["flat"], theirs), theirs, "^q_key")


def test_the_traces_tell_the_readings_apart():
    study, theirs = paper.study("sim1", "text"), trace("sim1_joint")
    ours = replay(study.task, study.agents["joint"], theirs)
    assert (ours["p_key_0"] - theirs["p_key_0"]).abs().max() > 0.01


@pytest.mark.parametrize(("name", "agent"), [("sim1", "joint"), ("rooms", "independent")])
def test_the_slow_implementation_matches_the_authors_too(name, agent):
    study, theirs = paper.study(name), trace(f"{name}_{agent}").query("run == 0")
    ours, untied = runs.follow(study.task, study.agents[agent], theirs), theirs["tied"] == 0
    np.testing.assert_allclose(ours[untied], theirs[untied].filter(like="p_key"), atol=1e-5)
