"""What simulate and sweep promise about their results."""

import subprocess
import sys
from dataclasses import replace
from functools import partial
from io import StringIO

import joblib
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from tqdm import tqdm

from ctsl import Agent, Context, MetaAgent, Task, replay, simulate, sweep
from ctsl.running import limits, simulation

PAIRS = [((0, 0), "UDLR."), ((3, 3), "UDLR."), ((0, 0), ".RLDU")]
TASK = Task([Context(i, *pair, trials=2) for i, pair in enumerate(PAIRS)], size=(4, 4))
LABELLED = Task([Context(i, a, "UDLR", trials=2) for i, a in enumerate("AAB")], labels=["A", "B"])
AGENTS = {
    "joint": Agent("joint", tolerance=0.01),
    "sampler": Agent("independent", inference="sample"),
    "meta": MetaAgent(),
}


def rows(table, query):
    return table.query(query).reset_index(drop=True).dropna(axis=1, how="all")


@pytest.fixture(scope="module")
def results():
    return simulate(TASK, AGENTS, runs=7, seed=3)


@pytest.mark.parametrize("task", [TASK, LABELLED])
def test_a_run_depends_on_neither_runs_nor_batches_nor_other_agents(task, monkeypatch):
    many = simulate(task, AGENTS, runs=7, seed=3)
    monkeypatch.setattr(limits, "BATCH_RUNS", 2)
    for name, agent in AGENTS.items():
        few = simulate(task, {name: agent}, runs=3, seed=3)
        for table in ("runs", "trials", "steps"):
            expected = rows(getattr(many, table), f"run < 3 and agent == '{name}'")
            assert_frame_equal(getattr(few, table), expected, check_dtype=False, check_like=True)


def test_runs_and_seeds_differ(results):
    assert results.runs["steps"].nunique() > 10
    assert not simulate(TASK, AGENTS, runs=7, seed=4).runs.equals(results.runs)


def test_agents_meet_the_same_trials(results):
    starts = results.steps.groupby(["run", "trial", "agent"])[["context", "x", "y"]].first()
    assert (starts.groupby(["run", "trial"]).nunique() == 1).all(axis=None)


def test_the_three_tables_agree(results):
    counted = results.steps.groupby(["agent", "run", "trial"], sort=False).size()
    assert counted.tolist() == results.trials["steps"].tolist()
    totals = counted.groupby(["agent", "run"], sort=False).sum()
    assert totals.tolist() == results.runs["steps"].tolist()
    assert results.runs["finished"].all()
    assert (results.runs["trials"] == 6).all()


def test_step_records_can_be_switched_off(results):
    lean = simulate(TASK, AGENTS, runs=7, seed=3, record_steps=False)
    assert_frame_equal(lean.trials, results.trials)
    with pytest.raises(AttributeError, match="record_steps=True"):
        _ = lean.steps


def test_a_run_that_meets_the_limit_is_kept_and_flagged(results):
    limit = int(results.runs["steps"].median())
    stopped = simulate(TASK, AGENTS, runs=7, seed=3, max_steps=limit)
    assert stopped.runs["steps"].tolist() == results.runs["steps"].clip(upper=limit).tolist()
    assert stopped.runs["finished"].tolist() == (results.runs["steps"] <= limit).tolist()
    assert "unfinished" in repr(stopped)
    assert "unfinished" not in repr(results)


def test_settings_may_differ_between_runs():
    each = {"alpha": [0.1, 1, 50], "beta": [9, 2, 5], "prior": [0, 1, 0.4], "epsilon": [0, 0.3, 0]}
    together = simulate(TASK, MetaAgent(**each), runs=3).steps
    for run in range(3):
        alone = simulate(TASK, MetaAgent(**{k: v[run] for k, v in each.items()}), runs=3).steps
        assert_frame_equal(rows(together, f"run == {run}"), rows(alone, f"run == {run}"))


@pytest.mark.parametrize(("prior", "clustering"), [(0, "independent"), (1, "joint")])
def test_a_meta_agent_that_is_sure_is_that_agent(prior, clustering):
    sure, plain = (simulate(TASK, a, runs=5) for a in (MetaAgent(prior=prior), Agent(clustering)))
    assert sure.steps["key"].equals(plain.steps["key"])


@pytest.mark.parametrize("redraw", ["step", "trial", "run"])
def test_when_the_actor_is_drawn(redraw):
    steps = simulate(TASK, MetaAgent("rl", rate=0, redraw=redraw), runs=10).steps
    changes = [
        (steps.groupby(by)["actor"].nunique() > 1).any() for by in (["run", "trial"], ["run"])
    ]
    assert changes == [redraw == "step", redraw != "run"]


