from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ctsl import Agent, Context, MetaAgent, Task, replay, simulate
from ctsl.analysis.scoring import best_fit, compare, log_likelihood
from ctsl.running import limits

TASK = Task(
    [
        Context(i, goal, keys, 2)
        for i, (goal, keys) in enumerate(zip("AABA", ["LR..", "..RL"] * 2, strict=True))
    ],
    size=(5, 1),
    starts=[(2, 0)],
    labels=["A", "B"],
    doors=[(0, 0), (4, 0)],
)
JOINT = Agent("joint")


@pytest.fixture(scope="module")
def steps():
    made = simulate(TASK, Agent("independent", epsilon=0.1), runs=3).steps
    return made.assign(run=made.run.map({0: "p09", 1: "007", 2: "p01"}))


def summed(agent, steps, scored=1):
    each = replay(TASK, agent, steps).log_likelihood * scored
    return each.groupby(steps.run, sort=False).sum()


def table(**likelihoods):
    """Scores for one run, with a list over alpha = 1, 2, ... for each agent."""
    rows = [(a, i, x) for a, xs in likelihoods.items() for i, x in enumerate(xs, 1)]
    made = pd.DataFrame(rows, columns=["agent", "alpha", "log_likelihood"])
    return made.assign(run="p", presses=9, capped=False)


def test_an_agent_that_always_lapses_scores_one_over_the_number_of_keys(steps):
    scores = log_likelihood(TASK, JOINT, steps, lapse=1)
    assert scores.run.tolist() == ["p09", "007", "p01"]
    assert scores.presses.tolist() == steps.groupby("run", sort=False).size().tolist()
    assert np.allclose(scores.log_likelihood, -scores.presses * np.log(4))


def test_a_lapse_mixes_each_press_with_a_random_key(steps):
    agent = replace(JOINT, epsilon=0.2)
    p = np.exp(replay(TASK, agent, steps).log_likelihood)
    expected = np.log(0.9 * p + 0.1 / 4).groupby(steps.run, sort=False).sum()
    assert np.allclose(log_likelihood(TASK, agent, steps, lapse=0.1).log_likelihood, expected)


def test_rows_that_are_not_scored_are_still_learnt_from(steps):
    late = steps.trial >= 4
    scores = log_likelihood(TASK, JOINT, steps, scored=late).log_likelihood
    assert np.allclose(scores, summed(JOINT, steps, late))
    assert not np.allclose(scores, summed(JOINT, steps[late]))


