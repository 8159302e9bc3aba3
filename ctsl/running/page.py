"""A task as one web page, in which a person plays it. The player itself is in ``ctsl/player``."""

import json
import os
import re
from itertools import accumulate, pairwise
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from ctsl.engine import barriers, checks
from ctsl.engine.grid import MOVES
from ctsl.engine.task import Task
from ctsl.engine.world import Course
from ctsl.running.rules import check_names, goal_columns

PLAYER = Path(__file__).parents[1] / "player"


def page(task: Task, path: str | os.PathLike[str], seed: int = 0, *, notes: bool = True) -> Path:
    """Write one HTML file in which a person plays the task, and return its path.

    It needs no server and sends nothing. It ends by saving a CSV that :func:`replay` reads, in
    which ``run`` is a random name. It also has the ``phase``, the number of the ``press``, its
    ``time`` since the start and ``reaction_time`` since the screen last changed, in seconds, and
    ``seen_before`` (1 if an earlier game in that browser had found a goal).

    Args:
        task: At most 10 keys, 20 cells a side, 1,000 trials and 8 characters in a label.
        path: The file to write, ending in ".html".
        seed: Everyone who plays this file meets the trials of run 0 of :func:`simulate` at this
            seed. For other trials, write a file for each person.
        notes: Whether the page remembers for the player what each key did and where the goal was.
    """
    data = describe(task, seed) | {"notes": checks.flag("notes", notes)}
    if (file := Path(path)).suffix.lower() not in (".html", ".htm"):
        raise checks.refusal("path", "a file name that ends in .html", str(path))
    parts = {file.name: file.read_text("utf-8") for file in PLAYER.iterdir()}
    text = Template(parts["page.html"]).substitute(
        style=parts["player.css"],
        scripts=parts["draw.js"] + parts["player.js"],
        task=json.dumps(data).replace("<", r"\u003c"),  # so that no name can end its element
    )
    file.write_text(text, "utf-8")
    return file


def describe(task: Task, seed: int, games: int = 1) -> dict[str, Any]:
    """The task's rules, and the trials of its first runs, as tables for the player."""
    check_names(checks.instance("task", task, Task))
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
