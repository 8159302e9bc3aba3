"""`rerun`, the forecasts of `replay`, and the tasks that `page` refuses."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ctsl import Agent, Context, MetaAgent, Task, page, paper, replay, rerun, simulate
from ctsl.engine import barriers
from ctsl_book.meta.arbitration import forecasts

CONTEXTS = [Context("x", "A", "UDLR", 2), Context("y", "B", "LRUD", 2)]
PLAIN = Task(CONTEXTS, labels=["A", "B"])
BARRED = replace(PLAIN, barriers=["1,1-1,2 2,1-2,2", "3,3-4,3"])
SIM1, ROOMS = paper.study("sim1").task, paper.study("rooms", rooms=3, size=3).task


def test_agents_meet_each_runs_own_trials_and_barriers():
    steps, met = simulate(BARRED, Agent("flat"), runs=2).steps, []
    steps = steps.assign(run=steps["run"].map({0: "Z", 1: "A"}), trial=steps["trial"] + 1)

    class Witness:
        def __init__(self, world):
            met.append(seen := [])
            self.seen = seen

        def policy(self, now):
            if now.starting:
                cells = [*now.cell, *now.doors["A"], *now.doors["B"]]
                self.seen.append([now.context, *cells, barriers.written(now.barriers)])
            return [0.25] * 4

        def learn(self, now, step):
            pass

    table = rerun({"A": PLAIN, "Z": replace(PLAIN, schedule=None)}, Witness, steps, repeats=2)
    firsts = steps.groupby(["run", "trial"], sort=False).first()
    recorded = firsts.filter(regex="context|^[xy]$|goal_|barriers").to_numpy().tolist()
    assert [trial for run in met for trial in run] == 2 * recorded
    for _, own in table.groupby("repeat"):
        pd.testing.assert_series_equal(
            own.set_index(["run", "trial"])["context"],
            firsts["context"],
            check_index_type=False,
            check_dtype=False,
        )


def test_a_models_reruns_take_as_long_as_its_own_runs():
    steps = simulate(SIM1, Agent("independent"), runs=40).steps
    again = rerun(SIM1, {"same": Agent("independent"), "other": Agent("joint")}, steps)
    extra = again.pivot_table("steps", "run", "agent", "sum").sub(steps.value_counts("run"), axis=0)
    assert extra["same"].any()  # it has dice of its own
    assert abs(extra["same"].mean()) < 3 * extra["same"].sem() < extra["other"].mean()


def test_rooms_come_in_the_recorded_order_whatever_the_agent_finds():
    made = simulate(ROOMS, Agent("flat"), runs=3)
    again = rerun(ROOMS, MetaAgent(), made.steps)
    assert again["context"].tolist() == made.trials["context"].tolist()
    assert again["reward"].tolist() != made.trials["reward"].tolist()


def test_settings_go_to_their_runs_and_more_repeats_change_no_earlier_one():
    steps = simulate(SIM1, Agent("flat"), runs=2).steps.query("trial < 2")
    agent = Agent("flat", beta={1: 0.0, 0: 50.0})
    few, more = (rerun(SIM1, agent, steps, repeats) for repeats in (2, 6))
    pd.testing.assert_frame_equal(few, more.query("repeat < 2"))
    assert more.groupby("run")["steps"].mean().idxmax() == 1
    assert not few.equals(rerun(SIM1, agent, steps, 2, seed=1))
    with pytest.raises(ValueError, match="repeats"):
        rerun(SIM1, agent, steps, 0)


def test_forecasts_are_those_of_the_counts():
    steps = simulate(SIM1, Agent("joint"), runs=1).steps
    both = forecasts(SIM1, steps, alpha=1)
    for kind, expected in zip(("joint", "independent"), both.T, strict=True):
        np.testing.assert_allclose(replay(SIM1, Agent(kind), steps)["forecast"], expected)
    meta = replay(SIM1, MetaAgent(), steps)
    np.testing.assert_allclose(meta["forecast"], both[:, 1] + meta["p_joint"] * (both @ [1, -1]))
    assert replay(SIM1, MetaAgent(unvisited=0.3), steps)["forecast"][0] == pytest.approx(0.3)


def test_only_a_door_is_expected_to_pay():
    steps = simulate(ROOMS, Agent("flat"), runs=1).steps.query("trial == 0")
    *on_the_way, at_the_door = replay(ROOMS, Agent("flat"), steps)["forecast"]
    assert (set(on_the_way), at_the_door) == ({0}, pytest.approx(1 / 3))


@pytest.mark.parametrize(
    ("task", "name", "words"),
    [
        (Task([Context(0, (0, 0), "UDLR.......")]), "a.html", "number of keys"),
        (replace(SIM1, size=(21, 6)), "a.html", "size"),
        (Task([Context(0, (0, 0), "UDLR", 1001)]), "a.html", "trials"),
        (replace(PLAIN, labels=["A", "B", "a long label"]), "a.html", "labels"),
        (Task([Context(name, (0, 0), "UDLR") for name in ("01", "1")]), "a.html", "spreadsheet"),
        (SIM1, "design.csv", "ends in .html"),
    ],
)
def test_a_page_that_cannot_be_made_is_refused_by_name(task, name, words, tmp_path):
    with pytest.raises(ValueError, match=words):
        page(task, tmp_path / name)
    assert not [*tmp_path.iterdir()]
