"""Figures for the chapter on the Chinese restaurant process."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ctsl.engine.arrays import Ints
from ctsl.plots import style
from ctsl_book.crp import prior as crp
from ctsl_book.shared.words import chance

NODE = {"boxstyle": "round,pad=0.35", "facecolor": "white", "edgecolor": style.GREY}
CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}


def braces(partition: Sequence[int]) -> str:
    """A partition as text: (0, 1, 0) is "{0, 2} {1}", with spaces that keep it on one line."""
    clusters = (np.flatnonzero(np.equal(partition, k)) for k in dict.fromkeys(partition))
    text = " ".join("{" + ", ".join(map(str, members)) + "}" for members in clusters)
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def tree(alpha: float) -> Figure:
    """How the five partitions of three contexts arise, with Eq 5 on each branch."""
    figure, ax = style.figure(width=4.9, height=2.9)
    leaves = crp.partitions(3)

    def place(partition: tuple[int, ...]) -> tuple[int, float]:
        below = [i for i, leaf in enumerate(leaves) if leaf[: len(partition)] == partition]
        return len(partition) - 1, float(np.mean(below))

    for partition in [(0,), *crp.partitions(2), *leaves]:
        ax.text(*place(partition), braces(partition), bbox=NODE, **CENTRED)
        if parent := partition[:-1]:
            ends = np.array([place(parent), place(partition)])
            branch = crp.predictive(np.bincount(parent).tolist(), alpha)[partition[-1]]
            ax.plot(*ends.T, color=style.GREY, linewidth=1.2)
            x, y = ends.mean(axis=0)
            ax.text(x, y, chance(branch), backgroundcolor="white", **CENTRED)
    for y, leaf in enumerate(leaves):
        ax.text(2.6, y, chance(crp.prior(leaf, alpha), 3), weight="bold", **CENTRED)
    titles = {0: "Context 0", 1: "then 1", 2: "then 2", 2.6: "Prior"}
    for x, title in titles.items():
        ax.text(x, -0.9, title, **CENTRED)
    ax.set(xlim=(-0.35, 2.8), ylim=(4.4, -1.2))
    ax.set_axis_off()
    return figure


def cluster_counts(draws: Mapping[float, Ints]) -> Figure:
    """Clusters against contexts, from partitions of shape (draws, contexts) for each alpha."""
    figure, ax = style.figure(width=4.5)
    counts = {
        f"α = {alpha:g}": pd.DataFrame(np.maximum.accumulate(partitions, axis=1) + 1)
        for alpha, partitions in draws.items()
    }
    wide = pd.concat(counts, names=["alpha", "draw"])
    tidy = wide.melt(var_name="context", value_name="clusters", ignore_index=False).reset_index()
    lines: dict[str, Any] = {"hue": "alpha", "style": "alpha", "errorbar": ("pi", 80)}
    colours = [style.GREEN, style.INK, style.PURPLE]
    sns.lineplot(tidy, x=tidy.context + 1, y="clusters", palette=colours, ax=ax, **lines)
    ax.set(xlabel="Contexts met", ylabel="Clusters", ylim=(0, None))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    ax.legend(frameon=False, reverse=True, loc="upper left")
    return figure
