"""The look that all figures share. Nothing here changes matplotlib's global settings."""

import io
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY, GREY, INK = "#E69F00", "#56B4E9", "#707070", "#222222"
WIDTH = 7.0  # inches: 10-point text is legible when the figure fills a 700 px column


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

_SETTINGS: dict[Any, Any] = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.facecolor": "white",
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
}


class Picture(Figure):
    """A figure that a notebook can display without pyplot, and that needs no closing."""

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()


def look(agent: str) -> Look:
    """The look of an agent. One with a name of your own is drawn in black."""
    return AGENTS.get(agent, Look(agent, INK, "x"))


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
