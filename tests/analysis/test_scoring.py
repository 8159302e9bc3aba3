from dataclasses import replace
from io import StringIO

import numpy as np
import pandas as pd
import pytest

from ctsl import Agent, Block, Context, MetaAgent, Task, replay, simulate
from ctsl.analysis.scoring import best_fit, compare, compare_group, log_likelihood
from ctsl.running import limits

pytestmark = pytest.mark.filterwarnings("error")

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
    with pytest.warns(UserWarning, match="scored="):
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
    assert (reported == [0, 20, np.inf, 2]).all(axis=None)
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
    assert best_fit(scores, within=1.92).loc[0, columns].tolist() == [3, -3, 2, 1, 5]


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
        (lambda s: {"scored": s.run == "nobody"}, "leaves none to score"),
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


@pytest.mark.parametrize("summary", [best_fit, compare, compare_group])
def test_scores_with_their_sign_flipped_are_refused(summary):
    with pytest.raises(ValueError, match=r"row 0 .*log_likelihood is above 0.*flip its sign"):
        summary(table(a=[30], b=[20]))
    with pytest.raises(ValueError, match="at_chance is above 0"):
        summary(table(a=[-30], b=[-20]).assign(at_chance=40))


def test_a_plain_table_of_run_agent_and_log_likelihood_is_enough():
    plain = pd.read_csv(StringIO("Run,Agent,Log likelihood\n1,a,-9\n1,b,-5\n2,a,-7\n2,b,-7"))
    assert compare(plain)["wins"].tolist() == [0, 1, 0.5, 0.5]
    assert compare_group(plain).set_index("agent")["wins"].to_dict() == {"a": 0.5, "b": 1.5}
    assert best_fit(plain)["log_likelihood"].tolist() == [-9, -5, -7, -7]


def test_a_grid_that_makes_two_agents_the_same_says_so(steps):
    agents = {"free": JOINT, "shy": replace(JOINT, alpha=9)}
    log_likelihood(TASK, agents, steps, {"beta": [1]})
    with pytest.warns(UserWarning, match="sets agent 'shy' apart from 'free'"):
        log_likelihood(TASK, agents, steps, {"alpha": [1]})


def test_a_phase_is_scored_by_name_even_if_a_context_is_in_two():
    task = replace(TASK, schedule=[Block({0: 2, 1: 2}), Block({1: 1, 2: 2}, phase="test")])
    steps = simulate(task, JOINT, runs=3).steps
    by_name = log_likelihood(task, JOINT, steps, scored="Test")
    for mask in (steps.trial >= 4, (steps.trial >= 4).astype(str), 1 * (steps.trial >= 4)):
        pd.testing.assert_frame_equal(by_name, log_likelihood(task, JOINT, steps, scored=mask))


def test_bounds_that_the_grid_does_not_find_are_the_settings_own_limits():
    def bounds(name, likelihoods, shift=0):
        scores = table(a=likelihoods).eval(f"alpha = alpha / 10 + {shift}")
        fit = best_fit(scores.rename(columns={"alpha": name}), within=1.92)
        return fit.loc[0, [f"{name}_low", f"{name}_high"]].tolist()

    assert bounds("alpha", [-1, -9, -9]) == [0, 0.2]
    assert bounds("alpha", [-9, -9, -1]) == [0.2, np.inf]
    assert bounds("epsilon", [-1, -9, -1]) == [0, 1]
    assert bounds("bias", [-1, -9]) == [-np.inf, 0.2]
    assert bounds("rate", [-9, -1], shift=5) == [5.1, np.inf]


def test_the_interval_covers_the_true_settings_on_any_grid():
    contexts = [Context(i, goal, "LR..", 3) for i, goal in enumerate("AABAB")]
    task, runs, rng = replace(TASK, contexts=contexts), 100, np.random.default_rng(0)
    truth = {"alpha": rng.lognormal(-0.5, 1, runs), "beta": rng.lognormal(1.5, 0.5, runs)}
    steps = simulate(task, replace(JOINT, **truth), runs=runs).steps
    grid = {"alpha": [0.125, 0.25, 0.5, 1, 2, 8], "beta": [1, 2, 4, 8, 16]}
    fine = log_likelihood(task, JOINT, steps, grid)
    coarse = fine.query("alpha in (0.125, 1, 8) and beta in (1, 4, 16)")
    off_centre = fine.query("alpha >= 1 and beta <= 8")
    for scores in (fine, coarse, off_centre):
        fit = best_fit(scores, within=1.92)
        for name, true in truth.items():
            covered = (fit[f"{name}_low"] < true) & (true < fit[f"{name}_high"])
            assert covered.mean() > 0.95 - 2 * np.sqrt(0.95 * 0.05 / runs)
    fit = best_fit(fine, within=1.92)
    assert (fit["beta_low"] / truth["beta"]).median() > 1 / 3  # and it still says something


def saved(scores, **options):
    return pd.read_csv(StringIO(scores.to_csv()), **options)


