"""Figures for the chapter on where the model breaks."""

import pandas as pd
from matplotlib.figure import Figure

from ctsl_book.shared import sweep_figures


def by_likelihood(table: pd.DataFrame, task: str, setting: str, *, paper: float) -> Figure:
    """Steps against a setting in one task, with a panel for each likelihood, on one scale."""
    rows = table[table["task"] == task]
    titles = rows["likelihood"].str.capitalize() + " likelihood"
    figure = sweep_figures.profile(rows.assign(task=titles), setting, paper=paper)
    lows, highs = zip(*(ax.get_ylim() for ax in figure.axes), strict=True)
    for ax in figure.axes:
        ax.set_ylim(min(lows), max(highs))
    return figure
