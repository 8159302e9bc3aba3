"""Barriers between cells: the rules, the refusals, and planning against the slow implementation."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

from ctsl import Agent, Context, MetaAgent, Task, simulate
from ctsl.engine.loop import new_learner, play
from ctsl.engine.world import Course, SimulatedWorld
from tests.slow import rules, runs

LAYOUTS = ["0,0-0,1 1,1-2,1", "", "1,0-1,1 1,1-1,2 2,1-2,2"]
HIDDEN = [Context(0, (0, 0), "UDLR.", 3), Context(1, (2, 2), "L.RUD", 3)]
LABELLED = [Context(0, "A", "UDLR.", 3), Context(1, "B", "L.RUD", 3)]
DOORS = {"size": (3, 3), "labels": ["A", "B"], "doors": [(0, 0), (2, 2)]}
TASKS = {
    "hidden": Task(HIDDEN, size=(3, 3), barriers=LAYOUTS),
    "fixed": Task(LABELLED, barriers=LAYOUTS, **DOORS),
    "moving": Task(LABELLED, size=(5, 4), labels=["A", "B"], barriers=LAYOUTS),
}
AGENTS = {
    "exact": Agent("joint", gamma=0.6),
    "tolerance": Agent("independent", tolerance=0.01, inference="average"),
    "keys": Agent("joint", gamma=0.6, learns="transitions"),
    "keys, tolerance": Agent("flat", learns="transitions", tolerance=0.01),
}


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("kind", TASKS)
def test_every_planner_goes_round_them_as_the_slow_implementation_does(kind, agent):
    task, agent, policies = TASKS[kind], AGENTS[agent], [[], []]

    def note(now, decision, step):
        for run, p_keys in zip(now.runs, decision.p_keys, strict=True):
            policies[run].append(p_keys)

    world = SimulatedWorld([Course(task, np.arange(2), 50)], 0)
    list(play(world, new_learner(task, [(agent, [0, 1])]), note))
    steps = simulate(task, agent, runs=2, max_steps=50).steps
    assert steps["barriers"].nunique() > 1
    for run, rows in steps.groupby("run"):
        np.testing.assert_allclose(policies[run], runs.follow(task, agent, rows), atol=1e-7)


def test_a_barrier_blocks_both_ways_and_the_move_is_still_recorded():
    task = Task(HIDDEN, size=(3, 3), barriers=[[((1, 2), (1, 1))]])
    steps = simulate(task, Agent("flat", beta=0), runs=5).steps
    assert set(steps["barriers"]) == {"1,1-1,2"}
    for y, move in ((1, "up"), (2, "down")):
        assert set(steps.query(f"x == 1 and y == {y} and move == '{move}'")["next_y"]) == {y}


def test_each_trial_draws_one_layout_and_is_otherwise_as_it_was():
    plain, barred = (
        simulate(task, Agent("joint"), runs=40).steps.groupby(["run", "trial"])
        for task in (Task(HIDDEN), Task(HIDDEN, barriers=LAYOUTS))
    )
    assert (barred["barriers"].nunique() == 1).all()
    drawn = barred["barriers"].first().value_counts()
    assert set(drawn.index) == set(LAYOUTS)
    assert chisquare(drawn).pvalue > 0.001
    pd.testing.assert_frame_equal(*(by[["context", "x", "y"]].first() for by in (plain, barred)))


@pytest.mark.parametrize("agent", [Agent("joint", tolerance=0.01), MetaAgent(redraw="step")])
def test_an_empty_layout_changes_nothing(agent):
    plain, empty = (
        simulate(Task(LABELLED, barriers=barriers, **DOORS), agent, runs=3).steps
        for barriers in ([], [[]])
    )
    pd.testing.assert_frame_equal(plain, empty.drop(columns="barriers"))


def test_no_moving_goal_is_put_behind_another():
    comb = [((x, y), (x + 1, y)) for x in range(5) for y in range(1, 6)]  # six dead ends
    task = Task(LABELLED, labels=["A", "B", "C"], barriers=[comb])
    world = SimulatedWorld([Course(task, np.arange(10), 1)], 0)
    for start, doors in zip(world.starts.ravel(), world.doors.reshape(-1, 3), strict=True):
        start, *doors = map(tuple, task.grid.xy[[start, *doors]].tolist())
        reached = [start]
        for cell in reached:
            if cell not in doors:
                reached += {rules.moved(task, cell, move, comb) for move in "UDLR"} - {*reached}
        assert {*doors} <= {*reached}


def test_an_agent_of_ones_own_sees_them():
    seen = set()

    class Watcher:
        def __init__(self, world):
            pass

        def policy(self, now):
            seen.add(now.barriers)
            return [0.2] * 5

        def learn(self, now, step):
            pass

    simulate(TASKS["hidden"], Watcher, runs=3)
    assert seen == set(TASKS["hidden"].barriers)
    assert (((0, 0), (0, 1)), ((1, 1), (2, 1))) in seen


SNAKE = [((x, y), (x + 1, y)) for x in range(5) for y in range(6) if y != 5 * (x % 2)]


@pytest.mark.parametrize(
    ("contexts", "options", "message"),
    [
        (HIDDEN, {"barriers": "1,1-1,2"}, "barriers must be a list of layouts"),
        (HIDDEN, {"barriers": [((1, 1), (1, 2))]}, r"barriers\[0\] must be a list of pairs"),
        (HIDDEN, {"barriers": ["", "1,1-1"]}, r"barriers\[1\] must be written as in"),
        (HIDDEN, {"barriers": ["1,1-2,2"]}, "between neighbouring cells"),
        (HIDDEN, {"barriers": ["1,1-1,1"]}, "between neighbouring cells"),
        (HIDDEN, {"barriers": ["5,5-5,6"]}, r"a cell from \(0, 0\) to \(5, 5\)"),
        (HIDDEN, {"barriers": ["", "0,0-0,1 0,0-1,0"]}, r"0 is unreachable .* barriers\[1\]"),
        (LABELLED, {"barriers": ["2,2-2,1 2,2-1,2"], **DOORS}, "1 is unreachable"),
        (LABELLED, {"barriers": ["5,5-5,4 5,5-4,5"], "labels": ["A", "B"]}, r"\(5, 5\) unreach"),
        (LABELLED, {"barriers": [SNAKE], "labels": ["A", "B", "C"]}, "behind another"),
    ],
)
def test_bad_barriers_are_refused(contexts, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Task(contexts, **options)
