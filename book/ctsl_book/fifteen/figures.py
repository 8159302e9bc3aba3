"""The table of goals by mappings, and the still figures that are built round it."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from ctsl.plots import style
from ctsl.plots.task import GOAL
from ctsl_book.fifteen import forecast
from ctsl_book.fifteen.races import Race
from ctsl_book.fifteen.worlds import Counts

WIDTH = 4.4  # inches, which a phone shows whole
DOT = 3.5  # points


def draw_table(ax: Axes, counts: Counts) -> None:
    """A dot for each context, without the rows and columns that are empty."""
    used = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    rows, columns = used.shape
    edges = [np.arange(cells + 1) - 0.5 for cells in (columns, rows)]
    tints = ListedColormap(["0.95", GOAL])
    ax.pcolormesh(*edges, used > 0, cmap=tints, vmin=0, vmax=1, edgecolors="white")
    for (row, column), count in np.ndenumerate(used):
        across = column + (np.arange(count) - (count - 1) / 2) * 0.3
        ax.plot(across, [row] * count, "o", color=style.INK, markersize=DOT)
    ax.set_xticks(range(columns), [str(column + 1) for column in range(columns)])
    ax.set_yticks(range(rows), ascii_uppercase[:rows])
    ax.set(xlabel="Mapping", ylabel="Goal", aspect="equal", frame_on=False)
    ax.invert_yaxis()
    ax.tick_params(length=0, labelsize=9)


def tables(worlds: Mapping[str, Counts], height: float = 2.3) -> Figure:
    """Titled tables, side by side."""
    figure, axes = style.figure(1, len(worlds), width=WIDTH, height=height, squeeze=False)
    for ax, (title, counts) in zip(axes[0], worlds.items(), strict=True):
        draw_table(ax, counts)
        ax.set_title(title, fontsize=10)
        ax.set_anchor("N")
    return figure


def two_races(races: Mapping[str, Race]) -> Figure:
    """A row for each titled world: its table, the forecast, and how the agents did."""
    rows = len(races)
    figure, axes = style.figure(rows, 3, height=1.9 * rows, width_ratios=[2, 3, 3], squeeze=False)
    for (table, theory, grid), (title, race) in zip(axes, races.items(), strict=True):
        draw_table(table, race.counts)
        table.set_title(title, fontsize=10)
        _draw_bars(theory, forecast.totals(race.counts), ".1f")
        theory.set_title("The forecast", fontsize=10)
        theory.set_xlabel("Total surprise (bits)")
        _draw_bars(grid, race.means, ".0f", race.margins)
        grid.set_title("The agents on the grid", fontsize=10)
        grid.set_xlabel("Key presses")
    return figure


def lengths(counts: Counts, repeats: Sequence[int]) -> Figure:
    """A panel for each length of one world, with the surprise at each context as it arrives."""
    figure, axes = style.figure(1, len(repeats), sharey=True, height=2.9)
    for ax, times in zip(axes, repeats, strict=True):
        curves = forecast.curves(counts * times)
        lower = np.minimum(*curves.values())
        arrivals = np.arange(len(lower)) + 1
        for name, rival in zip(curves, reversed(curves.values()), strict=True):
            colour = style.look(name).color
            style.line(ax, arrivals, curves[name], agent=name, markevery=2 * times)
            is_lower = rival > lower
            shading = {"color": colour, "alpha": 0.25, "linewidth": 0, "interpolate": True}
            ax.fill_between(arrivals, curves[name], rival, where=is_lower, **shading)
            ax.axhline(forecast.floors(counts)[name], color=colour, linestyle=":", linewidth=1.2)
        winner = forecast.winner(counts * times)
        outcome = f"{winner} wins" if winner else "they are level"
        ax.set_title(f"{len(lower)} contexts: {outcome}", fontsize=10)
        ax.set(xlabel="Contexts, as they arrive", ylim=(0.5, 2.1))
        ax.locator_params("x", integer=True)
    axes[0].set_ylabel("Surprise (bits)")
    axes[-1].legend(frameon=False)
    return figure


def regrets(races: Mapping[str, Race]) -> Figure:
    """A row for each titled world: its table, and what each agent loses to the better one."""
    options = {"width_ratios": [2, 3], "squeeze": False}
    figure, axes = style.figure(len(races), 2, width=WIDTH, height=1.9 * len(races), **options)
    for (table, grid), (title, race) in zip(axes, races.items(), strict=True):
        draw_table(table, race.counts)
        table.set_title(title, fontsize=10)
        _draw_bars(grid, race.means, ".0f", race.margins)
        grid.sharex(axes[0, 1])
    grid.set_xlabel("Key presses beyond the\nbetter fixed agent's")
    return figure


def _draw_bars(
    ax: Axes, values: Mapping[str, float], spec: str, margins: Sequence[float] | None = None
) -> None:
    looks = [style.look(name) for name in values]
    colours = [look.color for look in looks]
    bars = ax.barh([look.label for look in looks], [*values.values()], xerr=margins, color=colours)
    ax.bar_label(bars, [f"{value:z{spec}}" for value in values.values()], padding=3, fontsize=9)
    ax.margins(x=0.25)
    ax.invert_yaxis()
    ax.tick_params(labelsize=9)
    ax.tick_params(axis="y", length=0)
