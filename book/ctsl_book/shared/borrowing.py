"""Whose goal a new context borrows, in Simulations 1 and 2."""

from collections.abc import Callable, Mapping
from functools import cache

import pandas as pd
from matplotlib.figure import Figure

from ctsl.analysis import curves
from ctsl.engine.task import Task
from ctsl.plots import style
from ctsl.plots.results import draw_curves
from ctsl.running.results import Results

EARLY = 12  # how many steps of a first visit `borrowing` follows


def borrowing(results: Results) -> dict[str, pd.DataFrame]:
    """How often a new context shares a reward cluster with the "right" goal, or only a "wrong" one.

    The curves are percentages of first visits, against the steps taken in them. A run's first
    context has nothing to borrow and is left out. A visit that has ended keeps its last value.
    """
    trial = ["agent", "run", "trial"]
    first = results.trials.query("visit == 1 and trial > 0 and agent != 'flat'")[trial]
    steps = results.steps[[*trial, "context", "reward_cluster"]].merge(first)
    steps["step"] = steps.groupby(trial).cumcount()
    wanted = first.merge(pd.Series(range(EARLY + 1), name="step"), how="cross")
    steps = wanted.merge(steps, how="left").ffill()
    lent = pd.Series(map(_lender(results.task), steps["context"], steps["reward_cluster"]))
    return {
        goal: curves.pool(steps.assign(share=100 * (lent == goal)), "share", by="step")
        for goal in ("right", "wrong")
    }


def _lender(task: Task) -> Callable[[float, str], str]:
    """A function that says what goal the rest of a context's cluster, such as "0+2", lends it."""

    @cache
    def lent(context: float, cluster: str) -> str:
        others = {task.goals[int(other)] for other in cluster.split("+") if int(other) != context}
        return "right" if task.goals[int(context)] in others else "wrong" if others else "none"

    return lent


def borrowed_goals(results: Results, shares: Mapping[str, pd.DataFrame]) -> Figure:
    """The curves of :func:`borrowing`, side by side."""
    figure, axes = style.figure(1, 2, height=3)
    titles = {"right": "Borrowing the right goal", "wrong": "Borrowing a wrong goal"}
    for ax, (goal, title) in zip(axes, titles.items(), strict=True):
        draw_curves(results, shares[goal], ax, xlabel="Steps taken in a new context")
        ax.set(title=title, ylabel="Share of new contexts (%)", ylim=(-3, 100))
    return figure
