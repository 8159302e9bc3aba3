"""A task from a table with one row per context."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from ctsl.engine import checks
from ctsl.engine.grid import Cell, Grid
from ctsl.engine.schedule import Block, Name
from ctsl.engine.task import Context, Task
from ctsl.running.tables import Table

COLUMNS = ("context", "goal_x", "goal_y", "mapping", "trials")


def task_from_table(
    frame: pd.DataFrame,
    size: tuple[int, int] = (6, 6),
    *,
    walls: Sequence[Cell] = (),
    starts: Sequence[Cell] | None = None,
    phase: str | None = None,
) -> Task:
    """A hidden-goal task from the columns context, goal_x, goal_y, mapping and trials.

    Letter case, spaces, empty rows, extra columns and whole numbers written as floats make no
    difference. ``size``, ``walls`` and ``starts`` are as in :class:`Task`.

    Args:
        frame: One row per context. A mapping has a letter per key, as in ``"LUDR...."``.
        phase: The name of a column that puts each row in a phase, such as training or test.
            Phases run in the order in which they first appear, and are named in lower case.
            A context may be in several, with the same goal and mapping. Without ``phase``, all
            the rows are one training phase.
    """
    grid = Grid(size, walls)  # type: ignore[arg-type]
    extra = [] if phase is None else [checks.text("phase", phase)]
    table = Table("frame", frame, [*COLUMNS, *extra])
    names, mappings = table.values("context"), table.values("mapping")
    x, y = table.whole("goal_x", grid.size[0]), table.whole("goal_y", grid.size[1])
    trials = table.values("trials")
    phases = table.values(phase) if phase else ["training"] * len(names)
    contexts: dict[str, Context] = {}
    blocks: dict[str, dict[Name, int]] = {}
    for row, name in enumerate(names):
        try:
            context = Context(name, (int(x[row]), int(y[row])), mappings[row], trials[row])
            first = contexts.setdefault(checks.plain(name), context)
            block = blocks.setdefault(checks.plain(phases[row]), {})
            if first.name in block:
                raise ValueError(f"context {name!r} is listed twice")
            if replace(context, name=first.name, trials=first.trials) != first:
                raise ValueError(f"context {name!r} has another goal or mapping in an earlier row")
            block[first.name] = context.trials
            # Trying each context beside the first lets every complaint name its row.
            pair = dict.fromkeys([next(iter(contexts.values())), first])
            Task(list(pair), size=size, walls=walls, starts=starts)
        except (TypeError, ValueError) as cause:
            raise table.error(row, cause) from None
    schedule = [Block(block, phase=name) for name, block in blocks.items()] if phase else None
    return Task(list(contexts.values()), size=size, walls=walls, starts=starts, schedule=schedule)
