"""Tasks, and the trials that they lay out."""

import random
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chi2_contingency, chisquare

from ctsl import Agent, Block, Context, Task, paper, simulate
from ctsl.engine.world import lay_out, streams
from tests.slow import rules

TWO = [Context("kitchen", (0, 0), "UDLR", trials=3), Context("garden", (2, 2), "LRUD", trials=2)]


def laid_out(task, runs):
    return lay_out(task, streams(0, np.arange(runs), 0))


def test_the_papers_schedule_is_distributed_as_a_plain_loop_gives():
    task, rng = Task([*TWO, Context("shed", (0, 0), "UDLR", trials=1)]), random.Random(0)
    fast = Counter(map(tuple, laid_out(task, 4000)[0].tolist()))
    slow = Counter(tuple(map(task.contexts.index, rules.order(task, rng))) for _ in range(4000))
    assert all(Counter(order) == {0: 3, 1: 2, 2: 1} for order in fast)
    assert chi2_contingency([[fast[order], slow[order]] for order in fast | slow]).pvalue > 0.001


def test_a_redraw_at_every_trial_is_a_shuffle():
    task = Task(TWO, schedule=[Block({"kitchen": 3, "garden": 2}, switch=1, redraw=True)])
    orders = Counter(map(tuple, laid_out(task, 2000)[0].tolist()))
    assert len(orders) == 10
    assert chisquare(list(orders.values())).pvalue > 0.001


def test_trials_start_uniformly_off_the_border():
    task = paper.study("sim1").task
    starts = Counter(map(tuple, task.grid.xy[laid_out(task, 200)[1].ravel()].tolist()))
    assert set(starts) == {(x, y) for x in range(1, 5) for y in range(1, 5)}
    assert chisquare(list(starts.values())).pvalue > 0.001


def test_a_grid_with_no_interior_starts_anywhere_but_on_the_goal():
    assert set(laid_out(Task(TWO[:1], size=(2, 2)), 30)[1].ravel()) == {1, 2, 3}


@pytest.mark.parametrize(
    ("side", "starts"), [(3, {0, 1, 2, 3, 5, 6, 7, 8}), (4, {6, 9, 10})], ids=["3x3", "4x4"]
)
def test_no_default_start_is_on_the_hidden_goal(side, starts):
    task = Task([Context(0, (1, 1), "UDLR.")], size=(side, side))
    assert set(laid_out(task, 40)[1].ravel()) == starts


@pytest.mark.parametrize("mapping", ["    ULRD", "ULRD    ", "UL    RD", "U LRD", "\tULRD"])
def test_spaces_that_look_like_keys_get_a_warning(mapping):
    with pytest.warns(UserWarning, match="of context 'a' has 4 keys.*write a dot"):
        assert Context("a", (0, 0), mapping).mapping == "ULRD"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mapping", ["u l r d", "ULRD ....", "U L R D . ."])
def test_spaces_between_keys_get_none(mapping):
    assert Context("a", (0, 0), mapping).mapping.startswith("ULRD")


def test_a_task_reads_iterators_as_it_does_lists():
    lists = {"walls": [(1, 3), (2, 3)], "starts": [(4, 4)], "schedule": ["garden", "kitchen"]}
    once = Task(
        iter(TWO),
        barriers=iter([zip([(1, 1)], [(1, 2)], strict=True)]),
        **{name: iter(value) for name, value in lists.items()},
    )
    assert once == Task(TWO, barriers=["1,1-1,2"], **lists)
    assert once.grid.open.sum() == 34


def test_scattered_goals_lie_in_different_quadrants_far_from_the_start():
    task = Task([Context(0, "A", "UDLR")], labels=["A", "B", "C"])
    _, starts, doors = laid_out(task, 50)
    start, doors = task.grid.xy[starts.ravel()], task.grid.xy[doors.reshape(-1, 3)]
    assert np.abs(doors - start[:, None]).sum(axis=2).min() == 3
    assert all(len(np.unique(trial // 3, axis=0)) == 3 for trial in doors)


def test_phases_and_exact_orders():
    schedule = ["garden", "kitchen", "garden", Block({"kitchen": 2}, phase="test")]
    trials = simulate(Task(TWO, size=(3, 3), schedule=schedule), Agent("joint"), runs=1).trials
    assert trials["context"].tolist() == ["garden", "kitchen", "garden", "kitchen", "kitchen"]
    assert trials["phase"].tolist() == ["training"] * 3 + ["test"] * 2
    assert trials["visit"].tolist() == [1, 1, 2, 2, 3]


def test_a_wrong_door_leads_back_to_the_first_room():
    study = paper.study("rooms", rooms=3, size=3)
    trials = simulate(study.task, study.agents["flat"], runs=3).trials
    assert (trials["reward"] == (trials["door"] == "A")).all()
    assert (trials["reward"] == 0).any()
    for _, run in trials.groupby("run"):
        assert ((run["context"] + 1) * run["reward"]).tolist() == [*run["context"].iloc[1:], 3]


def test_mutual_information():
    assert paper.study("sim1").task.mutual_information == pytest.approx(0)
    assert paper.study("sim2").task.mutual_information == pytest.approx(2)


@pytest.mark.parametrize(
    ("context", "options"),
    [
        (Context("a", (0, 0), "UDR."), {}),
        (Context("a", (0, 0), "UDLR"), {"walls": [(0, 1), (1, 0)]}),
        (
            Context("a", "A", "UDLR"),
            {"size": (4, 1), "labels": ["A", "B"], "doors": [(0, 0), (1, 0)]},
        ),
        (Context("a", "A", "UDL."), {"labels": ["A", "B"]}),
    ],
)
def test_an_unreachable_goal_is_refused(context, options):
    with pytest.raises(ValueError, match="'a' is unreachable"):
        Task([context], **options)


def test_a_start_on_the_goal_gets_a_warning():
    with pytest.warns(UserWarning, match="starts has the goal of context 'a'"):
        Task([Context("a", (1, 1), "UDLR.")], size=(3, 3), starts=[(0, 0), (1, 1)])
