"""Keys that slip: how often, on whose luck, and what reads and refuses them."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats as scipy_stats

from ctsl import Agent, Context, Task, page, paper, replay, rerun, simulate, task_from_table
from ctsl.analysis import stats
from ctsl.analysis.scoring import log_likelihood
from ctsl.gym import TaskEnv
from tests.slow import runs

SIM1 = paper.study("sim1").task
NAMES = {"U": "up", "D": "down", "L": "left", "R": "right", ".": "none"}


def with_own_moves(task, steps):
    mappings = {context.name: context.mapping for context in task.contexts}
    pressed = zip(steps["context"], steps["key"], strict=True)
    return steps.assign(own=[NAMES[mappings[context][key]] for context, key in pressed])


@pytest.mark.parametrize("slip", [0.2, 1.0])
def test_a_live_key_makes_each_move_as_often_as_it_should_and_a_dead_one_none(slip):
    task = replace(SIM1, slip=slip)
    steps = with_own_moves(task, simulate(task, Agent("flat"), runs=20, max_steps=600).steps)
    counts = pd.crosstab(steps["own"], steps["move"])
    assert counts.loc["none", "none"] == counts["none"].sum() == counts.loc["none"].sum() > 0
    live = counts.drop(index="none", columns="none").to_numpy()
    expected = ((1 - slip) * np.eye(4) + slip / 4) * live.sum(axis=1, keepdims=True)
    assert scipy_stats.chisquare(live.ravel(), expected.ravel(), ddof=3).pvalue > 0.001


def test_in_one_run_every_agent_slips_at_the_same_steps_and_in_the_same_way():
    task = Task([Context(0, (0, 0), "UDLR", 60)], slip=0.5)
    agents = {"keen": Agent("flat"), "idle": Agent("flat", beta=0)}
    steps = with_own_moves(task, simulate(task, agents, runs=2, max_steps=400).steps)
    slips = steps.assign(step=steps.groupby(["agent", "run"]).cumcount()).query("move != own")
    both = slips.pivot(index=["run", "step"], columns="agent", values="move").dropna()
    assert (both["keen"] == both["idle"]).all()
    assert len(both) > 0.22 * 800  # 0.5 * 0.75 ** 2 with one luck, and half that with two
    assert not both.loc[0].head(20).equals(both.loc[1].head(20))


def test_a_slip_that_never_happens_changes_no_step():
    plain, rare = (simulate(replace(SIM1, slip=p), Agent("flat"), runs=5) for p in (0, 1e-12))
    pd.testing.assert_frame_equal(plain.steps, rare.steps)


@pytest.mark.thorough
def test_the_engine_and_the_slow_implementation_take_as_many_steps():
    contexts = [Context(0, (0, 0), "UDLR.", 2), Context(1, (0, 0), "LR.UD", 2)]
    task, agent = Task(contexts, size=(3, 3), slip=0.5), Agent("independent", tolerance=0.01)
    slow = [runs.simulate(task, agent, seed) for seed in range(150)]
    fast, steady = (
        simulate(each, agent, runs=600, record_steps=False).runs["steps"]
        for each in (task, replace(task, slip=0))
    )
    assert abs(stats.difference(fast, slow).t) < 3 < abs(stats.difference(steady, slow).t)


def test_default_agents_finish_where_those_that_trust_a_slip_do_not():
    agents = {kind: Agent(kind) for kind in ("flat", "independent", "joint")}
    agents["trusting"] = Agent("flat", trusts_slips=True)
    results = simulate(replace(SIM1, slip=0.1), agents, runs=40, max_steps=1000, record_steps=False)
    finished = results.runs.groupby("agent")["finished"].mean()
    assert finished.pop("trusting") < 0.9
    assert (finished == 1).all()


def test_one_slip_does_not_keep_an_agent_from_trying_other_keys():
    """Key 0 goes left, but its first press went up. The agent would as soon go up as down."""
    task = Task([Context(0, (0, 5), "LUDR....")], size=(1, 6), starts=[(0, 0)], slip=0.1)
    table = {"run": 0, "trial": 0, "context": 0, "x": 0, "next_x": 0, "key": 0, "reward": 0}
    steps = pd.DataFrame(table | {"y": [0, 1, 1, 1], "next_y": 1, "move": ["up"] + 3 * ["left"]})
    default, trusting = (
        replay(task, Agent("flat", beta=1e3, trusts_slips=flag), steps)["p_key_0"].iloc[-1]
        for flag in (False, True)
    )
    assert (default, trusting) == pytest.approx((1 / 8, (1.01 / 1.08 + 1 / 8) / 2), abs=1e-6)


def test_slips_are_read_only_in_a_task_that_has_them():
    task = replace(SIM1, slip=0.3)
    steps = simulate(task, Agent("joint"), runs=2).steps
    assert np.isfinite(log_likelihood(task, Agent("joint"), steps)["log_likelihood"]).all()
    with pytest.raises(ValueError, match="impossible move"):
        replay(SIM1, Agent("joint"), steps)
    dead = steps["move"] == "none"
    for row, move in [(dead.idxmax(), "up"), (dead.idxmin(), "none")]:
        with pytest.raises(ValueError, match="impossible move: in this context key"):
            replay(
                task,
                Agent("joint"),
                steps.assign(move=steps["move"].mask(steps.index == row, move)),
            )


def test_runs_whose_tasks_differ_in_slip_are_replayed_and_rerun_as_if_alone():
    tasks = {0: SIM1, 1: replace(SIM1, slip=0.5)}
    tables = [simulate(t, Agent("flat"), runs=1).steps.assign(run=run) for run, t in tasks.items()]
    steps = pd.concat(tables, ignore_index=True)
    alone = [replay(tasks[run], Agent("flat"), table) for run, table in enumerate(tables)]
    together = replay(tasks, Agent("flat"), steps)
    np.testing.assert_allclose(together["log_likelihood"], pd.concat(alone)["log_likelihood"])
    again = rerun(tasks, Agent("flat"), steps, repeats=10).groupby("run")["steps"].sum()
    assert again[1] > 1.3 * again[0]


def test_the_gymnasium_environment_slips_as_a_simulation_does():
    task = replace(SIM1, slip=0.3)
    steps, env = simulate(task, Agent("flat"), runs=1, seed=4).steps, TaskEnv(task)
    env.reset(seed=4)
    cells = [env.step(key)[-1]["next_cell"] for key in steps["key"]]
    assert cells == list(zip(steps["next_x"], steps["next_y"], strict=True))


def test_a_page_refuses_to_slip(tmp_path):
    with pytest.raises(ValueError, match="slip must be 0"):
        page(replace(SIM1, slip=0.1), tmp_path / "task.html")
    assert not [*tmp_path.iterdir()]


def test_a_design_from_a_table_may_slip():
    design = pd.read_csv(io.StringIO("context,goal_x,goal_y,mapping,trials\na,0,0,UDLR,2"))
    assert "4 keys with slip 0.25" in repr(task_from_table(design, slip=0.25))


@pytest.mark.parametrize("slip", [-0.1, 10, float("nan"), "0.1", True, None])
def test_a_slip_that_is_no_probability_is_refused(slip):
    with pytest.raises((TypeError, ValueError), match="slip must be a finite number"):
        replace(SIM1, slip=slip)
