"""A setting with a value for each run reaches the run that it was meant for."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from ctsl import Agent, Context, MetaAgent, Task, beliefs, replay, simulate, sweep
from ctsl.analysis.scoring import best_fit, log_likelihood

pytestmark = pytest.mark.filterwarnings("error")

TASK = Task([Context("a", (0, 0), "UDLR", 1), Context("b", (2, 2), "LRUD", 1)], size=(3, 3))
MADE = simulate(TASK, Agent("joint", beta=[9, 1, 4]), runs=3).steps
PEOPLE = ["P2", "007", "P1"]


def with_names(names):
    return MADE.assign(run=MADE["run"].map(dict(enumerate(names))))


def scores(beta, names=PEOPLE):
    table = log_likelihood(TASK, Agent("joint", beta=beta), with_names(names), {"alpha": [1, 2]})
    return table["log_likelihood"].tolist()


def test_the_best_fits_give_back_their_likelihoods_in_any_order():
    steps = with_names(PEOPLE)
    fits = best_fit(log_likelihood(TASK, Agent("joint"), steps, {"beta": [1, 3, 9]}))
    beta = fits.sort_values("beta").set_index("run")["beta"]
    assert beta.tolist() != fits["beta"].tolist()
    again = log_likelihood(TASK, Agent("joint", beta=beta), steps)
    assert again["log_likelihood"].tolist() == pytest.approx(fits["log_likelihood"].tolist())


@pytest.mark.parametrize(
    "beta",
    [
        {"P1": 3, "P2": 1, "007": 2},
        {"p1 ": 3, "P2": 1, 7: 2, "someone else": 9},
        pd.Series({"P1": 3, "P2": 1, "007": 2}),
        pd.Series([1, 2, 3]),
        pd.Series([1, 2, 3], index=[*"xyz"]),
    ],
)
def test_names_are_matched_as_those_of_tasks_are_and_else_the_order_counts(beta):
    assert scores(beta) == scores([1, 2, 3])


@pytest.mark.parametrize("setting", MetaAgent.PER_RUN)
def test_every_call_matches_every_setting(setting):
    named = {2: 0.9, 0: 0.1, 1: 0.5}
    by_name, in_order = (MetaAgent(**{setting: v}) for v in (named, [0.1, 0.5, 0.9]))
    by_name = pickle.loads(pickle.dumps(replace(by_name)))
    for call in (
        lambda agent: simulate(TASK, agent, runs=3, max_steps=20).steps,
        lambda agent: simulate(TASK, agent, runs=3, max_steps=20).beliefs("meta", 2).goals,
        lambda agent: sweep(TASK, agent, {"gamma": [0.5]}, runs=3, table="trials"),
        lambda agent: replay(TASK, agent, MADE),
        lambda agent: beliefs(TASK, agent, MADE).pairs,
    ):
        assert_frame_equal(call(by_name), call(in_order))


@pytest.mark.parametrize(
    ("beta", "names", "message"),
    [
        ({"P1": 1, "P2": 2}, PEOPLE, "beta has no value for run '007'"),
        ({"x": 1, "y": 2, "z": 3}, PEOPLE, "beta has no value for run 'P2'"),
        (pd.Series({"P1": 1, "P2": 2, "P3": 3}), PEOPLE, "no value for run '007'"),
        (pd.Series([1, 2, 3], index=[2, 0, 1]), [1, 2, 3], "no value for run 3.*set_index"),
        (pd.Series(np.ones(6), index=PEOPLE * 2), PEOPLE, "names a run twice"),
        (pd.Series([1, 2]), PEOPLE, "beta must have 3 values"),
    ],
)
def test_names_that_do_not_fit_are_refused(beta, names, message):
    with pytest.raises(ValueError, match=message):
        scores(beta, names)


@pytest.mark.parametrize(
    ("index", "names", "taken_as", "message"),
    [
        ([0, 1, 2], [1, 2, 3], [1, 2, 3], "taken in order"),
        ([2, 0, 1], PEOPLE, [1, 2, 3], "taken in order"),
        ([0, 1, 2], [2, 0, 1], [3, 1, 2], "matched to the runs by its index"),
    ],
)
def test_an_index_of_row_numbers_gets_a_warning_where_it_may_mislead(
    index, names, taken_as, message
):
    with pytest.warns(UserWarning, match=message):
        assert scores(pd.Series([1, 2, 3], index=index), names) == scores(taken_as)


@pytest.mark.parametrize("inference", ["best", "average"])
@pytest.mark.parametrize("learns", ["mapping", "transitions"])
def test_settings_that_share_a_replay_score_as_each_does_alone(monkeypatch, inference, learns):
    monkeypatch.setattr("ctsl.analysis.scoring.POLICIES_AT_ONCE", 5)
    monkeypatch.setattr("ctsl.running.limits.BATCH_RUNS", 3)
    task = Task([Context(0, (0, 0), "UDLR", 2), Context(1, (2, 2), "UDLR", 1)], size=(3, 3))
    agent = Agent("independent", inference=inference, learns=learns)
    steps = simulate(task, Agent("flat"), runs=2, max_steps=40).steps
    scored = steps["trial"] > 0
    grid = {"alpha": [0.2, 3], "beta": [1, 8], "epsilon": [0, 0.1]}
    table = log_likelihood(task, agent, steps, grid, scored=scored)
    for values, found in table.groupby([*grid]):
        alone = replay(task, replace(agent, **dict(zip(grid, values, strict=True))), steps)
        expected = alone["log_likelihood"][scored].groupby(steps["run"]).sum()
        assert found["log_likelihood"].tolist() == pytest.approx(expected.tolist(), rel=1e-10)
