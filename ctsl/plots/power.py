"""Power against the number of participants."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ctsl.engine import checks
from ctsl.plots import style
from ctsl.plots.results import legend, on_axes

COLUMNS = ["participants", "power", "low", "high"]
TARGET = 0.8  # the power that is conventionally enough


def power_curves(curves: Mapping[str, pd.DataFrame], *, ax: Axes | None = None) -> Figure:
    """Power against sample size, with 95% bands and a line at 80%.

    Args:
        curves: A dict from names to tables from :func:`~ctsl.analysis.power.power_curve`.
        ax: Axes to draw on, in place of a new figure.
    """
    tables = curves.values() if isinstance(curves, Mapping) and curves else [None]
    if not all(isinstance(c, pd.DataFrame) and {*COLUMNS} <= {*c} and len(c) for c in tables):
        raise checks.refusal("curves", "a dict from names to tables from power_curve", curves)
    figure, ax = on_axes(ax, len(curves))
    ax.axhline(TARGET, color=style.GREY, linewidth=0.8)
    looks = style.looks_for(curves)
    for name, look in looks.items():
        n, power, low, high = curves[name].sort_values("participants")[COLUMNS].to_numpy().T
        style.line(ax, n, power, (low, high), agent=look, markevery=0.12)
    ax.set(xlabel="Participants", ylabel="Power", xlim=(0, None), ylim=(0, 1.03))
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    legend(ax, looks.values(), columns_below=3)
    return figure
