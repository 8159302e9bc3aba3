"""Figures for the chapter on mutual information (Fig 5 left)."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ctsl.analysis.prediction import bias
from ctsl.plots import style
from ctsl_book.information.dependence import overtaking

GAP = "Joint loss − independent loss (bits)"
TINTS = ListedColormap(["#E4E4E4", "#F5CF7F", "#A9D8F3", "#9BD9C4"])
LOOKS = [(style.INK, "o", "-"), (style.GREEN, "s", "--"), (style.PURPLE, "D", ":")]


def sequences(rows: Mapping[str, str]) -> Figure:
    """Named sequences of equal length, as tiles. A and 1 share a tint, as do B and 2, and so on."""
    tints = np.array([["A1B2C3D4".index(symbol) // 2 for symbol in row] for row in rows.values()])
    length = tints.shape[1]
    figure, ax = style.figure(height=0.7 + 0.3 * len(rows))
    edges = np.arange(length + 1) + 0.5, np.arange(len(rows) + 1) - 0.5
    ax.pcolormesh(*edges, tints, cmap=TINTS, vmin=0, vmax=3, edgecolors="white", linewidth=1)
    for y, row in enumerate(rows.values()):
        for x, symbol in enumerate(row if length <= 40 else "", start=1):
            ax.text(x, y, symbol, ha="center", va="center", color=style.INK)
    ax.set_yticks(range(len(rows)), list(rows))
    ax.set_xlabel("Context")
    ax.invert_yaxis()
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 5, 10]))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return figure


def sweep(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """Fig 5 left: the gap against mutual information, for up to three named sweeps."""
    figure, ax = style.figure(height=3.6)
    for (label, table), look in zip(tables.items(), LOOKS, strict=False):
        style.line(ax, table.information, table.gap, agent=style.Look(label, *look))
    ax.lines[0].set(markersize=10, markerfacecolor="none")  # so that it shows under the next
    ax.set(xlabel="Mutual information between goal and mapping (bits)", ylabel=GAP)
    ax.legend(frameon=False, loc="lower left")
    who_wins(ax)
    return figure


def bias_curves(alphas: Sequence[float], contexts: int) -> Figure:
    """Eq 14 against experience, for up to three values of alpha."""
    figure, ax = style.figure(height=2.6)
    seen = np.arange(contexts + 1)
    for alpha, (colour, _, dash) in zip(alphas, LOOKS, strict=False):
        look = style.Look(f"α = {alpha:g}", colour, "", dash)
        style.line(ax, seen, bias(seen, alpha=alpha), agent=look)
    ax.axhline(0, color=style.GREY, linewidth=0.8)
    ax.set(xlabel="Contexts seen", ylabel="Bias (probability)")
    ax.legend(frameon=False, loc="lower right")
    return figure


def experience(gaps: pd.DataFrame) -> Figure:
    """The expected gap on the next context, for up to six values of m. Dots mark overtaking."""
    figure, ax = style.figure(height=4)
    ahead = overtaking(gaps)
    shown = np.unique(np.linspace(0, gaps.shape[1] - 1, 6).round().astype(int))
    for m, shade in zip(shown, np.linspace(0, 0.7, len(shown)), strict=True):
        colour, curve = colormaps["viridis"](shade), gaps[m][1:]
        ax.plot(curve.index, curve, color=colour, label=f"m = {m}")
        if ahead[m] > 1:
            ax.plot(ahead[m], 0, "o", color=colour)
    ax.set(xscale="log", xlabel="Contexts seen (log scale)", ylabel=GAP)
    ax.xaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    figure.legend(frameon=False, loc="outside right center")
    who_wins(ax)
    return figure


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
    ax.set_ylim(limits["joint"], limits["independent"])