def arrow(scores):
    pytest.importorskip("pyarrow")
    return scores.convert_dtypes(dtype_backend="pyarrow")


@pytest.mark.parametrize(
    "change",
    [
        saved,
        arrow,
        lambda scores: saved(scores, dtype=str).rename(columns={"run": " Run"}),
        lambda scores: scores.convert_dtypes().reindex([-1, *scores.index]),
        lambda scores: scores.astype("category"),
        lambda scores: pd.read_csv(StringIO(scores.to_csv(index=False).replace(",", ", "))),
    ],
)
def test_scores_give_the_same_answers_however_they_were_stored(steps, change):
    agents = {"joint": JOINT, "flat": Agent("flat")}
    scores = log_likelihood(TASK, agents, steps, {"alpha": [0.5, 2, 8]}, lapse=0.1)
    for summary in (compare, lambda scores: best_fit(scores, within=1.92)):
        pd.testing.assert_frame_equal(summary(change(scores)), summary(scores), check_dtype=False)


def test_a_run_that_lacks_an_agent_is_not_won_by_the_others():
    scores = pd.concat([table(a=[-1, -2], b=[-2, -3]), table(b=[-5, -6]).assign(run="q")])
    with pytest.warns(UserWarning, match="0 rows for run 'q' under agent 'a'"):
        result = compare(scores).set_index("run")
    assert result.loc["q", ["probability", "wins"]].isna().all()
    assert result.loc["p", "wins"].tolist() == [1, 0]


@pytest.mark.parametrize("summary", [best_fit, compare])
def test_rows_that_come_twice_count_once_and_must_agree(summary):
    scores = table(a=[-1, -5], b=[-2])
    pd.testing.assert_frame_equal(summary(pd.concat([scores, scores[:1]])), summary(scores))
    with pytest.raises(ValueError, match=r"row 0 .*run 'p': an earlier row has the same"):
        summary(pd.concat([table(a=[-1]), table(a=[-2])]))


def test_a_best_value_at_the_end_of_the_grid_is_not_given_as_exact():
    scores = table(low=[-1, -2, -3], inside=[-2, -1, -2], high=[-2, -1], only=[-1])
    bounds = best_fit(scores)[["alpha_low", "alpha_high"]].to_numpy().tolist()
    assert bounds == [[0, 1], [2, 2], [2, np.inf], [0, np.inf]]
    steps = simulate(TASK, replace(JOINT, beta=20), runs=1).steps
    fit = best_fit(log_likelihood(TASK, JOINT, steps, {"beta": [1, 2, 4]}))
    assert fit.loc[0, ["beta_low", "beta", "beta_high"]].tolist() == [4, 4, np.inf]


def test_with_goals_in_view_it_makes_no_difference_to_stop_searching(steps):
    scores = log_likelihood(TASK, JOINT, steps, {"one_goal": [False, True]})
    for one_goal, rows in scores.groupby("one_goal"):
        assert np.allclose(rows.log_likelihood, summed(replace(JOINT, one_goal=one_goal), steps))


def test_random_presses_are_put_down_to_chance(steps):
    agents = {kind: Agent(kind) for kind in ("independent", "joint")}
    random = simulate(TASK, replace(JOINT, epsilon=1), runs=2).steps
    result = compare(log_likelihood(TASK, agents, random, lapse=0.05)).set_index("agent")
    assert np.allclose(result.loc["chance", "probability"], 1, atol=0.01)
    assert np.allclose(
        result.loc["chance", "log_evidence"], -np.log(4) * random.groupby("run").size()
    )
    assert (result.drop("chance")["over_chance"] < 0).all()
    scores = log_likelihood(TASK, agents, steps, lapse=0.05)
    assert set(compare(scores)["agent"]) == set(agents)
    assert (compare(scores)["over_chance"] > 0).all()
    assert set(compare(scores, chance=True)["agent"]) == {*agents, "chance"}


def test_a_switch_that_only_some_agents_have_gets_no_bounds():
    fit = best_fit(table(a=[-1, -2], b=[-1]).assign(eager=[True, False, np.nan]), within=1.92)
    assert fit["eager"][0] is True
    assert "eager_low" not in fit


def test_bounds_follow_a_ridge_that_runs_between_the_points_of_the_grid():
    """The likelihood is narrow about beta = 20 gamma - 10, and peaks at 5 and 0.75."""
    grid = pd.MultiIndex.from_product([range(13), [0.4, 0.6, 0.95]], names=["beta", "gamma"])
    scores = grid.to_frame(index=False).assign(run=0, agent="a", presses=9, capped=False)
    misfit = scores.eval("9 * (beta - 20 * gamma + 10)**2 + 300 * (gamma - 0.75)**2")
    scores["log_likelihood"] = -misfit
    fit = best_fit(scores, within=1.92).iloc[0]
    assert (fit["beta"], fit["gamma"], fit["ties"]) == (2, 0.6, 0)
    assert (fit["beta_low"], fit["beta_high"]) == (0, 9)
