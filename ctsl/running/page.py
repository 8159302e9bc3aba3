"""A task as one web page, in which a person plays it. The player itself is in ``ctsl/player``."""

import json
import os
import re
from collections.abc import Sequence
from colorsys import rgb_to_hls
from itertools import accumulate, pairwise
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from ctsl.engine import barriers, checks
from ctsl.engine.grid import MOVES
from ctsl.engine.task import Task
from ctsl.engine.world import Course
from ctsl.tables.rules import check_names, goal_columns

PLAYER = Path(__file__).parents[1] / "player"
GOLDEN_ANGLE = 137.5  # in degrees; steps of this size spread any number of hues evenly


def page(
    task: Task,
    path: str | os.PathLike[str],
    seed: int = 0,
    *,
    notes: bool = True,
    instructions: str | None = None,
    closing: str | None = None,
) -> Path:
    """Write one HTML file in which a person plays the task, and return its path.

    It needs no server and sends nothing. It ends by saving a CSV that :func:`replay` reads. Its
    ``run`` is the name after ``?participant=`` in the address, or else a random one, and a further
    game under that name in that browser gains " (2)". It also has the ``phase``, the number of the
    ``press``, its ``time`` since the start and ``reaction_time`` since the screen last changed, in
    seconds, the ``page`` (this file's name), the ``seed``, and ``seen_before`` (1 if that player
    had pressed a key in another game of this page, in that browser).

    Args:
        task: At most 10 keys, 20 cells a side, 1,000 trials and 8 characters in a label, and no
            ``slip``. A context whose name has a colour in it, such as "blue", is painted in it.
        path: The file to write, ending in ".html".
        seed: Everyone who plays this file meets the trials of run 0 of :func:`simulate` at this
            seed. For other trials, write a file for each person.
        notes: Whether the page remembers for the player what each key did and where the goal was.
        instructions: Plain text in place of the first screen's, so it should name the keys.
        closing: Plain text in place of the last screen's, above the button that saves the table.
    """
    tables = describe(task, seed) | {"notes": checks.flag("notes", notes)}
    file = Path(path)
    if file.suffix.lower() not in (".html", ".htm"):
        raise checks.refusal("path", "a file name that ends in .html", str(path))
    data = {
        "tables": tables,
        "colours": colours(task.names),
        "columns": {"page": inert(file.name), "seed": str(int(seed))},  # a script would round it
        "instructions": None if instructions is None else checks.text("instructions", instructions),
        "closing": None if closing is None else checks.text("closing", closing),
    }
    text = Template((PLAYER / "page.html").read_text("utf-8")).substitute(
        style=(PLAYER / "player.css").read_text("utf-8"),
        scripts="".join(script.read_text("utf-8") for script in sorted(PLAYER.glob("*.js"))),
        task=json.dumps(data).replace("<", r"\u003c"),  # so that no text can end its element
    )
    file.write_text(text, "utf-8")
    return file


def colours(names: Sequence[str | int]) -> list[str]:
    """A CSS colour for each context: the one in its name, or else a hue apart from those."""
    named = [colour_in(str(name)) for name in names]
    taken = [360 * rgb_to_hls(*rgb)[0] for rgb in named if rgb and len(set(rgb)) > 1]
    hues = [i * GOLDEN_ANGLE % 360 for i in range(len(names) + 3 * len(taken))]
    hues.sort(key=lambda hue: any(abs((hue - other + 180) % 360 - 180) < 30 for other in taken))
    free = iter(hues)
    return [
        "#" + bytes(round(255 * part) for part in rgb).hex()
        if rgb
        else f"hsl({next(free):g} 60% 50%)"
        for rgb in named
    ]


def colour_in(name: str) -> tuple[float, ...] | None:
    """The red, green and blue of the first CSS colour that a word or two of the name spell."""
    from matplotlib.colors import CSS4_COLORS, to_rgb  # here, because it is slow to import

    words = re.findall("[a-z]+", name.lower())
    for spelt in [*map("".join, pairwise(words)), *words]:
        if spelt in CSS4_COLORS:
            rgb = to_rgb(CSS4_COLORS[spelt])
            too_pale = min(rgb) > 0.8  # to show which squares have been searched
            return tuple(0.8 * part for part in rgb) if too_pale else rgb
    return None


def describe(task: Task, seed: int, games: int = 1) -> dict[str, Any]:
    """The task's rules, and the trials of its first runs, as tables for the player."""
    check_names(checks.instance("task", task, Task))
    if task.slip:
        raise checks.refusal("for a page, slip", "0, because its keys cannot slip", task.slip)
    checks.whole("for a page, the number of keys", task.keys, 1, 10)
    checks.whole("for a page, each side of size", max(task.size), 1, 20)
    checks.whole("for a page, the number of trials", task.trials, 1, 1000)
    checks.whole("for a page, the length of labels", max(map(len, task.labels), default=0), 0, 8)
    drawn = Course(task, np.arange(games), 0).trials(checks.whole("seed", seed))
    phases = [block.phase for block in task.blocks for _ in range(len(block))]
    parts = accumulate((a != b for a, b in pairwise(phases)), initial=1)
    contexts = zip(task.names, task.goals.tolist(), task.moves.tolist(), strict=True)
    return {
        "size": task.size,
        "moves": MOVES,
        "successors": task.grid.successors.tolist(),
        "walls": np.flatnonzero(~task.grid.open).tolist(),
        "labels": task.labels,
        "goal_columns": goal_columns(task),
        "barriers": bool(task.barriers),
        "layouts": [
            {"pairs": [pair for pair in layout.tolist() if pair[0] >= 0]}
            | {"cell": barriers.written(barriers.pairs(task.grid, layout)) or "none"}
            for layout in task.layouts
        ],
        "rooms": task.schedule == "rooms",
        "islands": [{"name": n, "cell": inert(n), "goal": g, "moves": m} for n, g, m in contexts],
        "phases": [{"cell": inert(p), "part": n} for p, n in zip(phases, parts, strict=True)],
        "games": [[*zip(*(a[run].tolist() for a in drawn), strict=True)] for run in range(games)],
    }


def inert(name: str | int) -> str | int:
    """A name with a space in front, if a spreadsheet would run it or pandas take it as missing."""
    risky = isinstance(name, str) and re.match(r"(?i)[\s=+\-@#<]|(n/?a|nan|null|none)$", name)
    return f" {name}" if risky else name
