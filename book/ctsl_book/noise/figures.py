"""Figures for the chapter on noise (Fig 5 right)."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from ctsl.plots import style
from ctsl_book.information.figures import who_wins
from ctsl_book.noise.claims import crossovers

LOOKS = {  # green and orange, as in the paper
    "aligned": style.Look("Aligned", style.GREEN, "o", "-"),
    "shifted": style.Look("Shifted", style.ORANGE, "s", "--"),
}
SIDES = LinearSegmentedColormap.from_list("sides", [style.VERMILION, "white", style.BLUE])


def curves(panels: Mapping[str, pd.DataFrame], *, xlabel: str = "Noise, σ") -> Figure:
    """Fig 5 right: the gap against noise, with a titled panel for each procedure."""
    figure, axes = _panels(len(panels), height=3.6)
    colours = [look.color for look in LOOKS.values()]
    for ax, (title, gaps) in zip(axes, panels.items(), strict=True):
        at = crossovers(gaps).map("crosses at {:.2f}".format, na_action="ignore")
        notes = at.astype(object).fillna("never crosses")
        named = gaps[[*LOOKS]].set_axis(
            [f"{LOOKS[name].label}: {notes[name]}" for name in LOOKS], axis=1
        )
        sns.lineplot(named, palette=colours, markers=len(gaps) <= 50, errorbar=None, ax=ax)
        ax.set(title=title, xlabel=xlabel, xlim=(0, 1.02))
    limits = axes[0].get_ylim()
    for ax in axes:
        ax.set_ylim(limits)
        who_wins(ax, side="left")
        ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(0, 0.92), fontsize=9)
        ax.label_outer()
    return figure


def maps(panels: Mapping[str, pd.DataFrame]) -> Figure:
    """The gap over mutual information (columns) and noise (rows), at eleven levels of noise."""
    figure, axes = _panels(len(panels), height=3.6)
    reach = 1.3 * max(0.01, *(gaps.abs().max().max() for gaps in panels.values()))
    shades = {"cmap": SIDES, "vmin": -reach, "vmax": reach, "cbar": False}
    numbers = {"annot": True, "fmt": "+z.2f", "annot_kws": {"size": 9, "color": "black"}}
    for ax, (title, gaps) in zip(axes, panels.items(), strict=True):
        shown = gaps.iloc[:: -(len(gaps) // 10)]
        shown = shown.rename(index="{:.1f}".format, columns="{:.2f}".format)
        sns.heatmap(shown, ax=ax, **shades, **numbers)
        ax.set(title=title, xlabel="Mutual information (bits)", ylabel="Noise, σ")
        ax.tick_params(length=0, labelrotation=0)
        ax.label_outer()
    return figure


def _panels(count: int, height: float) -> tuple[Figure, Any]:
    width = style.WIDTH if count > 1 else 4.4
    figure, axes = style.figure(1, count, width=width, height=height, sharey=True, squeeze=False)
    return figure, axes[0]
