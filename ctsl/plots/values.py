"""The values that a figure plots, read back from what is drawn, as a table for a spreadsheet.

Reading the drawing, and not the results behind it, works for any seaborn or Matplotlib call.
"""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.category import StrCategoryLocator
from matplotlib.collections import LineCollection, PathCollection, PolyCollection, QuadMesh
from matplotlib.colors import to_hex
from matplotlib.container import BarContainer, ErrorbarContainer
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D

from ctsl.plots.style import DRAWING

ALWAYS = ["figure", "panel", "series", "mark", "x_label", "x", "y_label", "y"]
IF_USED = ["interval_low", "interval_high", "z_label", "z"]
NOTHING = ("None", "none", "", " ")  # as a marker, or as a style of line


@dataclass
class Mark:
    """One row. An interval that belongs to no point has no ``y``."""

    artist: Any
    kind: str
    x: float
    y: float | None = None
    interval: tuple[float, float] | None = None
    z: float | None = None


def spreadsheet(figure: Figure, name: str, caption: str) -> str:
    """CSV with a row for each plotted value, or nothing if the figure is only a drawing.

    The first row also has the caption, which says what the marks and their intervals stand for.
    """
    panels = [ax for ax in figure.axes if _plots_values(ax)]
    rows = [{"figure": name} | row for ax in panels for row in _rows(ax, panels)]
    used = [column for column in IF_USED if any(row[column] is not None for row in rows)]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*ALWAYS, *used, "caption"])
    for row in rows:
        writer.writerow(map(_cell, [*(row[column] for column in ALWAYS + used), caption]))
        caption = ""
    return text.getvalue() if rows else ""


def _cell(value: Any) -> str:
    """A number to six figures, or text on one line that a spreadsheet will not run as a formula."""
    if not isinstance(value, str):
        return "" if value is None else f"{value:z.6g}"
    text = " ".join(value.split())
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def _plots_values(ax: Any) -> bool:
    is_plain = ax.name == "rectilinear" and ax.get_label() not in (DRAWING, "<colorbar>")
    return is_plain and ax.get_visible() and ax.axison


def _rows(ax: Any, panels: list[Any]) -> Iterator[dict[str, Any]]:
    """A panel that lies on its side is read upright, so that an interval is always about y."""
    bars = [each for each in ax.containers if isinstance(each, BarContainer)]
    has_rows = ax.yaxis.have_units() and not ax.xaxis.have_units()
    sideways = has_rows or any(each.orientation == "horizontal" for each in bars)
    axes = [ax.yaxis, ax.xaxis] if sideways else [ax.xaxis, ax.yaxis]
    shared = {"panel": _place(ax, panels), "x_label": _label(axes[0]), "y_label": _label(axes[1])}
    legends = [ax.get_legend(), *ax.figure.legends, *(other.get_legend() for other in panels)]
    entries = [text.get_text() for legend in filter(None, legends) for text in legend.get_texts()]
    x_names, y_names = (_names(axis, entries) for axis in axes)
    marks = _marks(ax, bars, slice(None, None, -1 if sideways else 1))
    series = {artist: _series(artist, legends) for artist in {mark.artist for mark in marks}}
    for mark in marks:
        is_category = axes[0].have_units() or mark.kind in ("bar", "violin")  # and may be dodged
        x = x_names.get(round(mark.x) if is_category else mark.x, mark.x)
        low, high = mark.interval or (None, None)
        bar = getattr(mark.artist, "colorbar", None)
        z_label = bar.ax.get_ylabel() or bar.ax.get_xlabel() if bar else "Value"
        z_label = "Width of the violin" if mark.kind == "violin" else z_label
        yield shared | {
            "series": series[mark.artist] or (x if is_category else ""),
            "mark": mark.kind,
            "x": x,
            "y": y_names.get(mark.y, mark.y) if mark.kind == "cell" else mark.y,
            "interval_low": low,
            "interval_high": high,
            "z_label": None if mark.z is None else z_label,
            "z": mark.z,
        }


