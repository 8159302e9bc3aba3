"""The curves, and the figures drawn from them, on results small enough to work out by hand."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.quiver import Quiver

from ctsl import Agent, Block, Context, MetaAgent, Results, Task, beliefs, plots, simulate
from ctsl_book.shared import curves

pytestmark = pytest.mark.filterwarnings("error")

A, B = (0, 0), (2, 2)
PAIRS = [(A, "UDLR"), (A, "DULR"), (B, "UDLR"), (B, "DULR"), (A, "UDLR")]
TASK = Task([Context(i, *pair, 1) for i, pair in enumerate(PAIRS)], size=(3, 3))
RECORDED = pd.read_csv(Path(__file__).parents[1] / "data/barriers.csv")


def results(*steps):
    """A run for each list of steps, which has the contexts in order."""
    rows = [(run, i, i, n) for run, each in enumerate(steps) for i, n in enumerate(each)]
    trials = pd.DataFrame(rows, columns=["run", "trial", "context", "steps"])
    trials = trials.assign(agent="joint", visit=1)
    runs = trials.groupby(["agent", "run"], as_index=False)["steps"].sum().assign(finished=True)
    return Results(TASK, runs, trials, None)


def test_the_figures_draw_the_means_of_the_steps():
    made = results([9, 2, 4, 1, 3], [5, 4, 2, 1, 1])
    drawn = plots.cumulative_steps(made).axes[0].lines[0].get_xydata()
    assert drawn.T.tolist() == [[1, 2, 3, 4, 5], [7, 10, 13, 14, 16]]
    assert plots.steps_by_visit(made).axes[0].lines[0].get_xydata().tolist() == [[1, 3.2]]
    assert plots.total_steps(made).axes[0].lines[0].get_xydata().tolist() == [[0, 16]]


def test_first_visits_are_sorted_by_what_had_been_met():
    found = curves.first_visits(results([10, 20, 30, 40, 50]))["joint"].droplevel("run")
    assert found.to_dict() == {
        "Neither": 10,
        "Goal only": 20,
        "Mapping only": 30,
        "Both, apart": 40,
        "Both, together": 50,
    }


def test_a_task_is_drawn_with_its_barriers_and_its_test_contexts_apart():
    schedule = [Block({0: 1, 1: 1, 2: 1}), Block({2: 1, 3: 1, 4: 1}, phase="test")]
    floor, links, _ = replace(TASK, schedule=schedule, barriers=["", "1,1-1,2"]).draw().axes
    assert [line.get_xydata().tolist() for line in floor.lines] == [[[0.5, 1.5], [1.5, 1.5]]]
    assert [line.get_linestyle() for line in links.lines] == ["-", "-", "-", "--", "--"]


def test_a_path_shows_the_moves_the_barriers_and_the_presses_that_went_nowhere():
    task = Task([Context("red", "A", "ULDR")], labels=["A", "B"])
    (ax,) = plots.path(task, RECORDED[:4]).axes
    (arrows,) = (drawn for drawn in ax.collections if isinstance(drawn, Quiver))
    assert np.c_[arrows.X, arrows.Y].round().tolist() == [[1, 1], [2, 1], [2, 2]]
    assert np.c_[arrows.U, arrows.V].tolist() == [[1, 0], [0, 1], [0, 1]]
    texts = {text.get_text(): np.round(text.get_position()).tolist() for text in ax.texts}
    assert (texts, len(ax.lines)) == ({"A": [2, 3], "B": [5, 0], "1": [1, 1]}, 2)
    plots.path(task, RECORDED[:1]).draw_without_rendering()
    plots.path(task, RECORDED[4:7])  # a later trial is not taken for an incomplete recording
    with pytest.raises(ValueError, match="one trial of one run, but it has 2"):
        plots.path(task, RECORDED[:7])


def test_the_figure_of_beliefs_shows_their_tables():
    made = simulate(replace(TASK, schedule=[0, 1, 0]), MetaAgent(), runs=2)
    tables = made.beliefs("meta")
    shown = plots.beliefs(tables).axes[2].collections[0].get_array().reshape(2, 3)
    pair = tables.pairs.query("belief == 'reward' and first == 0")["probability"]
    assert shown.filled(-1).tolist() == [[-1, pair.iloc[0], -1], [-1, -1, pair.iloc[1]]]
    with pytest.raises(ValueError, match="beliefs of one run"):
        plots.beliefs(beliefs(made.task, Agent("flat"), made.steps))


def test_one_trial_of_one_context_with_an_odd_name_can_be_drawn():
    made = simulate(Task([Context("$x^$", (0, 1), "U", 1)], size=(1, 2)), Agent("flat"), runs=1)
    plots.beliefs(made.beliefs("flat")).draw_without_rendering()
