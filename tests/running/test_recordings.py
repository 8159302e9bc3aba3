"""Recordings as real experiments make them: barriers, keys of one's own, slips and gaps."""

import warnings
from dataclasses import replace
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from ctsl import Agent, Block, Context, MetaAgent, Task, replay, simulate
from ctsl.analysis.scoring import log_likelihood

pytestmark = pytest.mark.filterwarnings("error")

AGENT = Agent("independent")
BARRIERS = pd.read_csv(Path(__file__).parents[1] / "data/barriers.csv")
TASKS = {
    run: Task([Context("red", "A", mapping)], labels=["A", "B"])
    for run, mapping in {"P1": "ULDR", "P2": "LURD"}.items()
}
CONTEXTS = [Context(name, (0, 0), "LUDR.", 2) for name in ("red", "blue", "new")]
PLAIN = Task(CONTEXTS, size=(4, 4))
PHASED = replace(PLAIN, schedule=[Block({"red": 2, "blue": 2}), Block({"new": 2}, phase="test")])
STEPS = simulate(PHASED, AGENT, runs=3).steps.assign(run=lambda t: "P" + (t.run + 1).astype(str))


def test_barriers_may_stand_on_a_trials_first_row_or_on_all():
    replayed = replay(TASKS, AGENT, BARRIERS)
    everywhere = BARRIERS.assign(barriers=BARRIERS.groupby(["run", "trial"])["barriers"].ffill())
    assert_frame_equal(replay(TASKS, AGENT, everywhere), replayed)
    # P1 starts below a barrier, and next time on the same cell without one.
    assert replayed["q_up"][0] < replayed["q_right"][0]
    assert replayed["q_up"][4] > replayed["q_right"][4]


@pytest.mark.parametrize(
    ("row", "text", "cause"),
    [
        (0, None, "leads to .*is a barrier missing"),
        (1, "1,1-1,2", "the barriers change within a trial"),
        (4, "1,1-1,2", r"'up' from \(1, 1\) leads to \(1, 1\)"),
        (4, "1,1-3,3", "between neighbouring cells"),
        (4, "1;1", "written as in"),
    ],
)
def test_bad_barriers_are_named(row, text, cause):
    steps = BARRIERS.copy()
    steps.loc[row, "barriers"] = text
    with pytest.raises(ValueError, match=f"row {row} .*run 'P1': .*{cause}"):
        replay(TASKS, AGENT, steps)


def test_the_column_overrules_the_task_and_is_needed_only_to_choose():
    layouts = ["1,1-0,1 1,1-1,0", ""]
    one, two = replace(PLAIN, barriers=layouts[:1]), replace(PLAIN, barriers=layouts)
    steps = simulate(two, AGENT, runs=2).steps
    saved = pd.read_csv(StringIO(steps.to_csv()))
    for task in (PLAIN, two):
        assert np.allclose(replay(task, AGENT, saved)["kl_reward"], steps["kl_reward"])
    with pytest.warns(UserWarning, match="none of the task's layouts"):
        overruled = replay(replace(PLAIN, barriers=["2,2-2,3"]), AGENT, saved)
    assert_frame_equal(overruled, replay(two, AGENT, saved))
    with pytest.raises(ValueError, match="no column barriers"):
        replay(two, AGENT, steps.drop(columns="barriers"))
    steps = simulate(one, AGENT, runs=2).steps
    assert_frame_equal(
        replay(one, AGENT, steps.drop(columns="barriers")), replay(PLAIN, AGENT, steps)
    )


@pytest.mark.parametrize("agent", [Agent("joint", beta=[2, 3, 4, 5]), MetaAgent(beta=[2, 3, 4, 5])])
def test_a_task_for_each_run_equals_a_call_for_each(agent):
    tasks = {
        "007": PLAIN,
        "wide": Task([Context(1, "B", "UDLR", 2)], labels=[*"ABC"], barriers=["1,1-1,2"]),
        "own keys": replace(
            PLAIN, contexts=[replace(c, mapping=".RULD", goal=(3, 0)) for c in CONTEXTS]
        ),
        "doors": Task([Context(1, "A", "UDLR", 2)], labels=[*"AB"], doors=[(0, 0), (5, 5)]),
    }
    parts = [simulate(task, AGENT, runs=1).steps.assign(run=run) for run, task in tasks.items()]
    steps = pd.concat(parts, ignore_index=True).sort_values("trial", kind="stable")
    together = replay(tasks, agent, steps.replace({"run": {"007": 7}}))
    scores = log_likelihood(tasks, agent, steps, {"alpha": [1, 3]}).query("alpha == 1")
    for i, (run, task) in enumerate(tasks.items()):
        alone = replay(task, replace(agent, beta=2 + i), steps[steps["run"] == run])
        assert_frame_equal(together.loc[alone.index, alone.columns], alone, check_dtype=False)
        assert scores["log_likelihood"][i] == pytest.approx(alone["log_likelihood"].sum())
        assert scores["at_chance"][i] == pytest.approx(-len(alone) * np.log(task.keys))


@pytest.mark.parametrize(
    ("tasks", "message"),
    [
        ({"P1": TASKS["P1"]}, "row 7 .*run must be one of the keys of task, not 'P2'"),
        (TASKS | {"P1 ": PLAIN}, "the keys of task must be runs of different names"),
        (TASKS | {"P2": "LURD"}, "each value in it, must be a Task"),
    ],
)
def test_a_bad_dict_of_tasks_is_named(tasks, message):
    with pytest.raises((TypeError, ValueError), match=message):
        replay(tasks, AGENT, BARRIERS)