def _marks(ax: Any, bars: list[BarContainer], upright: slice) -> list[Mark]:
    """All that is drawn at data's coordinates, which leaves out lines and shades for reference."""
    errors = [each for each in ax.containers if isinstance(each, ErrorbarContainer)]
    caps = [cap for each in errors for cap in each.lines[1]]
    rectangles = {bar for each in bars for bar in each}
    order = {artist: place for place, artist in enumerate(ax.get_children())}
    marks: list[Mark] = []
    for artist in order:
        if artist in caps or not artist.get_visible():
            continue
        if artist in rectangles:
            x = artist.get_center()[upright][0]
            height = (artist.get_width(), artist.get_height())[upright][1]
            marks.append(Mark(artist, "bar", x, height))
        elif isinstance(artist, PathCollection) and artist.get_offset_transform() == ax.transData:
            points = np.ma.filled(artist.get_offsets(), np.nan)[:, upright]
            marks += [Mark(artist, "point", x, y) for x, y in points]
        elif artist.get_transform() != ax.transData:
            continue
        elif isinstance(artist, Line2D):
            marks += _line(artist, np.asarray(artist.get_xydata())[:, upright])
            _name_box(marks)
        elif isinstance(artist, LineCollection):
            for ends in filter(len, artist.get_segments()):
                marks += _error_bar(artist, np.asarray(ends)[:, upright])
        elif isinstance(artist, PolyCollection):
            for path in artist.get_paths():
                marks += _filled(artist, np.asarray(path.vertices)[:, upright])
        elif isinstance(artist, QuadMesh | AxesImage):
            marks += _cells(artist)
    drawn = [mark for mark in marks if not np.isnan([mark.x, mark.y or 0]).any()]
    return _with_intervals(drawn, order)


def _line(line: Line2D, points: np.ndarray) -> list[Mark]:
    is_joined = line.get_linestyle() not in NOTHING and np.isfinite(points[:, 1]).sum() > 1
    if line.get_marker() not in NOTHING:
        return [Mark(line, "line" if is_joined else "point", x, y) for x, y in points]
    if not is_joined:
        return []
    has_caps = len(points) == 8 and np.isnan(points[[2, 5]]).any(axis=1).all()  # seaborn's
    bar = _error_bar(line, points[3:5] if has_caps else points)
    return bar or [Mark(line, "line", x, y) for x, y in points]


def _error_bar(artist: Any, ends: np.ndarray) -> list[Mark]:
    if len(ends) != 2 or ends[0, 0] != ends[1, 0]:
        return []
    return [Mark(artist, "interval", ends[0, 0], interval=(min(ends[:, 1]), max(ends[:, 1])))]


def _name_box(marks: list[Mark]) -> None:
    """Seaborn draws the box in a violin as two error bars and then a dash."""
    if [mark.kind for mark in marks[-3:]] == ["interval", "interval", "point"]:
        whiskers, box, median = marks[-3:]
        if median.artist.get_marker() in ("_", "|"):
            whiskers.kind = "whiskers"
            median.kind = "median and quartiles"
            median.interval = box.interval
            del marks[-2]


def _filled(artist: Any, outline: np.ndarray) -> list[Mark]:
    """A band, a violin or a stepped histogram. Its outline runs up one side and down the other."""
    if len(outline) < 5 or len(outline) % 2 == 0:
        return []
    half = len(outline) // 2
    x, y = outline[1:half].T
    other_x, other_y = outline[-2:half:-1].T
    if not np.array_equal(x, other_x):
        across = zip((x + other_x) / 2, y, abs(other_x - x), strict=True)
        is_violin = np.array_equal(y, other_y)
        return [Mark(artist, "violin", at, y, z=width) for at, y, width in across if is_violin]
    if len(x) > 2 and np.array_equal(x[1::2], x[2::2]):
        bins = zip((x[:-1:2] + x[1::2]) / 2, abs(other_y - y)[1::2], strict=True)
        return [Mark(artist, "histogram bin", centre, height) for centre, height in bins]
    edges = zip(x, np.minimum(y, other_y), np.maximum(y, other_y), strict=True)
    return [Mark(artist, "interval", at, interval=(low, high)) for at, low, high in edges]


def _cells(heat: Any) -> list[Mark]:
    values = np.ma.masked_invalid(heat.get_array())
    if values.ndim != 2:  # a picture, in colours of its own
        return []
    if isinstance(heat, QuadMesh):
        corners = np.asarray(heat.get_coordinates())
        xs = corners[0, :, 0]
        ys = corners[:, 0, 1]
    else:
        left, right, bottom, top = heat.get_extent()
        xs = np.linspace(left, right, values.shape[1] + 1)
        ys = np.linspace(bottom, top, values.shape[0] + 1)[:: -1 if heat.origin == "upper" else 1]
    return [
        Mark(heat, "cell", xs[column : column + 2].mean(), ys[row : row + 2].mean(), z=value)
        for (row, column), value in np.ma.ndenumerate(values)
    ]


