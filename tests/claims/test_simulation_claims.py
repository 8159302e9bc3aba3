"""The analyses and claims of Simulations 1 and 2 and of S1 Fig, against plain loops and swaps."""

import math
from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from ctsl import paper, simulate
from ctsl_book.audit import simulations
from ctsl_book.audit.verdicts import Verdict
from ctsl_book.shared import borrowing
from ctsl_book.sim1 import claims as sim1
from ctsl_book.sim1 import eq11
from ctsl_book.sim2 import claims as sim2
from ctsl_book.transitions import claims as transitions

SETTINGS = {"alpha": 1.0, "beta": 5.0, "gamma": 0.75}


@cache
def run(name):
    study = paper.study(name, "text")
    task = transitions.resized(study.task, 3) if name.endswith("full") else study.task
    return simulate(task, study.agents, runs=12, seed=0)


def swapped(results):
    """The same results with the two clustering agents' names exchanged."""
    names = {"agent": {"joint": "independent", "independent": "joint"}}
    tables = {"runs": results.runs, "trials": results.trials, "_steps": results.steps}
    return replace(results, **{key: table.replace(names) for key, table in tables.items()})


@pytest.mark.parametrize(
    ("module", "name", "ids"),
    [
        (sim1, "sim1", "faster.independent_joint faster.independent_flat kl_reward.joint"),
        (sim2, "sim2", "faster.joint_independent first_visit kl_reward.no_deficit asymmetry"),
    ],
)
def test_claims_fail_when_the_agents_are_swapped(module, name, ids):
    found = module.compare(run(name), swapped(run(name)), run(name), SETTINGS)
    for claim in (found[f"{name}.{id}"] for id in ids.split()):
        assert claim.ours.holds and not claim.text.holds, claim.id


def test_other_parameters_void_only_the_claims_that_depend_on_them():
    found = sim1.compare(run("sim1"), run("sim1"), run("sim1"), SETTINGS | {"alpha": 2.0})
    assert found["sim1.mean.flat"].verdict == Verdict.NOT_APPLICABLE
    assert found["sim1.printed_eq11"].verdict == Verdict.NOT_APPLICABLE
    assert "alpha is 2" in found["sim1.mean.flat"].departure
    assert found["sim1.design"].verdict == found["sim1.special_case"].verdict == Verdict.REPRODUCED


def test_the_rerun_changes_only_the_rule_for_keys():
    study = paper.study("sim1")
    again = eq11.rerun(simulate(study.task, study.agents, runs=3, seed=5))
    assert (again.seed, len(again.runs)) == (5, 9)
    for name, agent in again.agents.items():
        assert agent.key_rule == "printed"
        assert replace(agent, key_rule="program") == study.agents[name]


@pytest.mark.parametrize(
    ("saved", "holds"),
    [
        ({"flat": 20, "independent": 10, "joint": 10}, True),
        ({"flat": 20, "independent": 10, "joint": 0}, False),
        ({"flat": 20, "independent": 10, "joint": 150}, False),
        ({"flat": 150, "independent": 10, "joint": 10}, False),
    ],
)
def test_the_printed_rule_must_help_every_agent_and_keep_the_winner(saved, holds):
    race = run("sim1")
    luck = np.where(race.runs["run"] % 2, 1, -1)
    steps = race.runs["steps"] - race.runs["agent"].map(saved).astype(int) + luck
    printed = replace(race, runs=race.runs.assign(steps=steps))
    assert eq11.finding(race, printed, "independent").holds == holds


def test_the_design_claim_rejects_the_other_task():
    assert not simulations.design("sim1", paper.study("sim2").task)[0]


def test_the_first_step_in_closed_form():
    # Four keys of eight make a move each, and no start is next to a corner.
    expected = (4 / 8 * 3 + 1 / 2 * 1, math.log2(36 / 35))
    assert sim1.first_step_bits(paper.study("sim1").task) == pytest.approx(expected)


def test_shared_keys():
    assert list(sim2.shared_keys(paper.study("sim1").task).values()) == [0]
    assert list(sim2.shared_keys(paper.study("sim2").task).values()) == [0, 2, 2, 2, 2, 0]


@pytest.mark.parametrize("step", [0, 3, borrowing.EARLY])
def test_borrowing_against_a_loop(step):
    results, lent = run("sim2"), []
    goals = [context.goal for context in results.task.contexts]
    for _, steps in results.steps.query("agent == 'joint'").groupby(["run", "context"]):
        if trial := steps.trial.min():
            visit = steps[steps.trial == trial]
            row = visit.iloc[min(step, len(visit) - 1)]
            others = [goals[int(c)] for c in row.reward_cluster.split("+") if int(c) != row.context]
            lent.append("right" if goals[row.context] in others else "wrong" if others else "")
    for goal, curve in borrowing.borrowing(results).items():
        assert curve.loc[step, "joint"].mean() == pytest.approx(100 * lent.count(goal) / len(lent))


def test_known_routes_against_a_loop():
    results, lengths = run("sim1_full"), defaultdict(list)
    for _, steps in results.steps.query("agent == 'independent'").groupby("run"):
        met, entered = set(), defaultdict(set)
        for _, trial in steps.groupby("trial"):
            now = results.task.contexts[trial.context.iloc[0]]
            if now not in met and now.mapping in entered and now.goal in {c.goal for c in met}:
                route = "A way in" if now.goal in entered[now.mapping] else "No way in"
                lengths[route].append(len(trial))
            met.add(now)
            entered[now.mapping] |= set(zip(trial.next_x, trial.next_y, strict=True))
    found = transitions.known_routes(results)["independent"].groupby("route").mean()
    assert len(lengths) == 2
    assert found.to_dict() == pytest.approx({key: np.mean(each) for key, each in lengths.items()})


def test_resizing_keeps_the_goals_in_their_corners():
    task = paper.study("sim2").task
    assert transitions.resized(task, 6) == task
    small = transitions.resized(task, 4)
    assert [c.goal for c in small.contexts[::2]] == [(0, 0), (0, 3), (3, 0), (3, 3)]
    with pytest.raises(ValueError, match="size"):
        transitions.resized(task, 1)


def test_a_smaller_grid_is_not_compared_with_the_stored_means():
    found = transitions.compare(dict.fromkeys(["sim1", "sim2"], run("sim1_full")), alpha=1.0)
    assert {claim.verdict for claim in found} == {Verdict.NOT_APPLICABLE, Verdict.UNTESTABLE}
    assert "size is 3" in found["transitions.sim1.mean.flat"].departure
