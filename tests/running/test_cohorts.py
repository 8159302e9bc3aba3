"""People with unlike tasks and unlike files score together as each does alone."""

from dataclasses import replace
from io import StringIO
from itertools import product

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from ctsl import Agent, Block, Context, Task, simulate
from ctsl.analysis.scoring import log_likelihood

pytestmark = pytest.mark.filterwarnings("error")

AGENTS = {"joint": Agent("joint", epsilon=0.1), "flat": Agent("flat", learns="transitions")}
CONTEXTS = [Context(name, (0, 0), "UDLR", 1) for name in "ab"]
WALLED = Task(CONTEXTS, size=(3, 3), barriers=["0,0-0,1 1,1-2,1"])


def someones_task(rng):
    """Hidden goals, moving ones or 8 to 10 doors, with none or 8 to 14 barriers."""
    kind, width = rng.choice(["hidden", "moving", "doors"]), int(rng.integers(10, 12))
    doors = "ABCDEFGHIJ"[: rng.integers(8, 11)]
    labels = [*{"hidden": "", "moving": "PQR", "doors": doors}[kind]]
    gaps = [((x, y), (x + 1, y)) for x, y in product(range(width - 1), (1, 2))]
    counts = rng.integers(8, 15, size=rng.integers(3))
    goal, keys = labels[0] if labels else (0, 0), [*"UDLR" + "." * rng.integers(2)]
    return Task(
        [Context(name, goal, "".join(rng.permutation(keys))) for name in "ab"],
        size=(width, 4),
        starts=[(0, 1)] if kind != "moving" else None,
        labels=labels,
        doors=[(x, 0) for x in range(len(labels))] if kind == "doors" else None,
        barriers=[rng.permutation(gaps)[:count].tolist() for count in counts],
        schedule=[Block({"a": 1}), Block({"a": 1, "b": 1}, phase=rng.choice(["test", "Test"]))],
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_cohort_scores_as_each_does_alone(seed):
    rng, tasks, files = np.random.default_rng(seed), {}, []
    for name in [f"P{i}" for i in range(6)]:
        task = tasks[name] = someones_task(rng)
        steps = simulate(task, Agent("joint", beta=30), runs=1, seed=seed).steps.assign(run=name)
        steps = steps.drop(columns=["barriers"] * (len(task.barriers) == 1))
        files.append(pd.read_csv(StringIO(steps.to_csv(index=False))))
    alone = [
        log_likelihood(task, AGENTS["joint"], file, scored="test")
        for task, file in zip(tasks.values(), files, strict=True)
    ]
    tasks["absent"] = Task([Context("a", "Y", "UDLR")], labels=["Y", "Z"])
    tasks["gave up"] = tasks["P0"]
    files.insert(2, files[0].query("trial == 0").assign(run="gave up"))
    with pytest.warns(UserWarning, match=r"left out: \['gave up'\]"):
        together = log_likelihood(tasks, AGENTS["joint"], pd.concat(files), scored="test")
    assert_frame_equal(together, pd.concat(alone, ignore_index=True))


def test_a_task_that_is_used_still_needs_its_goal_columns():
    task = Task([Context("a", "Y", "UDLR", 1)], labels=["Y", "Z"])
    steps = simulate(task, AGENTS["joint"], runs=1).steps.drop(columns="goal_Z_y")
    with pytest.raises(ValueError, match="no column goal_Z_y"):
        log_likelihood({0: task}, AGENTS, steps)


def test_blank_barriers_are_the_tasks_own_and_others_are_remarked_on():
    steps = simulate(WALLED, AGENTS["joint"], runs=2).steps
    right = log_likelihood(WALLED, AGENTS, steps)
    for blank in (None, " ", steps["barriers"].where(steps["run"] == 0)):
        assert_frame_equal(log_likelihood(WALLED, AGENTS, steps.assign(barriers=blank)), right)
    with pytest.warns(UserWarning, match="row 0 .*none of the task's layouts"):
        other = log_likelihood(replace(WALLED, barriers=["0,0-0,1"]), AGENTS, steps)
    assert_frame_equal(other, right)


def test_among_several_layouts_a_blank_can_only_be_the_empty_one():
    plain = replace(WALLED, barriers=[])
    steps = simulate(plain, AGENTS["joint"], runs=1).steps.assign(barriers=None)
    with pytest.raises(ValueError, match=r"row 0 .*barriers is blank"):
        log_likelihood(replace(WALLED, barriers=["0,0-0,1", "0,0-1,0"]), AGENTS, steps)
    task, right = replace(WALLED, barriers=["0,0-0,1", ""]), log_likelihood(plain, AGENTS, steps)
    with pytest.warns(UserWarning, match="blank throughout this run"):
        assert_frame_equal(log_likelihood(task, AGENTS, steps), right)
    assert_frame_equal(log_likelihood(task, AGENTS, steps.assign(barriers="no")), right)
