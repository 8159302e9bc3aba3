"""A picture of any task, in the spirit of Figs 2A and 3A, and the parts that it is made of."""

import textwrap
from collections.abc import Hashable, Mapping, Sequence
from string import ascii_uppercase
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import ConnectionPatch, Rectangle
from matplotlib.ticker import MaxNLocator

from ctsl.engine import checks
from ctsl.engine.grid import LETTERS, Cell, Grid
from ctsl.engine.task import Context, Task
from ctsl.plots import style
from ctsl.plots.style import short

ARROWS = dict(zip(LETTERS, ("↑", "↓", "←", "→", ""), strict=True))
START, GOAL, KEY, LATER = "#E4E4E4", "#FBDD96", "#CFE8F7", "#F2D3E4"
MOST_CONTEXTS, MOST_KEYS, MOST_LETTERS = 16, 14, 12  # what fits a page legibly


def draw_task(task: Task) -> Figure:
    """The grid, and lines from each context to its goal and to its mapping.

    Contexts whose lines meet share that goal or mapping. Test contexts, which are new after the
    first phase, are pink. A note says what is left out of a task too large to show whole.
    """
    contexts = checks.instance("task", task, Task).contexts[:MOST_CONTEXTS]
    goals = _goal_names(task, contexts)
    mappings = list(dict.fromkeys(context.mapping for context in contexts))
    keys = _keys_shown(mappings)
    span = max(len(contexts), len(goals), 5)
    figure, (floor, links, table) = style.figure(
        1, 3, height=1.2 + 0.3 * span, width_ratios=[1.9, 2.9, 2.2]
    )
    _draw_floor(floor, task, goals)
    heights = _spread(mappings, span)
    draw_keys(table, mappings, keys=keys, heights=list(heights.values()))
    table.set_title("Mappings, by key", fontsize=10)
    for ax in (links, table):
        ax.set_ylim(span, 0)
    _draw_links(links, table, contexts, goals, heights, _later(task))
    figure.supxlabel(_note(task, len(keys)), fontsize=9, color=style.GREY, parse_math=False)
    return figure


def draw_grid(
    ax: Axes,
    grid: Grid,
    *,
    marks: Mapping[Cell, str] | None = None,
    shaded: Sequence[int] = (),
    barriers: Sequence[Any] = (),
) -> None:
    """A grid with dark walls and barriers, a text on each marked cell, and some cells ``shaded``.

    Cell (x, y) is centred on the point (x, y), so that a path or a heat map can go on top.
    """
    shade = np.where(grid.open, np.isin(np.arange(grid.cells), shaded), 2).reshape(grid.size)
    x, y = (np.arange(side + 1) - 0.5 for side in grid.size)
    colours, lines = ListedColormap(["white", START, style.INK]), min(0.6, 6 / max(grid.size))
    ax.pcolormesh(x, y, shade.T, cmap=colours, vmin=0, vmax=2, edgecolors="0.7", linewidth=lines)
    for a, b in np.array(barriers):
        middle, across = (a + b) / 2, (b - a)[::-1] / 2
        ax.plot(*np.transpose([middle - across, middle + across]), color=style.INK, linewidth=3)
    for cell, text in (marks or {}).items():
        _badge(ax, *cell, text, GOAL, fontsize=9 if max(grid.size) < 10 else 7)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    ax.set(aspect="equal", xlabel="x", ylabel="y", label=style.DRAWING)
    ax.tick_params(length=0, labelsize=9, pad=5)
    ax.spines[:].set(visible=True, color="0.7")


def draw_keys(
    ax: Axes,
    mappings: Sequence[str],
    *,
    keys: Sequence[int] | None = None,
    heights: Sequence[float] | None = None,
) -> None:
    """A row for each mapping, such as "LUDR....", with an arrow on each key that makes a move.

    ``keys`` picks the columns. The rows are at y = 0, 1, ... from the top, or at ``heights``.
    """
    keys = range(len(mappings[0])) if keys is None else keys
    for y, mapping in zip(heights or range(len(mappings)), mappings, strict=True):
        for x, key in enumerate(keys):
            arrow = ARROWS[mapping[key]]
            colour = KEY if arrow else "white"
            ax.add_patch(
                Rectangle((x - 0.5, y - 0.38), 1, 0.76, fc=colour, ec="0.6", clip_on=False)
            )
            ax.text(x, y, arrow, ha="center", va="center", fontsize=12 if len(keys) < 11 else 10)
    ax.set(xlim=(-0.5, len(keys) - 0.5), ylim=(len(mappings) - 0.5, -0.5), yticks=[])
    ax.set_xticks(range(len(keys)), map(str, keys))
    ax.tick_params(length=0, labelsize=9 if len(keys) < 11 else 7)
    ax.xaxis.tick_top()
    ax.spines[:].set_visible(False)


