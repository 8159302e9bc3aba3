"""Figures for the chapter on mutual information (Fig 5 left)."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from ctsl.analysis.prediction import bias
from ctsl.plots import style
from ctsl_book.information.dependence import overtaking

GAP = "Gap: joint − independent loss (bits)"
TINTS = ListedColormap(["#E4E4E4", "#F5CF7F", "#A9D8F3", "#9BD9C4"])
COLOURS = [style.INK, style.GREEN, style.PURPLE]


def sequences(rows: Mapping[str, str]) -> Figure:
    """Named sequences, as rows of tiles. A and 1 share a tint, as do B and 2, and so on."""
    symbols = pd.DataFrame({name: pd.Series(list(row)) for name, row in rows.items()}).T
    tints = symbols.map("A1B2C3D4".index, "ignore").rename(columns=lambda t: t + 1) // 2
    width = style.WIDTH if symbols.shape[1] > 24 else 4.9
    figure, ax = style.figure(width=width, height=0.7 + 0.3 * len(rows))
    texts = {"annot": symbols if symbols.shape[1] <= 40 else False, "fmt": "", "xticklabels": 4}
    sns.heatmap(tints, cmap=TINTS, vmin=0, vmax=3, linewidths=1, cbar=False, ax=ax, **texts)
    ax.set_xlabel("Context")
    ax.tick_params(length=0, labelrotation=0)
    return figure


def sweep(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """Fig 5 left: the gap against mutual information, for up to three named sweeps."""
    figure, ax = style.figure(width=4.4)
    lines(ax, {name: table.set_index("information").gap for name, table in tables.items()}, "os")
    ax.lines[0].set(markersize=11)  # so that it shows under the next
    ax.set_xlabel("Mutual information (bits)")
    ax.legend(frameon=False, loc="lower left")
    who_wins(ax)
    return figure


def bias_curves(alphas: Sequence[float], contexts: int) -> Figure:
    """Eq 14 against experience, for up to three values of alpha."""
    figure, ax = style.figure(width=4.4, height=2.6)
    seen = np.arange(contexts + 1)
    lines(ax, {f"α = {alpha:g}": pd.Series(bias(seen, alpha=alpha)) for alpha in alphas})
    ax.set(xlabel="Contexts seen", ylabel="Bias (probability)")
    return figure


def experience(gaps: pd.DataFrame) -> Figure:
    """The expected gap on the next context, for up to six values of m. Dots mark overtaking."""
    figure, ax = style.figure(width=4.9, height=3.6)
    shown = gaps[np.unique(np.linspace(0, gaps.shape[1] - 1, 6).round().astype(int))]
    colours = sns.color_palette("viridis", shown.shape[1] + 1)[:-1]
    named = shown[1:].rename(columns="m = {}".format).rename_axis(columns=None)
    sns.lineplot(named, palette=colours, errorbar=None, ax=ax)
    ahead = overtaking(shown)
    ax.scatter(ahead.where(ahead > 1), np.zeros(len(ahead)), color=colours, zorder=3)
    ax.set(xscale="log", xlabel="Contexts seen (log scale)")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    sns.move_legend(ax, "center left", bbox_to_anchor=(1, 0.5), frameon=False)
    who_wins(ax)
    return figure


def lines(ax: Axes, curves: Mapping[str, pd.Series], markers: str = "") -> None:
    """Up to three named curves against their indexes, over a line at zero."""
    marks, colours = list(markers) or False, COLOURS[: len(curves)]
    sns.lineplot(dict(curves), palette=colours, markers=marks, errorbar=None, ax=ax)
    ax.axhline(0, color=style.GREY, linewidth=0.8, zorder=1)
    ax.legend(frameon=False)


def who_wins(ax: Axes, *, side: str = "right") -> None:
    """Tint and name the two sides of zero on a plot of joint's loss minus independent's."""
    low, high = ax.get_ylim()
    room = 0.12 * (high - low)
    limits = {"independent": max(high, 0) + room, "joint": min(low, 0) - room}
    x = 0.985 if side == "right" else 0.015
    for (agent, limit), (y, va) in zip(
        limits.items(), [(0.98, "top"), (0.02, "bottom")], strict=True
    ):
        look = style.look(agent)
        ax.axhspan(0, limit, color=look.color, alpha=0.07, linewidth=0)
        text = f"{look.label} wins"
        ax.text(x, y, text, transform=ax.transAxes, ha=side, va=va, color=look.color, weight="bold")
    ax.axhline(0, color=style.GREY, linewidth=0.8, zorder=1)
    ax.set(ylim=(limits["joint"], limits["independent"]), ylabel=GAP)
