"""Figures for the chapter on where each strategy wins. Each takes a ``landscape.survey``."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ctsl.analysis.stats import Estimate
from ctsl.plots import style
from ctsl_book.map.landscape import values
from ctsl_book.shared.panels import finish

# Tints of the agents' colours, pale enough to write on.
SIDES = sns.blend_palette(["#5FA8D3", "white", "#EC9A5A"], as_cmap=True)
REGRET = sns.blend_palette(["white", "#CF8DB2"], as_cmap=True)
GAIN_OR_LOSS = sns.blend_palette(["#66C2A5", "white", "#CF8DB2"], as_cmap=True)
BITS = "Mutual information (bits)"


def advantage(found: pd.DataFrame) -> Figure:
    """Joint's advantage in the grid world, beside the advantage that its loss in bits predicts."""
    figure, axes = style.figure(1, 2, height=_height(found))
    lead, bits = found["advantage"], found["predicted"]
    panels = {
        "Simulated: steps saved by joint": (values(lead), lead.map(_label)),
        "Predicted: bits saved by joint": (bits, bits.map("{:z.2f}".format)),
    }
    for ax, (title, (numbers, labels)) in zip(axes, panels.items(), strict=True):
        reach = max(numbers.abs().max(), 0.01)
        _tiles(ax, numbers, labels, cmap=SIDES, vmin=-reach, vmax=reach)
        ax.set_title(title, fontsize=11)
    return figure


def against_prediction(found: pd.DataFrame) -> Figure:
    """Steps saved against bits saved, with a line for each number of contexts."""
    figure, ax = style.figure(width=4.8, height=3.8)
    points = found.assign(steps=values(found["advantage"])).reset_index()
    looks: dict[str, Any] = {"hue": "contexts", "style": "contexts", "palette": "flare"}
    sns.lineplot(points, x="predicted", y="steps", markers=True, errorbar=None, ax=ax, **looks)
    low, high = zip(*(lead.interval for lead in points["advantage"]), strict=True)
    ax.vlines(points["predicted"], low, high, color=style.GREY, linewidth=1, zorder=1)
    for line in (ax.axhline, ax.axvline):
        line(0, color="0.8", linewidth=0.8, zorder=0)
    ax.set(xlabel="Predicted: bits saved per context", ylabel="Simulated: steps saved per context")
    return finish(figure, title="Contexts")


def side_by_side(surveys: Mapping[str, pd.DataFrame]) -> Figure:
    """Joint's advantage in several surveys of the same tasks, on one scale."""
    leads = pd.DataFrame({title: found["advantage"] for title, found in surveys.items()})
    return _panels(leads, SIDES)


def regret(found: pd.DataFrame, agents: Sequence[str] = ()) -> Figure:
    """Each agent's regret over the map, on one scale."""
    regrets = found[[*agents] or [agent for agent in style.AGENTS if agent in found]]
    return _panels(regrets.rename(columns=lambda a: style.look(a).label.capitalize()), GAIN_OR_LOSS)


def _panels(estimates: pd.DataFrame, colours: Any) -> Figure:
    figure, axes = style.figure(1, estimates.shape[1], height=_height(estimates))
    most = max(0.1, *estimates.apply(values).abs().max())
    for ax, (title, each) in zip(axes, estimates.items(), strict=True):
        _tiles(ax, values(each), each.map(_label), cmap=colours, vmin=-most, vmax=most)
        ax.set_title(title, fontsize=11)
        ax.label_outer()
    return figure


def _tiles(ax: Axes, numbers: pd.Series, labels: pd.Series, **colours: Any) -> None:
    """A labelled tile for each task. Where there is none, the hatched ground shows."""
    grid, texts = (each.unstack("bits")[::-1] for each in (numbers, labels))
    ink = {"size": 9, "color": style.INK}
    grid = grid.rename(columns="{:.2g}".format)
    sns.heatmap(grid, annot=texts.to_numpy(), fmt="", annot_kws=ink, cbar=False, ax=ax, **colours)
    ax.patch.set(hatch="///", edgecolor="0.85")
    ax.set(xlabel=BITS, ylabel="Contexts")
    ax.tick_params(length=0, labelrotation=0)
    ax.spines[:].set_visible(True)


def _height(found: pd.DataFrame) -> float:
    return 1 + 0.55 * len(found.index.unique("contexts"))


def _label(found: Estimate) -> str:
    margin = f"\n± {found.interval[1] - found.value:.1f}" if found.se else ""
    return f"{found.value:z.1f}{margin}"
