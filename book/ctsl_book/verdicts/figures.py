"""The figure for the page of verdicts: every printed number against ours."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ctsl.plots import style
from ctsl_book.audit.verdicts import Record
from ctsl_book.verdicts.replication import by_chapter

READINGS = {  # label, colour, marker, and offset within a row
    "ours": ("As the program has it", style.INK, "o", -0.17),
    "text": ("As the text has it", style.GREEN, "s", 0.17),
}
WORDS = {  # a row is named by the parts of its claim's id, and these need spelling out
    "sd": "SD",
    "sim1": "Sim 1",
    "sim2": "Sim 2",
    "meta": "Bayesian",
    "rl_meta": "RL",
    "bits": "bits in a step",
    "ratio": "flat's ratio",
    "example": "entropy of AAABCD",
}


def drawable(records: list[Record]) -> list[Record]:
    """The claims that set a number of ours beside a printed one, without repeats."""
    numbers = (r for r in records if r["printed_value"] and r["ours_value"] is not None)
    return [r for r in numbers if not r.get("repeats")]


def printed_against_ours(records: list[Record]) -> Figure:
    """One row for each printed number, with ours as a percentage of it."""
    rows: list[Record | str] = []
    for chapter, found in by_chapter(drawable(records)).items():
        rows += [found[0].get("title", chapter), *found]
    figure, ax = style.figure(height=1.2 + 0.185 * len(rows), width=4.4)  # it fits a phone
    across = ax.get_yaxis_transform()
    for y, row in enumerate(rows):
        if isinstance(row, str):
            ax.axhspan(y - 0.5, y + 0.5, color="#EDEDED", linewidth=0, zorder=2)
            ax.text(0.01, y, row, transform=across, va="center", weight="bold", size=9)
        else:
            name = ", ".join(WORDS.get(part, part) for part in row["id"].split(".")[1:])
            label = f"{name[0].upper()}{name[1:]}: {row['printed_value']:g}"
            ax.text(-0.01, y, label, transform=across, ha="right", va="center", size=9)
    for reading in READINGS:
        _points(ax, rows, reading)
    ax.axvline(100, color=style.GREY, linewidth=0.8, zorder=1)
    ax.set(xlabel="Ours (% of the printed value)", yticks=[])
    ax.set(xticks=range(0, 201, 50), xlim=(-4, 204), ylim=(len(rows) - 0.3, -0.5))
    handles = [
        Line2D([], [], label=label, color=colour, marker=marker, linestyle="")
        for label, colour, marker, _ in READINGS.values()
    ]
    figure.legend(handles=handles, loc="outside upper right", ncols=2, frameon=False, fontsize=9)
    return figure


def _points(ax: Axes, rows: list[Record | str], reading: str) -> None:
    """A value beyond the axis is drawn at its edge, as an arrowhead."""
    _, colour, marker, offset = READINGS[reading]
    for y, row in enumerate(rows):
        if isinstance(row, str) or row[f"{reading}_value"] is None:
            continue
        found = [row[f"{reading}_{part}"] for part in ("value", "low", "high")]
        value, *interval = 100 * np.array(found, dtype=float) / row["printed_value"]
        at = y + offset * bool(row["text"])
        shape = "<" if value < 0 else ">" if value > 200 else marker
        face = colour if row[f"{reading}_holds"] or row["departure"] else "white"
        ax.plot(interval, [at, at], color=colour, linewidth=1)
        ax.plot(np.clip(value, 0, 200), at, shape, color=colour, mfc=face, markersize=4)
