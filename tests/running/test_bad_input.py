"""Bad arguments are refused by name, and legal extremes work."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from ctsl import (
    Agent,
    Block,
    Context,
    MetaAgent,
    Task,
    paper,
    replay,
    simulate,
    sweep,
    task_from_table,
)
from ctsl_book.crp import prior as crp

CONTEXTS = [Context(0, (0, 0), "UDLR", 2), Context(1, (2, 2), "DULR", 2)]
TASK, AGENT = Task(CONTEXTS, size=(3, 3)), Agent("joint")
FRAME = pd.DataFrame([{"context": 0, "goal_x": 0, "goal_y": 0, "mapping": "UDLR", "trials": 1}])
RUNNING = "agents runs n_jobs max_steps"

# Each function, with arguments that work; those that refuse 0; and those for which 0 is legal.
CALLS = [
    (
        Agent,
        {"clustering": "joint"},
        "clustering alpha softmax_passes tolerance learns inference separate_draws likelihood "
        "reward_pseudocount movement_pseudocount prune_ratio prune_every_trial max_partitions",
        "gamma beta epsilon",
    ),
    (MetaAgent, {}, "rule redraw update alpha", "prior rate meta_beta"),
    (Context, {"name": 0, "goal": (0, 0), "mapping": "UDLR"}, "mapping trials", ""),
    (Block, {"trials": {0: 1}}, "trials redraw", "switch"),
    (Task, {"contexts": CONTEXTS}, "contexts size starts doors schedule", ""),
    (simulate, {"task": TASK, "agents": AGENT}, f"task record_steps {RUNNING}", "seed"),
    (sweep, {"tasks": TASK, "agents": AGENT}, f"tasks grid table {RUNNING}", "seed"),
    (replay, {"task": TASK, "agent": AGENT, "steps": FRAME}, "task agent steps", ""),
    (task_from_table, {"frame": FRAME}, "frame size starts", ""),
    (paper.study, {"name": "rooms"}, "name reading rooms size", ""),
    (crp.predictive, {"sizes": [1], "alpha": 1}, "alpha", ""),
    (crp.prior, {"partition": [0], "alpha": 1}, "partition alpha", ""),
    (crp.partitions, {}, "contexts", ""),
]
NEVER = [-2, np.nan, np.inf, "", "misspelt", [], [np.nan], object(), 10**400]


@pytest.mark.parametrize(
    ("function", "good", "name", "values"),
    [
        pytest.param(function, good, name, values, id=f"{function.__name__}-{name}")
        for function, good, positive, others in CALLS
        for names, values in ((positive, [0, *NEVER]), (others, NEVER))
        for name in names.split()
    ],
)
def test_the_error_names_the_argument_and_what_is_accepted(function, good, name, values):
    for value in values:
        with pytest.raises((ValueError, TypeError), match=f"{name}.* must be "):
            function(**good | {name: value})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Task(CONTEXTS, walls=[(0, 0)]), "not a wall"),
        (lambda: Task(CONTEXTS, walls=(1, 1)), "walls must be"),
        (lambda: Task(CONTEXTS, size=(2, 2)), r"goal of context 1 must be a cell .* \(1, 1\)"),
        (lambda: Task(CONTEXTS, labels=["A", "B"]), "one of 'A', 'B'"),
        (lambda: Task(CONTEXTS * 2), "different names"),
        (lambda: Task(CONTEXTS, schedule=[0, 2]), "schedule must be one of 0, 1"),
        (lambda: Context("", (0, 0), "UDLR"), "name must be"),
        (lambda: Context("a", " ", "UDLR"), "goal must be"),
        (lambda: Context("a", (1, 2, 3), "UDLR"), "goal must be an"),
        (lambda: Context("a", (0, np.nan), "UDLR"), "goal must be a whole"),
        (lambda: Task([Context(0, "a", "UDLR")], labels=["a", "A"]), "different names"),
        (lambda: replay(TASK, AGENT, simulate(TASK, AGENT, runs=1)), "not this Results"),
        (lambda: Agent("joint", gamma=1), "gamma must be"),
        (lambda: simulate(TASK, Agent("joint", alpha=[1, 2]), runs=3), "alpha must have 3 values"),
        (lambda: sweep(TASK, AGENT, {"alfa": [1]}), "one of 'alpha'"),
        (lambda: sweep(TASK, AGENT, {"alpha": [1, 0]}), "alpha must be"),
        (lambda: paper.study("sim1", rooms=3), "only for the study 'rooms'"),
        (lambda: paper.study("rooms", rooms=4), "multiple of 3"),
    ],
)
def test_arguments_that_do_not_fit_together(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_replay_refuses_names_that_a_table_cannot_tell_apart():
    task = Task([Context(name, (0, 0), "UDLR", 1) for name in ("1", "01")], size=(2, 2))
    with pytest.raises(ValueError, match="contexts of task must be names that differ"):
        replay(task, AGENT, simulate(task, AGENT, runs=1).steps)


def test_requests_past_the_limits_are_refused_before_memory_is_taken():
    wide = Task([Context(i, (0, 0), "UDLR") for i in range(40)], size=(30, 30))
    tracemalloc.start()
    try:
        for call, message in [
            (lambda: Task(CONTEXTS, size=(10**5, 10**5)), "size must be"),
            (lambda: paper.study("rooms", rooms=3 * 10**8), "rooms must be"),
            (lambda: simulate(TASK, AGENT, runs=10**9), "runs must be"),
            (lambda: simulate(wide, AGENT, runs=10**6), "runs is too large"),
            (lambda: simulate(wide, Agent("joint", max_partitions=10**6)), "lower max_partitions"),
            (lambda: sweep(TASK, AGENT, {"alpha": range(1, 10**4)}), "combinations"),
        ]:
            with pytest.raises(ValueError, match=message):
                call()
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()


def assert_sensible(task, agent, runs=2):
    results = simulate(task, agent, runs=runs)
    assert results.runs["finished"].all()
    assert "nan" not in repr(results).lower()
    replayed = replay(task, agent, results.steps)
    assert np.isfinite(replayed.select_dtypes("number").to_numpy(float)).all()
    np.testing.assert_allclose(replayed.filter(like="p_key").sum(axis=1), 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "extreme",
    [{"alpha": 1e-9}, {"alpha": 1e9}, {"beta": 0}, {"beta": 1e4}, {"gamma": 0}, {"gamma": 0.999}],
    ids=str,
)
def test_extreme_settings(extreme):
    assert_sensible(TASK, Agent("joint", **extreme))
    assert_sensible(TASK, Agent("independent", inference="average", **extreme))
    assert_sensible(TASK, MetaAgent(**extreme))


with pytest.warns(UserWarning, match="starts has the goal"):
    ON_THE_GOAL = Task(CONTEXTS, size=(3, 3), starts=[(0, 0)])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "task",
    [
        Task(CONTEXTS[:1]),
        Task([Context(0, (0, 1), "U")], size=(1, 2)),
        ON_THE_GOAL,
    ],
    ids=["one context", "1x2", "start on the goal"],
)
def test_extreme_tasks_with_one_run(task):
    for agent in (Agent("flat", tolerance=0.01), MetaAgent(), Agent("joint", learns="transitions")):
        assert_sensible(task, agent, runs=1)
