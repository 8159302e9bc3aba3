"""Figures for the chapter on joint and independent clustering (Fig 1)."""

from collections.abc import Mapping

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ctsl.engine.task import Task
from ctsl.plots import style
from ctsl.plots.task import GOAL, KEY, draw_grid, draw_keys
from ctsl_book.crp.figures import CENTRED, NODE

# Fig 1 as graphs. Each node has a text, a place, a colour and the nodes that it points to.
Graph = dict[str, tuple[float, float, str, list[str]]]
POLICIES: Graph = {"π₁": (0.5, 0, "white", []), "π₂": (1.5, 0, "white", [])}
GRAPHS: dict[str, Graph] = {
    "independent": {
        "0": (0, 2, "white", ["φ₁", "R₁"]),
        "1": (1, 2, "white", ["φ₁", "R₁"]),
        "2": (2, 2, "white", ["φ₂", "R₁"]),
        "φ₁": (0, 1, KEY, ["π₁"]),
        "R₁": (1, 1, GOAL, ["π₁", "π₂"]),
        "φ₂": (2, 1, KEY, ["π₂"]),
    },
    "joint": {
        "0": (0, 2, "white", ["φ₁ and R₁"]),
        "1": (1, 2, "white", ["φ₁ and R₁"]),
        "2": (2, 2, "white", ["φ₂ and R₂"]),
        "φ₁ and R₁": (0.5, 1, "0.9", ["π₁"]),
        "φ₂ and R₂": (1.5, 1, "0.9", ["π₂"]),
    },
}


def schematic(task: Task) -> Figure:
    """Fig 1: how each agent sorts three contexts, above ``task``'s first mapping and goal."""
    figure, (top, (keys, floor)) = style.figure(2, 2, height=4.6, height_ratios=[1.35, 1])
    for ax, (agent, graph) in zip(top, GRAPHS.items(), strict=True):
        _draw_graph(ax, graph | POLICIES)
        ax.set_title(style.look(agent).label, color=style.look(agent).color, weight="bold")
    top[0].set_yticks([2, 1, 0], ["Contexts", "Clusters", "Policies"])
    first = task.contexts[0]
    draw_keys(keys, [first.mapping])
    keys.set(aspect=1.3)
    keys.set_title("A mapping, φ₁, by key", fontsize=10)
    draw_grid(floor, task.grid, marks={tuple(task.grid.xy[task.goals[0]]): "1"})
    floor.set_title("A reward function, R₁", fontsize=10)
    return figure


def sharing(panels: Mapping[str, pd.DataFrame]) -> Figure:
    """The chance that a new context is in an old cluster: a row per step, a column per belief."""
    figure, axes = style.figure(3, len(panels), height=4.2, sharex="col", sharey=True)
    for letter, column, (title, table) in zip("AB", axes.T, panels.items(), strict=True):
        for ax, belief in zip(column, table.columns, strict=True):  # apart, or lines would overlap
            look = style.look(belief.partition(":")[0].lower())
            line = {"color": look.color, "linestyle": look.linestyle, "drawstyle": "steps-post"}
            sns.lineplot(table[belief], errorbar=None, linewidth=2, ax=ax, **line)
            ax.set(ylabel=belief.replace(" ", "\n"), ylim=(-0.06, 1.06), yticks=[0, 0.5, 1])
            ax.grid(axis="y", color="0.9")
        column[0].set_title(f"{letter}. {title}", fontsize=10)
        column[-1].set_xlabel("Steps taken in context 2")
        column[-1].xaxis.set_major_locator(MaxNLocator(6, integer=True))
    figure.supylabel("Pr(context 2 is in an old cluster)", fontsize=10)
    return figure


def _draw_graph(ax: Axes, graph: Graph) -> None:
    boxes = {
        name: ax.text(x, y, name, bbox=NODE | {"facecolor": colour}, fontsize=11, **CENTRED)
        for name, (x, y, colour, _) in graph.items()
    }
    for name, (x, y, _, targets) in graph.items():
        for target in targets:
            start, end = (boxes[node].get_bbox_patch() for node in (name, target))
            arrow = {"arrowstyle": "-|>", "color": style.GREY, "patchA": start, "patchB": end}
            ax.annotate("", graph[target][:2], (x, y), arrowprops=arrow).set_in_layout(False)
    ax.set(xlim=(-0.35, 2.35), ylim=(-0.45, 2.25), xticks=[], yticks=[])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
