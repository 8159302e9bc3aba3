"""A reader's own class goes through the same loop as our agents."""

import copy
import functools
import pickle
import re
import sys

import numpy as np
import pandas as pd
import pytest

from ctsl import Agent, Context, Task, paper, plots, replay, simulate, sweep
from ctsl.analysis.scoring import compare, log_likelihood

TASK = Task([Context("a", (0, 0), "UDLR.", 2), Context("b", (2, 1), ".RLDU", 2)], size=(3, 3))
EVENTS = ["run", "trial", "context", "x", "y", "key", "move", "next_x", "next_y", "reward"]


class Habit:
    """Repeats its last key with the chance ``rate``, and otherwise presses any."""

    def __init__(self, world, rate=0.0):
        self.rate, self.keys = rate, world.keys
        self.last = np.full(world.keys, 1 / world.keys)

    def policy(self, now):
        return self.rate * self.last + (1 - self.rate) / self.keys

    def learn(self, now, step):
        self.last = np.eye(self.keys)[step.key]


@pytest.fixture(scope="module")
def steps():
    return simulate(TASK, functools.partial(Habit, rate=0.5), runs=3).steps


def test_the_same_policy_presses_the_same_keys():
    results = simulate(TASK, {"own": Habit, "ours": Agent("joint", epsilon=1)}, runs=60)
    own, ours = (rows[EVENTS].reset_index(drop=True) for _, rows in results.steps.groupby("agent"))
    pd.testing.assert_frame_equal(own, ours)
    assert not results.runs["capped"].any()
    legend = plots.kl_curves(results).axes[0].get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["ours"]


def test_it_sees_what_a_participant_sees_and_no_more():
    task, seen, worlds = paper.study("rooms", rooms=3, size=3).task, [], []

    class Diary(Habit):
        def __init__(self, world):
            super().__init__(world)
            worlds.append(world._asdict())

        def learn(self, now, step):
            seen.append((now.context, *now.cell, step.key, step.move, *step.next_cell, step.reward))
            assert now.doors == {"A": (2, 2), "B": (2, 0), "C": (0, 2)}
            starts.append(now.starting)

    starts = []
    steps = simulate(task, Diary, runs=1, max_steps=60).steps
    assert worlds == [{"keys": 8, "size": (3, 3), "walls": (), "labels": ("A", "B", "C")}]
    assert seen == list(steps[EVENTS[2:]].itertuples(index=False, name=None))
    assert starts == (~steps.duplicated("trial")).tolist()
    assert set(steps["agent"]) == {"Diary"}


def test_a_class_that_cannot_be_imported_runs_in_other_processes():
    notebook = {"__name__": "__main__"}
    exec("class Mine:\n    __init__ = lambda self, world: None", notebook)
    mine = notebook["Mine"]
    mine.policy, mine.learn = lambda self, now: [0.2] * 5, lambda self, now, step: None
    here, there = (simulate(TASK, mine, runs=60, n_jobs=n).steps for n in (1, 2))
    pd.testing.assert_frame_equal(here, there)


def test_replay_and_the_likelihood_match_the_closed_form(steps):
    before = steps.groupby("run")["key"].shift()
    p = np.where(before.isna(), 0.2, 0.3 * (steps["key"] == before) + 0.14)
    replayed = replay(TASK, functools.partial(Habit, rate=0.3), steps)
    assert np.exp(replayed["log_likelihood"]).to_numpy() == pytest.approx(p)
    scores = log_likelihood(TASK, Habit, steps, {"rate": [0.1, 0.3]}, lapse=0.05)
    expected = np.log(0.95 * p + 0.01 + 0 * steps["run"]).groupby(steps["run"]).sum()
    assert scores.query("rate == 0.3")["log_likelihood"].tolist() == pytest.approx(list(expected))


def test_a_grid_gives_each_agent_the_settings_that_it_takes(steps):
    agents, grid = {"own": Habit, "ours": Agent("joint")}, {"rate": [0, 0.5], "alpha": [1, 2, 3]}
    table = sweep(TASK, agents, grid, runs=3, n_jobs=1)
    assert table.groupby("agent").size().to_dict() == {"own": 6, "ours": 9}
    assert table.query("rate == 0.5")["steps"].tolist() == steps.groupby("run").size().tolist()
    with pytest.raises(
        ValueError, match="each name in grid must be one of 'rate', 'epsilon', not 'rat'"
    ):
        sweep(TASK, Habit, {"rat": [1]})


