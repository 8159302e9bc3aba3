"""The chart of a race. In a notebook it is a figure; in the page, data for chart.js.

This file also runs in the browser, so it imports only NumPy until a notebook asks for the figure.
"""

import builtins
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Data = dict[str, Any]

# The colours and dashes of ctsl.plots.style, and others that show in both themes.
LOOKS = {"flat": ("#707070", ":"), "independent": ("#0072B2", "-"), "joint": ("#D55E00", "--")}
SPARE = [("#009E73", "--"), ("#CC79A7", "-"), ("#E69F00", ":"), ("#56B4E9", "--")]


def counted(heats: int) -> Iterator[int]:
    """``range(heats)``, while the page says how far the race has got."""
    for heat in range(heats):
        vars(builtins).get("progress", id)(f"Heat {heat + 1} of {heats}…")
        yield heat


def chart(title: str, steps: Mapping[str, ArrayLike]) -> None:
    """Display a race. Each agent's ``steps`` are indexed [heat, context, visit]."""
    arrays = {str(name): np.asarray(each, dtype=float) for name, each in steps.items()}
    shapes = {each.shape for each in arrays.values()}
    if len(shapes) != 1 or len(shape := shapes.pop()) != 3 or shape[0] < 2 or 0 in shape:
        raise ValueError("a race needs an agent, a context and at least 2 heats, alike for all")
    race, alt = Race(arrays), "Steps per trial by visit, and the total steps of each heat."
    picture = Picture(title, race.panels(), race.finding(), alt)
    vars(builtins)["display"](picture)  # IPython's, or the page's


@dataclass(frozen=True)
class Race:
    steps: dict[str, NDArray[np.float64]]

    @property
    def totals(self) -> dict[str, NDArray[np.float64]]:
        return {name: each.sum(axis=(1, 2)) for name, each in self.steps.items()}

    def finding(self) -> str:
        """The result in words. Heats are paired, so a gap's error comes from their differences."""
        ranked = sorted(self.totals.items(), key=lambda item: item[1].mean())
        means = ", ".join(f"{name} {total.mean():,.0f}" for name, total in ranked)
        text = f"Mean steps in a run, over {len(ranked[0][1])} heats: {means}."
        for (ahead, fewer), (behind, more) in itertools.pairwise(ranked):
            gap = round(more.mean()) - round(fewer.mean())  # so that the numbers shown add up
            error = (more - fewer).std(ddof=1) / len(more) ** 0.5
            text += f" The gap from {ahead} to {behind} is {gap:,} (standard error {error:,.0f})."
            if np.array_equal(self.steps[ahead], self.steps[behind]):
                text += " They took the very same steps, so one line hides the other."
        return text

    def panels(self) -> list[Data]:
        """Steps by visit, and each heat's total, in the form of `ctsl_book.shared.charts`."""
        spare = itertools.cycle(SPARE)
        curves, dots = [], []
        for i, (name, total) in enumerate(self.totals.items()):
            look = LOOKS.get(name) or next(spare)
            means = self.steps[name].mean(axis=(0, 1))
            curves.append(series("line", np.arange(len(means)), means, look, name))
            dots.append(series("dots", i + np.linspace(-0.15, 0.15, len(total)), total, look))
            dots.append(series("line", [i - 0.3, i + 0.3], [total.mean()] * 2, (look[0], "-")))
        visits = [str(visit + 1) for visit in curves[0]["x"]]
        return [
            _panel("Visit to the context", visits, "Steps per trial", curves),
            _panel("Each heat, and the mean", [*self.steps], "Total steps in a run", dots),
        ]


@dataclass(frozen=True)
class Picture:
    """Panels in the form of `ctsl_book.shared.charts`, which a notebook or the page can display."""

    title: str
    panels: list[Data]
    finding: str
    alt: str

    def _repr_live_(self) -> Data:
        return {"title": self.title, "panels": self.panels, "finding": self.finding}

    def _ipython_display_(self) -> None:
        from ctsl.notebook import show
        from ctsl_book.shared import charts

        figure = charts.draw(self.panels, [[]] * len(self.panels))
        show(figure, caption=f"**{self.title}.** {self.finding}", alt=f"{self.alt} {self.finding}")


def series(kind: str, x: ArrayLike, y: ArrayLike, look: tuple[str, str], label: str = "") -> Data:
    points = {"x": np.asarray(x).tolist(), "y": np.asarray(y).tolist()}
    return {"kind": kind, "label": label, "colour": look[0], "dash": look[1], **points}


def axis(label: str, low: float, high: float) -> Data:
    """An axis with round ticks that covers a range."""
    step = next(
        m * 10**e for e in itertools.count() for m in (1, 2, 5) if 6 * m * 10**e >= high - low
    )
    ticks = [*range(int(low // step) * step, int(max(high, 1) + 0.999 * step) + 1, step)]
    return {
        "label": label,
        "limits": [ticks[0], ticks[-1]],
        "ticks": ticks,
        "texts": [*map(str, ticks)],
    }


def _panel(across: str, names: list[str], up: str, drawn: list[Data]) -> Data:
    places, top = [*range(len(names))], 1.03 * max(y for each in drawn for y in each["y"])
    x = {"label": across, "limits": [-0.5, len(names) - 0.5], "ticks": places, "texts": names}
    return {"title": "", "x": x, "y": axis(up, 0, top), "series": drawn}