def with_other_keys(key):
    """``BARRIERS`` with a press of ``key`` before rows 0, 2 and 7."""
    slips = BARRIERS.loc[[0, 2, 7]].eval("next_x = x\nnext_y = y").assign(key=key, move="none")
    return pd.concat([slips.set_axis([-0.5, 1.5, 6.5]), BARRIERS]).sort_index()


def test_presses_of_other_keys_are_passed_over():
    agent, steps = MetaAgent(), with_other_keys(-1)
    replayed = replay(TASKS, agent, steps)
    assert replayed.loc[[-0.5, 1.5, 6.5]].isna().all(axis=None)
    assert np.allclose(
        replayed.dropna().astype(float), replay(TASKS, agent, BARRIERS).astype(float)
    )
    expected = log_likelihood(TASKS, agent, BARRIERS, scored=BARRIERS["x"] != 2)
    assert_frame_equal(log_likelihood(TASKS, agent, steps, scored=steps["x"] != 2), expected)
    for key in (4, "space", None):
        with pytest.warns(UserWarning, match=r"run 'P1': .*\(3 in all\).*as key -1"):
            assert_frame_equal(replay(TASKS, agent, with_other_keys(key)), replayed)


def renumbered(steps):
    return steps.assign(trial=steps.groupby("run")["trial"].rank("dense").astype(int) - 1)


def misspelt(trial):
    return lambda s: s.assign(run=s.run.mask((s.run == "P1") & (s.trial == trial), "P 1"))


GAPS = {
    "only the test": (
        lambda s: s[s.trial >= 4],
        "run 'P1': trial . comes where.*'P2', 'P3'.*scored=",
    ),
    "no first trial": (lambda s: s[s.trial != 0], "Are (earlier )?trials missing"),
    "no second trial": (lambda s: s[s.trial != 1], "comes where trial . is due"),
    "one run lacks one": (lambda s: s.query("run != 'P2' or trial > 0"), "run 'P2'.*missing"),
    "renumbered test": (lambda s: renumbered(s[s.trial >= 4]), "'new' for the phase 'training'"),
    "renumbered gap": (lambda s: renumbered(s[s.trial != 1]), "Are (earlier )?trials missing"),
    "no goals": (lambda s: s[s.reward == 0], "ends before it reaches a goal"),
    "only goals": (lambda s: s[s.reward == 1], "which is not a start"),
    "first misspelt": (misspelt(0), "run 'P1'.*misspelt"),
    "last misspelt": (misspelt(5), "run 'P 1'.*misspelt"),
    "three as one": (
        lambda s: s.assign(run="all", trial=s.groupby(["run", "trial"]).ngroup()),
        "one more than the task's 6 trials.*a run of their own",
    ),
}


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize(("change", "message"), GAPS.values(), ids=GAPS)
def test_an_incomplete_recording_gets_one_warning(change, message, first):
    steps = change(STEPS).eval(f"trial = trial + {first}")
    with pytest.warns(UserWarning, match=rf"steps, row \d+ .*{message}") as caught:
        assert len(replay(PHASED, AGENT, steps)) == len(steps)
    assert [warning.filename for warning in caught] == [__file__]


def test_a_lost_first_trial_is_noticed_without_phases():
    with pytest.warns(UserWarning, match="trial 1 comes where trial 0 is due"):
        log_likelihood(PLAIN, AGENT, STEPS[STEPS["trial"] > 0])


@pytest.mark.parametrize("numbering", ["trial", "trial + 1"])
def test_complete_runs_and_those_that_stop_early_get_none(numbering):
    rooms = Task(
        [Context(i, "A", "LR") for i in range(3)],
        size=(3, 1),
        labels=["A", "B"],
        doors=[(0, 0), (2, 0)],
        schedule="rooms",
    )
    stopped = STEPS.query("run != 'P2' or trial < 3")[:-1]
    for task, steps in (PHASED, stopped), (rooms, simulate(rooms, AGENT, runs=3).steps):
        renamed = steps.eval(f"trial = {numbering}")
        assert_frame_equal(replay(task, AGENT, renamed), replay(task, AGENT, steps))


ROOMS = Task(
    [Context(i, label, "UDLR") for i, label in enumerate("ABC")],
    size=(3, 3),
    labels=list("ABC"),
    doors=[(0, 0), (2, 2), (0, 2)],
    schedule="rooms",
)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda s: s.assign(trial=s.groupby(["run", "trial"]).ngroup(), run=0),
            "last room has paid",
        ),
        (lambda s: renumbered(s[s.context > 0]), "not in the room that is due, 0"),
    ],
)
def test_rooms_out_of_order_get_a_warning(change, message):
    steps = simulate(ROOMS, AGENT, runs=3).steps
    with warnings.catch_warnings(action="error"):
        replay(ROOMS, AGENT, steps)
        replay(ROOMS, AGENT, steps.assign(trial=steps.trial + 1))
    with pytest.warns(UserWarning, match=message):
        replay(ROOMS, AGENT, change(steps))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("nothing", [0, False, "none"])
def test_trials_from_one_may_stop_one_short_and_barriers_may_be_written_as_none(nothing):
    steps = STEPS[STEPS.trial < PHASED.trials - 1]
    typed = steps.assign(trial=steps.trial + 1, barriers=nothing)
    pd.testing.assert_frame_equal(replay(PHASED, AGENT, typed), replay(PHASED, AGENT, steps))
