"""Figures for the chapter on the CRP and entropy (S2 Fig)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ctsl.analysis.prediction import best_alpha, sequence_loss
from ctsl.plots import style
from ctsl_book.information.figures import LOOKS
from ctsl_book.shared.sequences import KINDS, skewed

GAIN = "Gain over a uniform guess (bits)"


def gains(table: pd.DataFrame, *, alpha: float) -> Figure:
    """S2 Fig: the CRP's gain, and the best alpha, against entropy."""
    figure, (left, right) = style.figure(1, 2, height=3.4, sharex=True)
    best = style.Look("Best α", style.GREEN, "o")
    fixed = style.Look(f"α = {alpha:g}", style.INK, "s", "--")
    style.line(left, table.entropy, table.best_gain, agent=best, markersize=3.5)
    style.line(left, table.entropy, table.gain, agent=fixed, markersize=2.5)
    left.axhline(0, color=style.GREY, linewidth=0.8, zorder=1)
    left.set(xlabel="Entropy (bits)", ylabel=GAIN)
    left.legend(frameon=False)

    bounded = np.isfinite(table.best_alpha)
    top = 4 * table.best_alpha[bounded].to_numpy().max(initial=10)
    style.line(right, table.entropy[bounded], table.best_alpha[bounded], agent=best, markersize=3.5)
    unbounded = table.entropy[~bounded]
    right.plot(unbounded, [top] * len(unbounded), "^", color=style.GREEN)
    right.annotate(
        "unbounded", (unbounded.min(), top), (-8, -3), textcoords="offset points", ha="right"
    )
    right.set(xlabel="Entropy (bits)", ylabel="Best α (log scale)", yscale="log")
    right.yaxis.set_major_formatter("{x:g}")
    right.minorticks_off()
    return figure


def landscape(ns: Sequence[int]) -> Figure:
    """The gain against alpha on up to three sequences. A dot marks a finite best alpha."""
    figure, ax = style.figure(height=3)
    alphas = np.geomspace(0.1, 1000, 200)
    for n, (colour, _, dash) in zip(ns, LOOKS, strict=False):
        tried = np.append(alphas, best_alpha(skewed(n), kinds=KINDS))
        gain = np.log2(KINDS) - sequence_loss(skewed(n), kinds=KINDS, alpha=tried)
        style.line(ax, alphas, gain[:-1], agent=style.Look(f"n = {n}", colour, "", dash))
        ax.plot(tried[-1], gain[-1], "o", color=colour)
    ax.axhline(0, color=style.GREY, linewidth=0.8, zorder=1)
    ax.set(xscale="log", xlabel="α (log scale)", ylabel=GAIN)
    ax.xaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    ax.legend(frameon=False, loc="lower right")
    return figure
