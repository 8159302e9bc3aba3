"""Charts as plain data, which both matplotlib and the book's chart.js can draw."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ctsl.plots import style
from ctsl_book.shared.widget import Data


def scale(label: str, values: ArrayLike, *, whole: bool = False, margin: float = 0) -> Data:
    """An axis with round ticks that covers ``values``, and ``margin`` beyond them."""
    low, high = np.min(values) - margin, np.max(values) + margin
    ticks = np.asarray(MaxNLocator(6, integer=whole, steps=[1, 2, 5, 10]).tick_values(low, high))
    if margin:
        ticks = ticks[(low <= ticks) & (ticks <= high)]
    limits = [low, high] if margin else [ticks[0], ticks[-1]]
    texts = [f"{round(tick, 6):zg}".replace("-", "−") for tick in ticks]
    return {"label": label, "limits": _short(limits), "ticks": _short(ticks), "texts": texts}


def categories(label: str, names: Sequence[str]) -> Data:
    """An axis with a name at each of 0, 1, ..."""
    count = len(names)
    return {"label": label, "limits": [-0.6, count - 0.4], "ticks": [*range(count)], "texts": names}


def series(kind: str, x: ArrayLike, y: ArrayLike, look: style.Look) -> Data:
    """A "line", "bars", "dots", or one "ring" or "text". A line with a label is in the legend."""
    drawn = {"label": look.label, "colour": look.color, "dash": look.linestyle}
    return {"kind": kind, "x": _short(x), "y": _short(y), **drawn}


def panel(title: str, x: Data, y: Data, fixed: Sequence[Data] = ()) -> Data:
    """Two axes, and the series that never change."""
    return {"title": title, "x": x, "y": y, "series": [*fixed]}


def draw(panels: Sequence[Data], layers: Sequence[Sequence[Data]]) -> Figure:
    """The panels side by side, each with its layer of further series on top."""
    width = style.WIDTH if len(panels) > 1 else 4.8
    figure, axes = style.figure(1, len(panels), width=width, squeeze=False)
    for ax, chart, layer in zip(axes[0], panels, layers, strict=True):
        for each in [*chart["series"], *layer]:
            _draw_series(ax, each)
        for axis, described in ((ax.xaxis, chart["x"]), (ax.yaxis, chart["y"])):
            axis.set_ticks(described["ticks"], described["texts"])
            axis.set_label_text(described["label"])
        ax.set(xlim=chart["x"]["limits"], ylim=chart["y"]["limits"])
        ax.set_title(chart["title"], fontsize=10)
        if ax.get_legend_handles_labels()[0]:
            ax.legend(frameon=False, ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.2))
    return figure


def _draw_series(ax: Axes, each: Data) -> None:
    x, y, colour = each["x"], each["y"], each["colour"]
    match each["kind"]:
        case "line":
            ax.plot(x, y, color=colour, linestyle=each["dash"], label=each["label"])
        case "bars":
            ax.bar(x, y, color=colour)
        case "dots":
            ax.plot(x, y, "o", color=colour, markersize=3.5)
        case "ring":
            ax.plot(x, y, "o", color=colour, markersize=10, fillstyle="none", clip_on=False)
        case "text":
            ax.annotate(each["label"], (x[0], y[0]), ha="center", va="center", fontsize=9)


def _short(values: ArrayLike) -> list[float]:
    """Numbers to three decimals, which is finer than a pixel and keeps the page small."""
    return np.atleast_1d(values).round(3).tolist()
