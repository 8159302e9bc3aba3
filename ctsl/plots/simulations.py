"""The figure that explains Simulations 1 and 2: whose goal a new context borrows."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from ctsl.plots import style
from ctsl.plots.results import draw_curves
from ctsl.running.results import Results


def borrowed_goals(results: Results, shares: Mapping[str, pd.DataFrame]) -> Figure:
    """The curves of :func:`ctsl.paper.simulations.borrowing`, side by side."""
    figure, axes = style.figure(1, 2, height=3)
    titles = {"right": "Borrowing the right goal", "wrong": "Borrowing a wrong goal"}
    for ax, (goal, title) in zip(axes, titles.items(), strict=True):
        draw_curves(results, shares[goal], ax, xlabel="Steps taken in a new context")
        ax.set(title=title, ylabel="Share of new contexts (%)", ylim=(-3, 100))
    return figure