def _with_intervals(marks: list[Mark], order: dict[Any, int]) -> list[Mark]:
    """Give each interval to a value at its x: one of its colour, and the last drawn before it."""
    colours = {artist: _colour(artist) for artist in {mark.artist for mark in marks}}
    values: dict[float, list[Mark]] = {}
    for mark in marks:
        if mark.kind in ("line", "point", "bar"):
            values.setdefault(round(mark.x, 9), []).append(mark)

    def distance(value: Mark, interval: Mark) -> tuple[bool, bool, int]:
        lag = order[interval.artist] - order[value.artist]
        return colours[value.artist] != colours[interval.artist], lag < 0, abs(lag)

    kept = []
    for mark in marks:
        near = values.get(round(mark.x, 9), []) if mark.kind == "interval" else []
        if free := [value for value in near if not value.interval]:
            min(free, key=lambda value: distance(value, mark)).interval = mark.interval
        else:
            kept.append(mark)
    return kept


def _colour(artist: Any) -> str:
    """Without its transparency, so that a band has the colour of its line."""
    if isinstance(artist, Line2D):
        return to_hex(artist.get_color())
    colours = np.reshape(getattr(artist, "get_facecolor", list)(), (-1, 4))
    if isinstance(artist, LineCollection):
        colours = np.reshape(artist.get_color(), (-1, 4))
    return to_hex(colours[0]) if len(np.unique(colours, axis=0)) == 1 else ""


def _series(artist: Any, legends: list[Any]) -> str:
    """An artist's own label, or else the entry of the nearest legend that looks most like it."""

    def unlike(handle: Any) -> int:
        looks = ("get_marker", "get_linestyle") if type(handle) is type(artist) is Line2D else ()
        return sum(getattr(handle, look)() != getattr(artist, look)() for look in looks)

    if (own := artist.get_label()) and not own.startswith("_"):
        return own
    colour = _colour(artist)
    for legend in filter(None, legends):
        entries = zip(legend.legend_handles, legend.get_texts(), strict=True)
        if alike := [entry for entry in entries if colour and _colour(entry[0]) == colour]:
            return min(alike, key=lambda entry: unlike(entry[0]))[1].get_text()
    return ""


def _names(axis: Any, entries: list[str]) -> dict[Any, str]:
    """The words that an axis has in place of numbers, with capitals as in a legend's entries."""
    formatter = axis.get_major_formatter()
    is_fixed = isinstance(axis.get_major_locator(), ticker.FixedLocator)
    is_worded = is_fixed and isinstance(formatter, ticker.FuncFormatter | ticker.FixedFormatter)
    if not (is_worded or isinstance(axis.get_major_locator(), StrCategoryLocator)):
        return {}
    ticks = axis.get_majorticklocs()
    spelling = {entry.lower(): entry for entry in entries}
    words = [spelling.get(word, word) for word in formatter.format_ticks(ticks)]
    return dict(zip(ticks, words, strict=True))


def _label(axis: Any) -> str:
    """An axis's label, which may be on a panel that shares it, or on the whole figure."""
    name = axis.axis_name
    sharing = getattr(axis.axes, f"get_shared_{name}_axes")().get_siblings(axis.axes)
    labels = [getattr(ax, f"get_{name}label")() for ax in [axis.axes, *sharing]]
    return next(filter(None, labels), getattr(axis.figure, f"get_sup{name}label")())


def _place(ax: Any, panels: list[Any]) -> str:
    """Where a panel is, and its title, or else the title at the top of its column."""
    place = _row_and_column(ax)
    heads = [each.get_title() for each in panels if _row_and_column(each) == (1, place[1])]
    where = "row {}, column {}".format(*place) if len(panels) > 1 else ""
    titles = [ax.get_title("left"), ax.get_title() or "".join(heads[:1])]
    return ": ".join(filter(None, [where, *titles]))


def _row_and_column(ax: Any) -> tuple[int, int]:
    cell = ax.get_subplotspec() and ax.get_subplotspec().get_topmost_subplotspec()
    return (cell.rowspan.start + 1, cell.colspan.start + 1) if cell else (1, 1)
