"""`Agent(prior)`, and the agent that stops searching."""

import pickle
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

from ctsl import Agent, Context, MetaAgent, Task, beliefs, paper, replay, simulate, sweep
from ctsl.analysis.scoring import log_likelihood


def crp(clusters, alpha=1.0):
    return np.array([*np.bincount(np.array(clusters, dtype=int)), alpha])


def flat(goals, mappings, context):
    return np.diag([0] * len(goals) + [1])


def joint(goals, mappings, context):
    return np.diag(crp(goals))


def independent(goals, mappings, context):
    return np.outer(crp(goals), crp(mappings))


SIM1 = paper.study("sim1").task
CONTEXTS = [
    Context("x", "A", "UDLR", 2),
    Context("y", "B", "UDLR", 2),
    Context("z", "A", "LRUD", 2),
]
TASKS = {
    "hidden": SIM1,
    "rooms": paper.study("rooms", rooms=3, size=3).task,
    "barriers": Task(CONTEXTS, labels=["A", "B"], barriers=["1,1-1,2 2,2-3,2", "0,0-0,1"]),
}


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
@pytest.mark.parametrize("prior", [flat, joint, independent])
def test_the_three_priors_are_the_three_agents(task, prior):
    named, own = (Agent(kind, prune_ratio=None) for kind in (prior.__name__, prior))
    steps = simulate(task, named, runs=3, max_steps=120).steps
    columns = "p_key|_cluster|kl_"
    pd.testing.assert_frame_equal(
        *(replay(task, agent, steps).filter(regex=columns) for agent in (named, own))
    )


@pytest.mark.parametrize("inference", ["best", "sample"])
def test_the_joint_prior_presses_the_joint_agents_keys(inference):
    named, own = (Agent(kind, inference=inference) for kind in ("joint", joint))
    pd.testing.assert_frame_equal(*(simulate(SIM1, a, runs=3).steps for a in (named, own)))


def test_beliefs_sum_over_the_pairs():
    named, own = (Agent(kind, prune_ratio=None) for kind in ("independent", independent))
    steps = simulate(SIM1, named, runs=1).steps
    for tables in zip(*(beliefs(SIM1, agent, steps) for agent in (named, own)), strict=True):
        pd.testing.assert_frame_equal(*tables)


def test_of_equal_seats_the_earlier_mapping_wins():
    def crossed(goals, mappings, context):
        return [[0, 1], [1, 0]] if goals else [[1]]

    task = Task(SIM1.contexts[:2], schedule=[0, 1])
    first = simulate(task, Agent(crossed), runs=1).steps.query("trial == 1").iloc[0]
    assert (first["reward_cluster"], first["mapping_cluster"]) == ("1", "0+1")


def test_the_cap_counts_pairs():
    results = simulate(SIM1, Agent(independent, prune_ratio=None, max_partitions=30), runs=2)
    assert results.runs["capped"].all()
    assert 15 < results.steps["n_reward_hypotheses"].max() <= 30


def test_a_prior_may_ask_for_alpha_and_for_the_contexts_met():
    asked = set()

    def curious(goals, mappings, context, met, alpha):
        asked.add((met, context))
        return np.diag(crp(goals, alpha))

    task = Task(CONTEXTS, labels=["A", "B"], schedule=[*"zxzy"])
    steps = simulate(task, Agent("joint"), runs=2).steps
    agents = {"named": Agent("joint"), "own": Agent(curious), "deaf": Agent(joint)}
    scores = log_likelihood(task, agents, steps, {"alpha": [0.1, 9]}).set_index("agent")
    np.testing.assert_allclose(*(scores["log_likelihood"][name] for name in ("named", "own")))
    assert scores["log_likelihood"]["own"].nunique() > 2
    assert scores["alpha"]["deaf"].isna().all()
    assert asked == {((), "z"), (("z",), "x"), (("z", "x"), "y")}


def usual(goals, mappings, context, alpha=1.0, met=None):
    assert len(met) == len(goals)
    return np.diag(crp(goals, alpha))


def shy(goals, mappings, context, *, alpha=3):
    return np.diag(crp(goals, alpha))


@pytest.mark.parametrize(("prior", "default"), [(usual, 1), (shy, 3)])
def test_a_priors_default_alpha_holds_only_until_alpha_is_set(prior, default):
    steps = simulate(SIM1, Agent("joint", alpha=0.3), runs=1).steps.query("trial < 8")

    def score(agent, grid=None):
        return log_likelihood(SIM1, agent, steps, grid)["log_likelihood"].tolist()

    grid = {"alpha": [0.3, 1, 3]}
    named = dict(zip(grid["alpha"], score(Agent("joint"), grid), strict=True))
    assert len({*named.values()}) == 3
    assert score(Agent(prior), grid) == pytest.approx([*named.values()])
    assert score(Agent(prior)) == pytest.approx([named[default]])
    assert score(pickle.loads(pickle.dumps(Agent(prior, alpha=1)))) == pytest.approx([named[1]])
    assert score({"fixed": Agent(partial(prior, alpha=0.3))}) == pytest.approx([named[0.3]])


