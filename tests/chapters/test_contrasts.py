from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ctsl import Agent, Context, MetaAgent, Task, simulate
from ctsl_book.differences import tables as differences
from ctsl_book.robustness import rankings as robustness
from ctsl_book.shared import contrasts

SMALL = Task([Context(i, (2 * (i % 2), 0), "LUDR", 2) for i in range(3)], size=(3, 3))
LUCK = np.array([0.0, 300, 100, 700, 500, 200])  # shared by the agents, and larger than any gap
JITTER = {"flat": [0, 0, 0, 0, 0, 0], "independent": [1, -1] * 3, "joint": [1, 1, -2] * 2}


def swept(means, setting="alpha"):
    """A sweep's table from {(value, task): (flat, independent, joint)}."""
    rows = [
        {"task": task, "agent": agent, setting: value, "run": run, "steps": steps}
        for (value, task), three in means.items()
        for (agent, jitter), mean in zip(JITTER.items(), three, strict=True)
        for run, steps in enumerate(mean + LUCK + jitter)
    ]
    return pd.DataFrame(rows).assign(finished=True, capped=False)


TABLE = swept(
    {
        (1.0, "b"): (50, 20, 50),
        (1.0, "a"): (90, 70, 40),
        (0.5, "b"): (50, 20, 50),
        (0.5, "a"): (90, 70, 40),
        (2.0, "b"): (50, 50, 50),
        (2.0, "a"): (90, 70, 60),
        (0.1, "b"): (50, 80, 60),
        (0.1, "a"): (90, 70, 40),
    }
)


def test_advantage_is_the_paired_t_test_whatever_the_order_of_the_rows():
    found = contrasts.advantage(TABLE.sample(frac=1, random_state=0), ["alpha", "task"])
    for (alpha, task), rows in TABLE.groupby(["alpha", "task"]):
        a, b = (rows.steps[rows.agent == agent] for agent in ("independent", "joint"))
        expected = stats.ttest_rel(a, b)
        assert found[alpha, task].p == pytest.approx(expected.pvalue)
        assert found[alpha, task].interval == pytest.approx(tuple(expected.confidence_interval()))


def test_rankings_tell_gaps_from_doubts_and_from_equals():
    found = contrasts.rankings(TABLE, ["alpha", "task"])
    assert found[1.0, "a"] == "joint < independent < flat"
    assert found[1.0, "b"] == "independent < flat ≈ joint"
    same = contrasts.rankings(TABLE.assign(steps=TABLE.run), ["alpha", "task"])
    assert set(same) == {"flat = independent = joint"}


def test_the_flip_is_judged_on_the_tasks_in_their_order():
    found = robustness.outcomes(TABLE, "alpha").to_dict()
    assert found == {1.0: "holds", 0.5: "holds", 2.0: "unclear", 0.1: "reversed"}
    assert "holds for α = 1 and 0.5; it is unclear for α = 2" in robustness.flip(
        TABLE, "alpha", "α"
    )
    assert list(robustness.ranks(TABLE, "alpha", "α").index) == ["1 and 0.5", "2", "0.1"]


def test_a_percentage_has_the_error_of_a_ratio_of_paired_means():
    table = pd.DataFrame({"a": [12.0, 25, 35], "b": [10.0, 20, 30]})
    found = contrasts.percent_more(table, "a", "b")
    assert (found.value, found.se) == pytest.approx((20, 100 * 3**-0.5 / 20))


def test_the_caveat_counts_the_runs_that_were_stopped():
    assert contrasts.caveat(TABLE).startswith("Every run finished")
    assert "24 were stopped" in contrasts.caveat(TABLE.assign(finished=TABLE.run > 0))


def test_effects_are_measured_from_the_baseline():
    table = swept({("old", "a"): (50, 20, 50), ("new", "a"): (50, 27, 38)}, "change")
    added = contrasts.effects(table, "old")
    assert [effect.value for effect in added] == pytest.approx([0, 7, -12])
    assert differences.largest(added).endswith("-12.0 [-12.0, -12.0], for the joint agent in a")
    assert differences.grid(added["new"]).loc["a", "flat"] == "0 in every run"


@pytest.mark.parametrize(("means", "holds"), [((50, 20, 50), True), ((50, 50, 20), False)])
def test_the_main_conclusion_is_stated_only_if_it_holds(means, holds):
    leads = contrasts.advantage(swept({("x", "Simulation 1"): means}, "change"), ["change", "task"])
    assert ("main conclusion holds" in differences.conclusion(leads)) == holds


def test_each_change_gives_what_simulate_does_even_when_it_is_skipped():
    agents = {name: Agent(name) for name in ("flat", "joint")}
    idle = {"alpha": 9.0, "inference": "sample", "likelihood": "marginal", "prune_ratio": 1.5}
    assert set(idle) == contrasts.CLUSTERING
    metas = {rule: MetaAgent(rule, redraw="step") for rule in ("bayes", "rl")}
    cases = [
        (agents, {"idle": idle, "greedy": {"beta": 50.0}}),
        (metas, {"x": {"update": "actor"}}),
    ]
    for some, changes in cases:
        table = contrasts.one_at_a_time({"small": SMALL}, some, changes, runs=8, seed=3)
        for (change, name), rows in table.groupby(["change", "agent"]):
            direct = simulate(SMALL, replace(some[name], **changes[change]), runs=8, seed=3)
            assert rows.steps.tolist() == direct.runs.steps.tolist()
