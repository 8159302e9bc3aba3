"""Figures for the chapter on noise (Fig 5 right)."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap
from matplotlib.figure import Figure

from ctsl.plots import style
from ctsl_book.information.figures import GAP, who_wins
from ctsl_book.noise.claims import crossovers

LOOKS = {  # green and orange, as in the paper
    "aligned": style.Look("Aligned", style.GREEN, "o", "-"),
    "shifted": style.Look("Shifted", style.ORANGE, "s", "--"),
}
SIDES = LinearSegmentedColormap.from_list("sides", [style.VERMILION, "white", style.BLUE])


def curves(panels: Mapping[str, pd.DataFrame], *, xlabel: str = "Noise, σ") -> Figure:
    """Fig 5 right: the gap against noise, with a titled panel for each procedure."""
    figure, axes = style.figure(1, len(panels), height=3.6, sharey=True, squeeze=False)
    for ax, (title, gaps) in zip(axes[0], panels.items(), strict=True):
        for name, at in crossovers(gaps).items():
            look = LOOKS[str(name)]
            label = f"{look.label}: " + (
                "never crosses" if np.isnan(at) else f"crosses at {at:.2f}"
            )
            marker = look.marker if len(gaps) <= 50 else ""
            style.line(ax, gaps.index, gaps[name], agent=look, label=label, marker=marker)
        ax.set(title=title, xlabel=xlabel, xlim=(0, 1.02))
    limits = axes[0, 0].get_ylim()
    for ax in axes[0]:
        ax.set_ylim(limits)
        who_wins(ax, side="left")
        ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(0, 0.92), fontsize=9)
    axes[0, 0].set_ylabel(GAP)
    return figure


def maps(panels: Mapping[str, pd.DataFrame]) -> Figure:
    """The gap over mutual information and noise. A black line marks where it is zero."""
    figure, axes = style.figure(1, len(panels), height=3.5, sharey=True, squeeze=False)
    reach = max(max(gaps.abs().max().max() for gaps in panels.values()), 0.01)
    norm = CenteredNorm(halfrange=reach)
    for ax, (title, gaps) in zip(axes[0], panels.items(), strict=True):
        grid = gaps.columns, gaps.index, gaps
        mesh = ax.pcolormesh(*grid, cmap=SIDES, norm=norm, shading="gouraud")
        below_one = gaps.iloc[:-1]  # at full noise a shared label makes the gap zero everywhere
        ax.contour(gaps.columns, below_one.index, below_one, levels=[0], colors=style.INK)
        for agent, (y, x) in {"Independent": (0.9, 0.03), "Joint": (0.04, 0.97)}.items():
            corner = gaps.to_numpy()[round(y * len(gaps)), -round(x)]
            if (corner > 0) == (agent == "Independent"):
                ax.text(x, y, f"{agent} wins", ha="right" if x > 0.5 else "left", weight="bold")
        ax.set(title=title, xlabel="Mutual information (bits)")
    axes[0, 0].set_ylabel("Noise, σ")
    figure.colorbar(mesh, ax=axes[0], label="Joint − independent loss (bits)")
    return figure
