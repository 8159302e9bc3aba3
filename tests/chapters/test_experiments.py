import numpy as np
import pandas as pd
import pytest

from ctsl import Results, simulate
from ctsl_book.experiment import experiments, outcomes

RUNS = 30


def run(design, agents):
    return simulate(experiments.task(design), agents, runs=RUNS, record_steps=False)


@pytest.fixture(scope="module")
def results():
    """Experiment 3 is left to the chapter, which checks it at every size."""
    return {each: run(each, experiments.agents(RUNS)) for each in ("1 repeat", "1 switch", "2")}


@pytest.mark.thorough
def test_the_contrasts_agree_with_the_authors_and_swapped_agents_do_not(results):
    per_run = outcomes.contrasts(results)
    table = outcomes.beside_authors(per_run)
    assert len(table) == 16
    assert table.agrees.all()
    swapped = per_run.rename({"joint": "independent", "independent": "joint"})
    agrees = outcomes.beside_authors(swapped).groupby("contrast").agrees.all()
    assert not agrees.groupby(agrees.index.str[0]).all().any()


@pytest.mark.thorough
def test_the_cap_on_partitions_changes_no_trial_of_experiment_2(results):
    roomy = experiments.agents(RUNS, max_partitions=200_000)["independent"]
    uncapped, capped = run("2", roomy), results["2"]
    assert capped.runs.query("agent == 'independent'").capped.any()
    assert not uncapped.runs.capped.any()
    own = capped.trials.query("agent == 'independent'")
    assert np.array_equal(own[["steps", "reward"]], uncapped.trials[["steps", "reward"]])


@pytest.mark.parametrize(
    ("design", "per_goal", "test"),
    [("1 repeat", 16, 16), ("1 switch", 16, 16), ("2", 40, 24), ("3", 40, 30)],
)
def test_every_goal_trains_equally_and_every_test_context_is_new(design, per_goal, test):
    task = experiments.task(design)
    trials = simulate(task, experiments.models()["flat"], runs=1, record_steps=False).trials
    goals = {context.name: context.goal for context in task.contexts}
    old, new = trials.iloc[:-test], trials.iloc[-test:]
    assert set(old.context.map(goals).value_counts()) == {per_goal}
    assert (set(old.phase), set(new.phase)) == ({"training"}, {"test"})
    assert set(old.context).isdisjoint(new.context)


def test_training_scales_the_training_trials_alone():
    lengths = [experiments.task("3", training=t).trials for t in (2, 1, 1e-9)]
    assert lengths == [240 + 30, 120 + 30, 10 + 30]
    with pytest.raises(ValueError, match="training must be"):
        experiments.task("3", training=0)


def test_a_contrast_counts_only_the_first_test_trials():
    paid = {"T1": [1, 1, 1, 0, 0, 1], "T2": [0] * 5, "T3": [1] * 5, "T4": [0, 0, 0, 0, 1]}
    rows = [(c, visit, r) for c, rewards in paid.items() for visit, r in enumerate(rewards, 1)]
    trials = pd.DataFrame(rows, columns=["context", "visit", "reward"])
    trials = trials.assign(agent="flat", run=0, phase="test")
    table = outcomes.contrasts({"3": Results(experiments.task("3"), trials, trials, None)})
    assert table.iloc[0].to_dict() == pytest.approx({"3: T1 − T4": 0.4, "3: T2 − T3": -1})


def test_traits_follow_the_authors_distributions_and_do_not_depend_on_runs():
    many = experiments.traits(4000, seed=1)
    logs = np.log(many[["alpha", "beta"]])
    assert np.allclose([*logs.mean(), *logs.std()], [-0.5, 2, 1, 0.5], atol=0.05)
    assert many.prior.mean() == pytest.approx(0.5, abs=0.015)
    pd.testing.assert_frame_equal(experiments.traits(3, seed=1), many.head(3))
