"""The look that all figures share. Nothing here changes matplotlib's global settings."""

import io
from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ctsl.analysis import stats
from ctsl.engine import checks

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY, GREY, INK = "#E69F00", "#56B4E9", "#707070", "#222222"
WIDTH = 7.0  # inches: 10-point text is legible when the figure fills a 700 px column
DRAWING = "drawing"  # the label of a panel that has axes, but plots no results
# Matplotlib's defaults are Type 3 fonts, which journals refuse, and outlines in place of letters.
REAL_TEXT: dict[Any, Any] = {"pdf.fonttype": 42, "ps.fonttype": 42, "svg.fonttype": "none"}


class Look(NamedTuple):
    """How a series is drawn. ``ax.plot(x, y, **look._asdict())`` applies it."""

    label: str
    color: str
    marker: str = ""
    linestyle: Any = "-"


AGENTS = {
    "flat": Look("Flat", GREY, "s", ":"),
    "independent": Look("Independent", BLUE, "o", "-"),
    "joint": Look("Joint", VERMILION, "^", "--"),
    "meta": Look("Meta-agent", GREEN, "D", "-."),
    "rl_meta": Look("RL meta-agent", PURPLE, "v", (0, (4, 1, 1, 1, 1, 1))),
}

# For agents with names of your own. The paper's three agents keep their colours to themselves.
SPARE = [(INK, "X", "-"), (ORANGE, "P", "--"), (SKY, "*", "-.")]
SPARE += [(PURPLE, "v", ":"), (GREEN, "D", "--"), ("#8C510A", "<", "-")]
DASHES = {"-": (), "--": (3.7, 1.6), "-.": (6.4, 1.6, 1, 1.6), ":": (1, 1.65)}  # for seaborn
LONGEST_NAME = 24

_SETTINGS: dict[Any, Any] = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.facecolor": "white",
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
}


class Picture(Figure):
    """A figure that a notebook can display without pyplot, and that needs no closing."""

    def savefig(self, fname: Any, **options: Any) -> None:
        """Save it as any figure, but with text that can be searched and edited."""
        # PdfPages writes its fonts later, under the global settings, and the two must agree.
        with mpl.rc_context({} if hasattr(fname, "savefig") else REAL_TEXT):
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()


def look(agent: str) -> Look:
    """The look of an agent. One with a name of your own is drawn in black."""
    return looks_for([agent])[agent]


def looks_for(names: Iterable[str]) -> dict[str, Look]:
    """A look for each name. When the spare colours run out, they return with other markers."""
    spare = (
        (colour, SPARE[(i + turn) % len(SPARE)][1], dashes)
        for turn in count()
        for i, (colour, _, dashes) in enumerate(SPARE)
    )
    return {
        name: AGENTS.get(name) or Look(short(name, LONGEST_NAME), *next(spare))
        for name in dict.fromkeys(names)
    }


def interval(values: ArrayLike) -> tuple[float, float]:
    """The 95% interval of a mean, for seaborn's ``errorbar=``. One value has none.

    Seaborn's own is a bootstrap, which changes each time that the figure is drawn.
    """
    return stats.mean(values).interval if np.size(values) > 1 else (np.nan, np.nan)


def agent_colors(table: pd.DataFrame) -> dict[str, Any]:
    """Keywords that make a seaborn plot of ``table`` colour its ``agent`` column as the book does.

    For example, ``sns.violinplot(runs, x="agent", y="steps", **agent_colors(runs))``.
    """
    if "agent" not in checks.instance("table", table, pd.DataFrame):
        raise checks.refusal("table", "a table with a column agent", list(table))
    looks = looks_for(table["agent"])
    return {"hue": "agent", "palette": {name: look.color for name, look in looks.items()}}


def agent_lines(table: pd.DataFrame) -> dict[str, Any]:
    """The same for ``sns.lineplot``, with each agent's marker and dashes, and 95% intervals."""
    colors, looks = agent_colors(table), looks_for(table["agent"])
    return colors | {
        "style": "agent",
        "markers": {name: look.marker for name, look in looks.items()},
        "dashes": {n: DASHES.get(look.linestyle, look.linestyle[-1]) for n, look in looks.items()},
        "errorbar": interval,
    }


def short(name: object, most: int) -> str:
    """A name on one line. A long one loses its middle, as names tend to differ at the ends."""
    text, half = " ".join(str(name).split()), most // 2
    return text if len(text) <= most else f"{text[:half]}…{text[1 - half :]}"


def figure(
    rows: int = 1, columns: int = 1, *, height: float = 3.2, width: float = WIDTH, **options: Any
) -> tuple[Figure, Any]:
    """An opaque figure and its axes, as from ``plt.subplots``, which takes the same options."""
    with mpl.rc_context(_SETTINGS):
        made = Picture(figsize=(width, height), facecolor="white", layout="constrained")
        return made, made.subplots(rows, columns, **options)


def line(
    ax: Axes,
    x: ArrayLike,
    y: ArrayLike,
    interval: tuple[ArrayLike, ArrayLike] | None = None,
    *,
    agent: str | Look,
    **options: Any,
) -> None:
    """A line in an agent's look, over a band from ``interval[0]`` to ``interval[1]``."""
    drawn = (look(agent) if isinstance(agent, str) else agent)._asdict()
    drawn |= {"markersize": 4.5, **options}
    ax.plot(x, y, **drawn)
    if interval is not None:
        ax.fill_between(x, *interval, color=drawn["color"], alpha=0.2, linewidth=0)
