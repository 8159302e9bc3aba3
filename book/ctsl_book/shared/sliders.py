"""What the sliders share. Each position of a slider is a *frame*, computed in advance."""

import numpy as np
from numpy.typing import ArrayLike

from ctsl.plots import style
from ctsl_book.shared import charts
from ctsl_book.shared.charts import panel, scale, series
from ctsl_book.shared.widget import Data, publish

LEVEL = 0.005  # bits: a gap that would print as 0.00
PLAIN, NEW = style.Look("", style.GREY), style.Look("", style.GREEN)
PREDICTORS = ("independent", "joint")


def gap_panel(across: str, gaps: ArrayLike, curves: list[Data]) -> Data:
    """Joint's loss minus independent's, over 0 to 1, with the winner named on each side of zero."""
    low, high = min(np.min(gaps), 0), max(np.max(gaps), 0)
    room = 0.2 * max(high - low, 0.1)
    sides = [
        series("text", 0.5, y, PLAIN._replace(label=f"{style.look(name).label} wins"))
        for name, y in zip(PREDICTORS, (high + room / 2, low - room / 2), strict=True)
    ]
    zero = series("line", [0, 1], [0, 0], PLAIN._replace(linestyle=":"))
    y = scale("Joint − independent (bits)", [low, high], margin=room)
    return panel("The gap in mean loss", scale(across, [0, 1]), y, [zero, *sides, *curves])


def outcome(gap: float) -> str:
    if abs(gap) < LEVEL:
        return "the two predictors are level"
    return f"the {PREDICTORS[int(gap < 0)]} predictor wins by {abs(gap):.2f} bits a context"


def frame(value: str, text: str, *layers: list[Data]) -> Data:
    return {"value": value, "text": text, "layers": layers}


def slider(name: str, panels: list[Data], frames: list[Data], start: int) -> None:
    text = frames[start]["text"]
    publish(
        "slider",
        name,
        {"label": name, "panels": panels, "frames": frames, "start": start},
        charts.draw(panels, frames[start]["layers"]),
        caption=f"**{name}.** {text} {frames[-1]['text'] if start < len(frames) - 1 else ''}",
        alt=f"Two panels. {panels[0]['title']}. {panels[1]['title']}. {text}",
    )
