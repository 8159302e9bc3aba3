"""The paper's answer, in a figure narrow enough for a phone."""

from collections.abc import Mapping

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ctsl.plots import style
from ctsl.running.results import Results
from ctsl_book.fifteen.figures import draw_table
from ctsl_book.fifteen.worlds import table_of
from ctsl_book.why.figures import WIDTH


def flip(simulations: Mapping[str, Results]) -> Figure:
    """A row for each titled simulation: which goals go with which mappings, and who is quickest."""
    rows = len(simulations)
    options = {"width_ratios": [1, 3], "squeeze": False}
    figure, axes = style.figure(rows, 2, width=WIDTH, height=1.6 * rows, **options)
    for (pairs, race), (title, results) in zip(axes, simulations.items(), strict=True):
        draw_table(pairs, table_of(results.task))
        _draw_steps(race, results.runs)
        race.set_title(title, loc="left", fontsize=10, parse_math=False)
    race.set_xlabel("Key presses (fewer is better)")
    return figure


def _draw_steps(ax: Axes, runs: pd.DataFrame) -> None:
    """A bar for each agent's mean, with its 95% interval. The lowest is labelled in bold."""
    looks = style.agent_colors(runs) | {"errorbar": style.interval, "saturation": 1}
    sns.barplot(runs, x="steps", y="agent", legend=False, ax=ax, **looks)
    means = runs.groupby("agent", sort=False).steps.mean()
    for row, (name, mean) in enumerate(means.items()):
        label = f" {style.look(str(name)).label}: {mean:.0f}"
        ax.text(
            0, row, label, color="w", va="center", weight="bold" if mean == means.min() else None
        )
    ax.set(xlabel="", ylabel="", yticks=[])
