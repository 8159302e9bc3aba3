"""Figures for the chapter on the CRP and entropy (S2 Fig)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from ctsl.analysis.prediction import best_alpha, sequence_loss
from ctsl.plots import style
from ctsl_book.information.figures import COLOURS, lines
from ctsl_book.shared.sequences import KINDS, skewed

GAIN = "Gain over a uniform guess (bits)"


def gains(table: pd.DataFrame, *, alpha: float) -> Figure:
    """S2 Fig: the CRP's gain, and the best alpha, against entropy."""
    figure, (left, right) = style.figure(1, 2, height=3.4, sharex=True)
    curves = table.set_index("entropy")
    lines(left, {f"α = {alpha:g}": curves.gain, "Best α": curves.best_gain})
    left.set(xlabel="Entropy (bits)", ylabel=GAIN)

    bounded = np.isfinite(table.best_alpha)
    top = 4 * table.best_alpha[bounded].to_numpy().max(initial=10)
    sns.scatterplot(curves.best_alpha[bounded.to_numpy()], color=style.GREEN, s=14, lw=0, ax=right)
    unbounded = table.entropy[~bounded]
    label = "Infinite (y is only where it is drawn)"
    right.plot(unbounded, [top] * len(unbounded), "^", color=style.GREEN, label=label)
    right.annotate(
        "infinite", (unbounded.min(), top), (-8, -3), textcoords="offset points", ha="right"
    )
    right.set(xlabel="Entropy (bits)", ylabel="Best α (log scale)", yscale="log")
    right.yaxis.set_major_formatter("{x:g}")
    right.minorticks_off()
    return figure


def landscape(ns: Sequence[int]) -> Figure:
    """The gain against alpha on up to three sequences. A dot marks a finite best alpha."""
    figure, ax = style.figure(width=4.4, height=3)
    alphas = np.geomspace(0.1, 1000, 200)

    def gain(n: int, alpha: Any) -> Any:
        return np.log2(KINDS) - sequence_loss(skewed(n), kinds=KINDS, alpha=alpha)

    lines(ax, {f"n = {n}": pd.Series(gain(n, alphas), alphas) for n in ns})
    for n, colour in zip(ns, COLOURS, strict=False):
        ax.plot(best_alpha(skewed(n), kinds=KINDS), gain(n, "best"), "o", color=colour)
    ax.set(xscale="log", xlabel="α (log scale)", ylabel=GAIN)
    ax.xaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    ax.legend(frameon=False, loc="lower right")
    return figure
