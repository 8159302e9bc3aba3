"""The tables of beliefs, against the prior, the diagnostics and each other."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ctsl
from ctsl import Agent, Context, MetaAgent, Task, beliefs, replay, simulate
from ctsl_book.crp import prior as crp

pytestmark = pytest.mark.filterwarnings("error")

DOORS = Task(
    [Context("a", "A", "LR..", 2), Context("b", "B", "LR..", 2), Context(3, "A", "..RL", 2)],
    size=(5, 1),
    labels=["A", "B"],
    doors=[(0, 0), (4, 0)],
)
HIDDEN = Task([Context(i, (i % 2, 0), "UDLR", 2) for i in range(3)], size=(3, 3))
KINDS = {kind: Agent(kind, alpha=[0.5, 2]) for kind in ("flat", "independent", "joint")}


def test_before_any_evidence_tells_them_apart_contexts_have_the_prior():
    task, agent = replace(DOORS, schedule=["a", "b"]), Agent("independent", alpha=0.5)
    found = simulate(task, agent, runs=1).beliefs("independent", at="start")
    last = found.partitions.query("trial == 1 and belief == 'reward'").set_index("partition")
    expected = {"a+b": crp.prior([0, 0], 0.5), "a | b": crp.prior([0, 1], 0.5)}
    assert last["probability"].to_dict() == pytest.approx(expected)
    assert np.allclose(found.pairs["probability"], 1 / (1 + 0.5))
    assert np.allclose(found.goals.query("trial == 0")["probability"], 1 / 2)


@pytest.mark.parametrize("task", [DOORS, HIDDEN], ids=["doors", "hidden"])
@pytest.mark.parametrize("inference", ["best", "average"])
@pytest.mark.parametrize("kind", KINDS)
def test_beliefs_at_a_trials_start_are_those_that_the_simulated_agent_had(task, kind, inference):
    results = simulate(task, replace(KINDS[kind], inference=inference), runs=2)
    first = results.steps.query("run == 1").groupby("trial").first()
    partitions, _, goals = results.beliefs(kind, run=1, at="start")
    true = goals[goals["true"]].set_index("trial")["probability"]
    assert np.allclose(np.log2(goals.groupby("trial")["probability"].sum() / true), first.kl_reward)
    held = partitions.query("belief != 'mapping'").groupby("trial")["probability"]
    assert held.size().tolist() == first["n_reward_hypotheses"].tolist()
    assert np.allclose(held.sum(), 1)


def test_a_pairs_chance_is_the_total_of_the_partitions_that_join_it():
    agent = Agent("independent", prune_ratio=None)
    partitions, pairs, _ = beliefs(DOORS, agent, simulate(DOORS, agent, runs=2).steps)
    assert len(pairs.query("trial == 5")) == 2 * 2 * 6
    for pair in pairs.itertuples():
        held = (
            partitions.set_index(["run", "trial", "belief"])
            .sort_index()
            .loc[[pair[1:3] + pair[4:5]]]
        )
        both = {str(pair.first), str(pair.second)}
        joins = [any(both <= {*c.split("+")} for c in p.split(" | ")) for p in held["partition"]]
        assert pair.probability == pytest.approx(held["probability"][joins].sum())


def test_a_trial_ends_with_the_beliefs_that_the_next_in_its_context_starts_with():
    task = replace(DOORS, schedule=["a", "b", "b"])
    results = simulate(task, MetaAgent(), runs=1)
    for start, end in zip(
        results.beliefs("meta", at="start"), results.beliefs("meta"), strict=True
    ):
        after = end.query("trial == 1")["probability"]
        assert np.allclose(start.query("trial == 2")["probability"], after)
        assert not np.allclose(start.query("trial == 1")["probability"], after)


def test_the_meta_agent_has_its_parts_beliefs_and_weighs_their_goals():
    steps = simulate(DOORS, Agent("flat"), runs=2).steps
    meta = beliefs(DOORS, MetaAgent(prior=0.3), steps, at="start")
    for kind, names in {"joint": ["joint"], "independent": ["reward", "mapping"]}.items():
        for whole, part in zip(meta, beliefs(DOORS, Agent(kind), steps, at="start"), strict=True):
            pd.testing.assert_frame_equal(
                whole[whole.belief.isin(names)].reset_index(drop=True), part
            )
    goal = meta.goals.query("goal == 'A'").pivot_table("probability", ["run", "trial"], "belief")
    w = (
        replay(DOORS, MetaAgent(prior=0.3), steps)["p_joint"]
        .groupby([steps.run, steps.trial])
        .first()
    )
    assert np.allclose(goal["meta"], w * goal["joint"] + (1 - w) * goal["reward"])


def test_a_hidden_goal_is_listed_at_its_own_x_and_y():
    task = Task([Context("a", (3, 0), "UDLR", 1)], size=(4, 2))
    goals = simulate(task, Agent("flat"), runs=1).beliefs("flat").goals
    assert goals.loc[goals["true"], ["goal", "x", "y"]].to_numpy().tolist() == [["(3, 0)", 3, 0]]
    assert goals["goal"].tolist() == [f"({x}, {y})" for x, y in zip(goals.x, goals.y, strict=True)]


def test_saved_results_can_be_run_again():
    results = pickle.loads(pickle.dumps(simulate(DOORS, KINDS, runs=2, seed=7)))
    assert (results.agents, results.seed, results.version) == (KINDS, 7, ctsl.__version__)
    again = simulate(results.task, results.agents, runs=2, seed=results.seed)
    pd.testing.assert_frame_equal(again.steps, results.steps)


def test_bad_requests_are_named():
    results = simulate(DOORS, KINDS, runs=2)
    for call, message in [
        (lambda: results.beliefs("meta"), "agent must be one of 'flat'"),
        (lambda: results.beliefs("joint", 2), "run must be a whole number from 0 to 1"),
        (lambda: results.beliefs("joint", at="middle"), "at must be one of"),
        (lambda: replace(results, agents=None).beliefs("joint"), "lack their agents"),
        (lambda: beliefs(DOORS, dict, results.steps), "agent must be a"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            call()