def _goal_names(task: Task, contexts: Sequence[Context]) -> dict[Any, tuple[str, str]]:
    """Each goal's short mark for the grid, and its full name. Labels that never pay come last."""
    goals = list(dict.fromkeys([*(c.goal for c in contexts), *task.labels]))[:MOST_CONTEXTS]
    if task.labels and all(len(label) <= 2 for label in task.labels):
        return {label: (str(label), str(label)) for label in goals}
    return {
        goal: (letter, f"{letter}: {short(goal, 10)}")
        for letter, goal in zip(ascii_uppercase, goals, strict=False)
    }


def _later(task: Task) -> dict[Any, str]:
    """The contexts that the first phase lacks, each with the phase in which it is new."""
    first = {name: block.phase for block in task.blocks[::-1] for name in block.trials}
    return {name: phase for name, phase in first.items() if phase != task.blocks[0].phase}


def _keys_shown(mappings: Sequence[str]) -> list[int]:
    """All keys if they fit, or else the first of those that make a move in some mapping."""
    keys = range(len(mappings[0]))
    useful = [key for key in keys if any(mapping[key] != "." for mapping in mappings)]
    return list(keys) if len(keys) <= MOST_KEYS else (useful or list(keys))[:MOST_KEYS]


def _draw_floor(ax: Axes, task: Task, goals: dict[Any, tuple[str, str]]) -> None:
    cells = dict(zip(task.labels, task.doors or (), strict=False)) if task.labels else None
    marks = {
        goal if cells is None else cells[goal]: mark
        for goal, (mark, _) in goals.items()
        if not task.scattered
    }
    starts = {int(cell) for i in range(len(task.contexts)) for cell in task.start_cells(i)}
    layout = next(filter(None, task.barriers), ())
    draw_grid(ax, task.grid, marks=marks, shaded=list(starts), barriers=layout)
    ax.set_title("Goals in view" if task.labels else "Hidden goals", fontsize=10)


def _draw_links(
    ax: Axes,
    table: Axes,
    contexts: Sequence[Context],
    goals: dict[Any, tuple[str, str]],
    mapping_y: Mapping[Any, float],
    later: Mapping[Any, str],
) -> None:
    """Goals on the left and contexts in the middle, joined to each other and to the key table."""
    goal_y, context_y = (_spread(list(items), ax.get_ylim()[0]) for items in (goals, contexts))
    names = [short(context.name, MOST_LETTERS) for context in contexts]
    left, middle = 0.24, 0.64
    half = 0.02 + 0.0145 * max(map(len, names))  # lines stay level while they pass under a name
    for goal, y in goal_y.items():
        _badge(ax, left, y, goals[goal][1], GOAL, ha="right")
    for (context, y), name in zip(context_y.items(), names, strict=True):
        path = [goal_y[context.goal], y, y]
        dashes = "--" if context.name in later else "-"
        pen: dict[str, Any] = {"color": style.GREY, "linewidth": 1.2, "linestyle": dashes}
        ax.plot([left + 0.01, middle - half, middle + half], path, **pen)
        end = (-0.5, mapping_y[context.mapping])
        line = ConnectionPatch((middle + half, y), end, ax.transData, table.transData)
        line.set(**pen, in_layout=False)
        table.add_artist(line)
        _badge(ax, middle, y, name, LATER if context.name in later else "white")
    ax.set_title("Goals", x=left, ha="right", fontsize=10, loc="left")
    ax.set_title("Contexts", x=middle, fontsize=10)
    ax.set(xlim=(0, 1), zorder=1)
    ax.set_axis_off()


def _note(task: Task, keys: int) -> str:
    """How to read the grid, and what the picture leaves out."""
    notes = ["Trials start on a shaded cell."]
    notes += ["Dark cells are walls."] * bool(task.walls)
    notes += ["The goals are placed afresh on each trial."] * task.scattered
    notes += ["Thick lines are barriers."] * any(task.barriers)
    phases = " or ".join(repr(short(phase, 12)) for phase in sorted({*_later(task).values()}))
    notes += [f"Pink contexts, with dashed lines, are new in the phase {phases}."] * bool(phases)
    counts = {
        "layouts of barriers": (1, len(task.barriers)),
        "contexts": (MOST_CONTEXTS, len(task.contexts)),
        "labels": (MOST_CONTEXTS, len(task.labels)),
        "keys": (keys, task.keys),
    }
    cut = [f"{shown} of {n} {what}" for what, (shown, n) in counts.items() if shown < n]
    notes += [f"The picture shows only {' and '.join(cut)}."] * bool(cut)
    return textwrap.fill(" ".join(notes), 105)


def _spread(items: Sequence[Hashable], span: float) -> dict[Any, float]:
    """A height for each item, evenly spaced between 0 and ``span``."""
    return {item: (i + 0.5) * span / len(items) for i, item in enumerate(items)}


def _badge(ax: Axes, x: float, y: float, text: str, colour: str, **options: Any) -> None:
    box = {"boxstyle": "round,pad=0.25", "facecolor": colour, "edgecolor": style.GREY}
    ax.text(x, y, text, ha="center", va="center", size=9, bbox=box, parse_math=False).set(**options)