@pytest.mark.parametrize(
    "agent",
    [
        Agent("joint", inference="sample"),
        Agent("joint", inference="sample", separate_draws=True),
        Agent("independent", inference="sample"),
        MetaAgent(prior=0.3),
    ],
)
def test_an_agent_that_draws_presses_keys_as_its_replay_predicts(agent):
    """Under the true probabilities, the surprise of a press less their entropy has mean zero."""
    steps = simulate(TASK, agent, runs=150).steps
    replayed = replay(TASK, agent, steps)
    p = replayed.filter(like="p_key")
    excess = replayed["log_likelihood"] - (p * np.log(p)).sum(axis=1)
    assert abs(excess.mean()) < 4 * excess.sem()


def test_a_sweep_is_many_simulations():
    tasks, grid = {"hidden": TASK, "labelled": LABELLED}, {"alpha": [0.5, 9], "gamma": [0.5, 0.9]}
    table = sweep(tasks, Agent("joint"), grid, runs=2, table="trials")
    groups = table.groupby(["task", "alpha", "gamma"])
    assert len(groups) == 8
    for (task, alpha, gamma), group in groups:
        alone = simulate(tasks[task], Agent("joint", alpha=alpha, gamma=gamma), runs=2).trials
        assert_frame_equal(group[alone.columns].reset_index(drop=True), alone, check_dtype=False)


def test_tasks_that_do_not_share_their_luck_take_successive_runs():
    task = Task([Context(0, (0, 0), "UDLR")])
    table = sweep({"a": task, "b": task}, Agent("flat"), {"beta": [5, 2]}, runs=3, same_luck=False)
    for beta, rows in table.groupby("beta"):
        alone = simulate(task, Agent("flat", beta=beta), runs=6).runs
        assert rows[["run", "steps"]].to_dict("list") == alone[["run", "steps"]].to_dict("list")


def test_a_sweep_runs_an_agent_once_over_a_setting_that_it_lacks():
    table = sweep(TASK, {"a": Agent("flat"), "b": MetaAgent()}, {"prior": [0.1, 0.9]}, runs=1)
    assert table["prior"].equals(pd.Series([np.nan, 0.1, 0.9]))


def test_a_setting_of_none_survives_grouping():
    table = sweep(TASK, Agent("joint"), {"prune_ratio": [10, None]}, runs=1)
    assert table.groupby("prune_ratio").size().to_dict() == {10: 1, "None": 1}


def test_two_processes_give_the_same_results(results):
    assert_frame_equal(simulate(TASK, AGENTS, runs=7, seed=3, n_jobs=2).steps, results.steps)
    call = partial(sweep, TASK, AGENTS, {"alpha": [0.5, 2]}, runs=3)
    assert_frame_equal(call(n_jobs=2), call(n_jobs=1), check_exact=True)


@pytest.mark.thorough
def test_a_dask_cluster_gives_the_same_results():
    distributed = pytest.importorskip("distributed")
    call = partial(sweep, TASK, AGENTS, {"alpha": [0.5, 2]}, runs=3)
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.Client(**options) as client, joblib.parallel_config(backend="dask"):
        with distributed.get_task_stream(client) as stream:
            there = call()
        assert stream.data
    assert_frame_equal(there, call(n_jobs=1), check_exact=True)


@pytest.mark.parametrize("setting", ["0", "1"])
@pytest.mark.parametrize("place", ["terminal", "notebook", "file"])
def test_the_progress_bar_is_drawn_only_where_it_is_watched(setting, place, monkeypatch):
    class Stream(StringIO):
        __module__ = "ipykernel.iostream" if place == "notebook" else "io"

        def isatty(self):
            return place == "terminal"

    monkeypatch.setattr("sys.stderr", stream := Stream())
    monkeypatch.setenv("CTSL_PROGRESS", setting)
    monkeypatch.setattr(simulation, "tqdm", lambda **options: tqdm(**options | {"delay": 0}))
    simulate(TASK, Agent("flat"), runs=1)
    assert bool(stream.getvalue()) == (setting == "1" and place != "file")


def test_an_agents_name_stays_text_in_a_notebook():
    shown = simulate(TASK, {"<b>": replace(AGENTS["joint"], alpha=2)}, runs=1)._repr_html_()
    assert "&lt;b&gt;" in shown


def test_importing_loads_no_plotting_library():
    code = "import sys, ctsl; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