@pytest.mark.parametrize("prior", [joint, partial(shy, alpha=1.0)])
def test_an_alpha_that_would_do_nothing_is_refused(prior):
    with pytest.raises(ValueError, match="alpha cannot be set"):
        Agent(prior, alpha=2)
    with pytest.raises(ValueError, match="not 'alpha'"):
        sweep(SIM1, Agent(prior), {"alpha": [1, 2]})


@pytest.mark.parametrize("prior", [lambda goals, mappings: 1, lambda g, m, c, strength: 1])
def test_a_function_with_other_parameters_is_refused_at_once(prior):
    with pytest.raises(TypeError, match=r"must take \(goals, mappings, context\)"):
        Agent(prior)


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        (np.ones((1, 1)), r"shape \(2, 2\).*not \(1, 1\)"),
        (None, "shape.*not None"),
        ([[1, 1], [1]], "shape"),
        ([[1, -1], [1, 1]], "none below 0"),
        ([[1, np.nan], [1, 1]], "finite"),
        ([[1, np.inf], [1, 1]], "finite"),
        (np.zeros((2, 2)), "some above"),
    ],
)
def test_bad_weights_name_the_agent_and_the_context(weights, words):
    task = Task(CONTEXTS, labels=["A", "B"], schedule=[*"zxy"])
    agent = Agent(lambda goals, mappings, context: weights if goals else [[1]])
    with pytest.raises(ValueError, match=f"agent 'mine', context 'x'.*{words}"):
        simulate(task, {"mine": agent}, runs=2)


def test_an_error_in_the_prior_says_where_it_happened():
    def broken(goals, mappings, context):
        return 1 / len(goals)

    with pytest.raises(ZeroDivisionError, match=r"agent 'broken', context \d"):
        simulate(SIM1, Agent(broken), runs=1)


def test_company_the_cache_and_pickles_change_nothing(tmp_path, monkeypatch):
    def shy(goals, mappings, context, name):
        weights = independent(goals, mappings, context)
        weights[:-1] *= context != name
        return weights

    monkeypatch.setenv("CTSL_CACHE", str(tmp_path))
    renamed = Task([replace(context, name="dcba"[context.name]) for context in SIM1.contexts])
    agents = {"shy": Agent(partial(shy, name="a")), "pairs": Agent(joint), "flat": Agent("flat")}
    tasks = {"numbers": SIM1, "letters": renamed}
    together = sweep(tasks, agents, runs=3).set_index(["task", "agent"]).sort_index()["steps"]
    assert len([*tmp_path.iterdir()]) == 2  # the flat agent's
    for (task, agent), steps in together.groupby(level=[0, 1]):
        alone = pickle.loads(pickle.dumps(simulate(tasks[task], agents[agent], runs=3)))
        assert steps.tolist() == alone.runs["steps"].tolist()
    assert together["numbers", "shy"].tolist() != together["letters", "shy"].tolist()


def test_an_agent_that_stops_walks_straight_back():
    task = Task([Context(0, (0, 0), "UDLR", 4)], starts=[(4, 4)])
    agents = {str(stops): Agent("flat", beta=1e3, one_goal=stops) for stops in (True, False)}
    trials = simulate(task, agents, runs=10).trials.pivot_table("steps", "visit", "agent", "median")
    assert trials["True"][1] == trials["False"][1]
    assert trials["True"][2] == 8 < trials["False"][2]


def test_stopping_changes_neither_likelihoods_nor_labelled_goals():
    steps = simulate(SIM1, Agent("independent"), runs=1).steps
    plain, stops = (Agent("independent", one_goal=value) for value in (False, True))
    pd.testing.assert_frame_equal(*(beliefs(SIM1, a, steps).partitions for a in (plain, stops)))
    rooms = (simulate(TASKS["rooms"], agent, runs=2).steps for agent in (plain, stops))
    pd.testing.assert_frame_equal(*rooms)


def test_a_goal_that_is_written_off_counts_as_tried_once():
    task = Task(SIM1.contexts[:2], schedule=[0, 1])
    agent = Agent("joint", one_goal=True, alpha=0.5)
    steps = simulate(task, agent, runs=8).steps
    goals = beliefs(task, agent, steps, at="start").goals.query("trial == 1").set_index("run")
    lost = goals.query("true and probability == 0").index
    assert len(lost)
    bits = steps.query("trial == 1").groupby("run")["kl_reward"].first()
    hopes = goals.groupby("run")["probability"].sum()
    np.testing.assert_allclose(bits[lost], np.log2(101 * hopes[lost] + 1))


@pytest.mark.parametrize("bad", [{"unvisited": 2}, {"unvisited": "0"}, {"one_goal": "yes"}])
def test_bad_values_are_refused_by_name(bad):
    with pytest.raises((TypeError, ValueError), match=next(iter(bad))):
        MetaAgent(**bad)