def test_a_class_without_epsilon_gets_the_same_lapses_as_one_that_has_it(steps):
    class Slipping(Habit):
        def __init__(self, world, rate, epsilon):
            super().__init__(world, rate * (1 - epsilon))

    agents, grid = {"without": Habit, "with": Slipping}, {"rate": [1], "epsilon": [0.1, 0.5]}
    scores = log_likelihood(TASK, agents, steps, grid, lapse=0.02)
    assert np.allclose(
        compare(scores).query("agent != 'chance'").groupby("run").log_evidence.std(), 0
    )
    with pytest.warns(UserWarning, match="cut short"):
        runs = sweep(TASK, agents, grid, runs=2, n_jobs=1, max_steps=200).set_index("agent")
    assert runs.loc["without", "steps"].tolist() == runs.loc["with", "steps"].tolist()


def test_a_value_fixed_by_partial_stays_fixed(steps):
    nested, grid = functools.partial(Habit, rate=0), {"rate": [0.3, 0.5]}
    scores = log_likelihood(TASK, {"full": Habit, "nested": nested}, steps, grid)
    fixed = scores.query("agent == 'nested'")
    assert np.allclose(fixed["log_likelihood"], fixed["at_chance"])
    assert (len(fixed), fixed["rate"].count(), scores["rate"].count()) == (3, 0, 6)
    with pytest.warns(UserWarning, match="grid does not vary rate"):
        log_likelihood(TASK, nested, steps, grid)


def test_the_tables_of_saved_results_always_come_back(monkeypatch):
    agents = {"class": Habit, "lambda": lambda world: Habit(world), "ours": Agent("joint")}
    results = simulate(TASK, agents, runs=2, max_steps=9)
    saved = pickle.dumps(results)
    assert copy.deepcopy(results).agents == copy.copy(results).agents == results.agents
    again = simulate(TASK, {"class": pickle.loads(saved).agents["class"]}, runs=2, max_steps=9)
    assert again.steps["key"].tolist() == results.steps.query("agent == 'class'")["key"].tolist()
    monkeypatch.delattr(sys.modules[__name__], "Habit")  # as in another process
    opened = pickle.loads(pickle.dumps(pickle.loads(saved)))
    for table in ("runs", "trials", "steps"):
        pd.testing.assert_frame_equal(getattr(opened, table), getattr(results, table))
    assert "Habit" in opened.agents["class"] and "lambda" in opened.agents["lambda"]
    assert len(opened.beliefs("ours").goals) > 0


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ([0.5, 0.5], "a chance for each of the 5 keys, not [0.5, 0.5]"),
        (3, "a chance for each of the 5 keys, not 3"),
        (None, "a chance for each of the 5 keys, not None"),
        ({0: 1.0}, "a chance for each of the 5 keys"),
        ([[0.2] * 5], "a chance for each of the 5 keys"),
        ([np.nan, 0.25, 0.25, 0.25, 0.25], "free of NaN and of negative chances, not nan"),
        ([-0.5, 0.5, 0.5, 0.5, 0], "free of NaN and of negative chances, not -0.5"),
        ([np.inf, 0, 0, 0, 0], "sum to 1, not inf"),
        ([0.25] * 5, "sum to 1, not 1.25"),
    ],
)
def test_a_bad_policy_is_refused_with_the_agent_the_run_and_the_step(steps, policy, cause):
    class Faulty(Habit):
        made = 0

        def __init__(self, world):
            super().__init__(world)
            self.left, Faulty.made = 2 if Faulty.made % 3 == 1 else np.inf, Faulty.made + 1

        def policy(self, now):
            self.left -= 1
            return policy if self.left < 0 else super().policy(now)

    with pytest.raises(ValueError, match=rf"^agent 'mine', run 1, step 2: .*{re.escape(cause)}"):
        simulate(TASK, {"mine": Faulty}, runs=3)
    with pytest.raises(ValueError, match=r"^agent 'Faulty', run P1, step 2: "):
        replay(TASK, Faulty, steps.assign(run="P" + steps["run"].astype(str)))


def test_an_exception_keeps_its_own_traceback():
    class Broken(Habit):
        def learn(self, now, step):
            return 1 / 0

    with pytest.raises(ZeroDivisionError) as caught:
        simulate(TASK, Broken, runs=2)
    assert "1 / 0" in str(caught.traceback[-1].statement)
    assert caught.value.__notes__ == ["This happened in agent 'Broken', run 0, step 0."]


def test_what_is_no_agent_is_refused():
    with pytest.raises(TypeError, match="must have a method policy"):
        simulate(TASK, lambda world: None)
    with pytest.raises(TypeError, match="the class itself"):
        simulate(TASK, {"made": Habit(TASK)})


def test_a_setting_cannot_have_the_name_of_a_column():
    with pytest.raises(ValueError, match="grid cannot vary 'steps'"):
        sweep(TASK, lambda world, steps: Habit(world), {"steps": [1, 2]})
