"""The public analyses and figures refuse bad arguments by name, and take any legal results."""

import numpy as np
import pandas as pd
import pytest

from ctsl import Agent, Context, MetaAgent, Task, plots, simulate
from ctsl.analysis import information, prediction, stats
from ctsl.analysis.power import power_curve
from ctsl.analysis.scoring import best_fit, compare, log_likelihood

pytestmark = pytest.mark.filterwarnings("error")

TINY = Task([Context("$x^$", (0, 1), "U", 1)], size=(1, 2))
DOORS = Task(
    [Context("<b>", "$a^$", "UDLR", 2), Context(7, "B", "LRUD", 1)],
    size=(2, 2),
    labels=["$a^$", "B"],
    doors=[(0, 0), (1, 1)],
)
FLAT, ODD_NAMES = Agent("flat"), ["$x^$", "<b>", "_mine", "long " * 30]
CURVE = power_curve([1, 2, 4], [2, 5])


def scores(**columns):
    return log_likelihood(TINY, FLAT, simulate(TINY, FLAT, runs=1).steps).assign(**columns)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("contrasts", lambda: power_curve(pd.DataFrame(np.ones((5, 3))), [5])),
        ("sample", lambda: stats.mean(["1", "2"])),
        ("sample", lambda: stats.sd(np.array([1j, 2]))),
        ("symbols", lambda: information.entropy(pd.Series([1, None], dtype="Int64"))),
        ("contexts, alpha", lambda: prediction.bias([1, 2], alpha=[1, 2, 3])),
        ("alpha, noise", lambda: prediction.sequence_loss([[1], [2]], kinds=2, alpha=[1, 2, 3])),
        ("log_likelihood", lambda: compare(scores(log_likelihood=-np.inf))),
        ("log_likelihood", lambda: best_fit(scores(log_likelihood="high"))),
        ("results", lambda: plots.kl_curves(simulate(TINY, FLAT, runs=1, record_steps=False))),
        ("results", lambda: plots.learning(CURVE)),
        ("curves", lambda: plots.power_curves({"none": CURVE[:0]})),
    ],
)
def test_the_error_names_the_argument(name, call):
    with pytest.raises((TypeError, ValueError), match=f"{name} must be"):
        call()


@pytest.mark.parametrize(
    ("task", "agents", "options"),
    [
        (TINY, FLAT, {"runs": 1}),
        (DOORS, MetaAgent(), {"runs": 2}),
        (DOORS, dict.fromkeys(ODD_NAMES, FLAT), {"runs": 2, "max_steps": 2}),
    ],
    ids=["one of everything", "meta-agent", "odd names, unfinished"],
)
def test_any_results_can_be_drawn_and_scored(task, agents, options):
    results = simulate(task, agents, **options)
    for figure in (task.draw(), plots.learning(results), plots.kl_curves(results)):
        figure.draw_without_rendering()
    assert "<b>" not in results._repr_html_()
    steps = results.steps[results.steps["agent"] == results.steps["agent"][0]]
    table = log_likelihood(task, {"$": FLAT, "meta": MetaAgent()}, steps, {"alpha": [0.5, 2]})
    assert compare(table)["probability"].sum() == pytest.approx(options["runs"])
    assert len(best_fit(table)) == 2 * options["runs"]


def test_many_series_can_be_told_apart_and_leave_room_for_the_data():
    names = [*ODD_NAMES[:3], *(f"agent {i}" for i in range(12))]
    results = simulate(TINY, dict.fromkeys(names, FLAT), runs=2)
    for figure in (plots.learning(results), plots.power_curves(dict.fromkeys(names, CURVE))):
        figure.draw_without_rendering()
        ax = figure.axes[0]
        legend = ax.get_legend()
        assert [text.get_text() for text in legend.get_texts()] == names
        assert len({(line.get_color(), line.get_marker()) for line in legend.get_lines()}) == 15
        assert not legend.get_window_extent().overlaps(ax.bbox)
        assert ax.bbox.height > 2 * figure.dpi