def test_a_grid_equals_one_replay_per_combination_even_across_batches(steps, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_RUNS", 4)
    agent = replace(JOINT, inference="average", beta=[1, 4, 9])
    scores = log_likelihood(TASK, agent, steps, {"alpha": [0.3, 3], "gamma": [0.5, 0.9]})
    assert len(scores) == 12
    for (alpha, gamma), rows in scores.groupby(["alpha", "gamma"]):
        expected = summed(replace(agent, alpha=alpha, gamma=gamma), steps)
        assert np.allclose(rows.log_likelihood, expected[rows.run])


def test_an_agent_is_scored_without_the_settings_that_it_does_not_use(steps):
    agents = {"flat": Agent("flat"), "joint": JOINT, "meta": MetaAgent()}
    scores = log_likelihood(TASK, agents, steps, {"alpha": [1, 2], "prior": [0.2, 0.5, 1]})
    assert scores.agent.value_counts().to_dict() == {"flat": 3, "joint": 6, "meta": 18}
    assert best_fit(scores).query("agent == 'flat'").alpha.isna().all()
    assert np.allclose(compare(scores).groupby("run").probability.sum(), 1)


def test_the_meta_agent_mixes_whole_trials_and_not_presses(steps):
    joint, independent = (
        np.exp(replay(TASK, Agent(kind, epsilon=0.05), steps).log_likelihood)
        for kind in ("joint", "independent")
    )
    meta = MetaAgent(prior=0.3)
    w = replay(TASK, meta, steps).p_joint
    trials = pd.DataFrame({"joint": joint, "independent": independent, "w": w}).groupby(
        [steps.run, steps.trial], sort=False
    )
    first, whole = trials.w.first(), trials.prod()
    by_trial = np.log(first * whole.joint + (1 - first) * whole.independent)
    by_press = np.log(w * joint + (1 - w) * independent)
    scores = log_likelihood(TASK, meta, steps, lapse=0.05).log_likelihood
    assert np.allclose(scores, by_trial.groupby("run", sort=False).sum(), rtol=0, atol=1e-9)
    assert abs(scores.sum() - by_press.sum()) > 0.01


def test_empty_rows_odd_headers_and_interleaved_runs_change_nothing(steps):
    expected = log_likelihood(TASK, JOINT, steps, scored=steps.trial >= 4).set_index("run")
    messy = steps.sort_values("trial", kind="stable").reset_index(drop=True)
    messy = messy.reindex([-1, *messy.index]).rename(columns={"run": " Run"})
    scores = log_likelihood(TASK, JOINT, messy, scored=messy.trial >= 4).set_index("run")
    pd.testing.assert_frame_equal(scores, expected, check_like=True)


def test_the_staircase_in_alpha_shows_as_ties_and_averaging_removes_them(steps):
    grid = {"alpha": [10, 20, 30]}  # all past the last step, where no contexts are merged
    agents = {"best": JOINT, "average": replace(JOINT, inference="average")}
    fits = best_fit(log_likelihood(TASK, agents, steps, grid, lapse=0.1)).set_index("agent")
    reported = fits.loc["best", ["alpha_low", "alpha", "alpha_high", "ties"]]
    assert (reported == [10, 20, 30, 2]).all(axis=None)
    assert (fits.loc["average", "ties"] == 0).all()


def test_capped_beliefs_are_reported_all_the_way(steps):
    agents = {"roomy": JOINT, "tight": replace(JOINT, max_partitions=2, prune_ratio=None)}
    scores = log_likelihood(TASK, agents, steps)
    for result in (scores, best_fit(scores), compare(scores)):
        assert result.capped.tolist() == (result.agent == "tight").tolist()


def test_best_fit_gives_the_peak_and_the_range_near_it():
    scores = table(a=[-9, -4, -3, -4.5, -6])
    columns = ["alpha", "log_likelihood", "ties", "alpha_low", "alpha_high"]
    assert best_fit(scores).loc[0, columns].tolist() == [3, -3, 0, 3, 3]
    assert best_fit(scores, within=1.92).loc[0, columns].tolist() == [3, -3, 2, 2, 4]


def test_compare_averages_the_likelihood_over_the_grid_without_underflow():
    result = compare(table(loose=np.log([0.5, 0.1, 0.15]) - 5000, fixed=np.log([0.375]) - 5000))
    assert np.allclose(result.log_evidence, np.log([0.25, 0.375]) - 5000, rtol=0)
    assert np.allclose(result.probability, [0.4, 0.6])
    assert result.wins.tolist() == [0, 1]


def test_tied_agents_share_the_win():
    assert compare(table(a=[-1], b=[-1, -1], c=[-2])).wins.tolist() == [0.5, 0.5, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (lambda s: {"scored": [True, False]}, r"scored .* each of the \d+ rows of steps, not 2"),
        (lambda s: {"scored": "trial > 3"}, "scored must be one True or False"),
        (lambda s: {"scored": s.trial}, "each of scored must be True or False"),
        (lambda s: {"scored": (s.trial > 3)[::-1]}, "scored must have the same index"),
        (lambda s: {"scored": s.run != "007"}, "run '007' has none"),
        (lambda s: {"lapse": 1.5}, "lapse must be"),
        (lambda s: {"grid": {"alfa": [1]}}, "each name in grid"),
        (lambda s: {"grid": {"alpha": [0]}}, "alpha must be"),
        (lambda s: {"grid": {"alpha": [[1, 2, 3]]}}, "each value in grid"),
        (lambda s: {"grid": dict.fromkeys(["alpha", "beta"], range(1, 999))}, "size of grid"),
    ],
)
def test_bad_input_is_named(steps, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        log_likelihood(TASK, JOINT, steps, **options(steps))


@pytest.mark.parametrize("summary", [best_fit, compare])
def test_summaries_refuse_other_tables_and_unequal_data(steps, summary):
    with pytest.raises(ValueError, match="scores must be a table from log_likelihood"):
        summary(steps)
    with pytest.raises(ValueError, match="same presses"):
        summary(table(a=[-1], b=[-2]).assign(presses=[9, 5]))
