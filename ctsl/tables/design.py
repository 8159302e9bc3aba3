"""A task from a table with one row per context."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import pandas as pd

from ctsl.engine import checks
from ctsl.engine.context import Context, spaces_look_like_keys
from ctsl.engine.grid import Cell, Grid
from ctsl.engine.schedule import Block, Name
from ctsl.engine.task import Task
from ctsl.tables.frames import Table, has, position, warn
from ctsl.tables.names import gist, near_misses, unified, unpunctuated

#: Phases whose number, written #, is their place in the order. That of "2 back" is not.
COUNTED = re.compile(r"(phase|block|day|week|session|stage|part)?[\W_]?#")


def task_from_table(
    frame: pd.DataFrame,
    size: tuple[int, int] = (6, 6),
    *,
    walls: Sequence[Cell] = (),
    starts: Sequence[Cell] | None = None,
    phase: str | None = None,
    labels: Sequence[str] | None = None,
    doors: Sequence[Cell] | None = None,
    barriers: Sequence[Any] = (),
    slip: float = 0.0,
) -> Task:
    """A task from the columns context, mapping, trials and either goal or goal_x and goal_y.

    Letter case, spaces, empty rows, extra columns and whole numbers written as floats make no
    difference, and nor does a stop or comma after a name. A name that looks like another one
    misspelt gives a warning. ``size``, ``walls``, ``starts``, ``doors``, ``barriers`` and ``slip``
    are as in :class:`Task`.

    Args:
        frame: One row per context. A mapping has a letter per key, as in ``"LUDR...."``. ``goal``
            is the label that pays, and ``goal_x`` and ``goal_y`` are the cell of a hidden goal.
        phase: The name of a column that puts each row in a phase, such as training or test.
            Phases run in the order of their numbers, if they are named like "2", "day 2" or
            "2 test", and otherwise as they first appear. They are named in lower case. A context
            may be in several, with the same goal and mapping. Without ``phase``, all the rows are
            one training phase.
        labels: All the goals in view, if some never pay. The default is those in ``goal``, in
            alphabetical order. ``doors`` follows the same order.
    """
    grid = Grid(size, walls)  # type: ignore[arg-type]
    labelled = labels is not None or (has(frame, "goal") and not has(frame, "goal_x"))
    wanted = ["context", *(["goal"] if labelled else ["goal_x", "goal_y"]), "mapping", "trials"]
    table = Table("frame", frame, wanted + ([] if phase is None else [checks.text("phase", phase)]))
    goals, labels = read_goals(table, grid, labels)
    names = unified(table.values("context").tolist())
    mappings = read_mappings(table)
    trials = table.values("trials")
    phases = read_phases(table, phase) if phase else ["training"] * len(names)
    # An iterator can be read only once, and these are read for every row.
    cells: dict[str, Any] = {"starts": starts, "doors": doors, "barriers": barriers}
    world: dict[str, Any] = {k: [*v] if hasattr(v, "__next__") else v for k, v in cells.items()}
    world |= {"size": grid.size, "walls": grid.walls, "labels": labels}
    open_floor: dict[str, Any] = world | {"barriers": ()}  # which are slow to check
    contexts: dict[str, Context] = {}
    blocks: dict[str, dict[Name, int]] = {name: {} for name in in_order(table, phases)}
    for row, name in enumerate(names):
        try:
            context = Context(name, goals[row], mappings[row], trials[row])
            first, block = contexts.setdefault(checks.plain(name), context), blocks[phases[row]]
            if first.name in block:
                raise ValueError(f"context {name!r} is listed twice")
            if replace(context, name=first.name, trials=first.trials) != first:
                raise ValueError(f"context {name!r} has another goal or mapping in an earlier row")
            block[first.name] = context.trials
            # Trying each context beside the first lets every complaint name its row.
            Task(list(dict.fromkeys([next(iter(contexts.values())), first])), **open_floor)
        except (TypeError, ValueError) as cause:
            raise table.error(row, cause) from None
    warn_of_misspelt_contexts(contexts.values(), blocks.values())
    if phase is None and has(frame, "phase") and varies(frame, "phase"):
        warn("frame has a column phase, but its phases are run as one; pass phase='phase'")
    if not labelled and has(frame, "goal") and varies(frame, "goal"):
        warn("frame has a column goal, but its goals are hidden; pass labels= to put them in view")
    schedule = [Block(block, phase=name) for name, block in blocks.items()] if phase else None
    return Task(list(contexts.values()), **world, schedule=schedule, slip=slip)


def varies(frame: pd.DataFrame, column: str) -> bool:
    cells = Table("frame", frame, ["context", column]).cells(column)
    return len({gist(cell) for cell in cells if cell is not None}) > 1


def warn_of_misspellings(kind: str, pairs: Iterable[tuple[Any, Any]]) -> None:
    for first, second in pairs:
        warn(f"frame has two {kind}, {first!r} and {second!r}; if they are one, mend its spelling")


def warn_of_misspelt_contexts(
    contexts: Iterable[Context], blocks: Iterable[dict[Name, int]]
) -> None:
    """A context comes up again only in another phase, and with the same goal and mapping."""
    twins = defaultdict(list)
    for context in contexts:
        twins[context.goal, context.mapping].append(context.name)
    phases = [set(block) for block in blocks]
    for names in twins.values() if len(phases) > 1 else []:
        apart = [pair for pair in near_misses(names) if not any({*pair} <= p for p in phases)]
        warn_of_misspellings("contexts", apart)


def read_phases(table: Table, column: str) -> list[str]:
    """Each row's phase, in lower case."""
    phases = unified([unpunctuated(checks.plain(cell)) for cell in table.values(column)])
    warn_of_misspellings("phases", near_misses(phases))
    return phases


def read_goals(table: Table, grid: Grid, labels: Any) -> tuple[list[Any], Sequence[str]]:
    """Each row's goal, and the labels in view."""
    if "goal" not in table:
        x, y = table.whole("goal_x", grid.size[0]), table.whole("goal_y", grid.size[1])
        return list(zip(x.tolist(), y.tolist(), strict=True)), ()
    if labels is None:
        labels = sorted(set(map(str, unified(table.values("goal").tolist()))), key=checks.plain)
        warn_of_misspellings("goals", near_misses(labels))
    labels = checks.items("labels", labels, "a list of two or more different names", least=2)
    exactly = position(labels)
    roughly = position([gist(label) for label in labels])

    def place(goal: object) -> int:
        return exactly(goal) if goal is None or exactly(goal) >= 0 else roughly(gist(goal))

    return [labels[i] for i in table.coded("goal", place, f"one of {labels}")], labels


def read_mappings(table: Table) -> list[str]:
    """The mappings without their spaces. Warn of spaces that may have been meant as keys."""
    mappings = [str(mapping).replace(" ", "") for mapping in table.values("mapping")]
    given = table.given("mapping")
    cells, header = [str(cell) for cell in given], str(given.name)
    # Spaces round a mapping are padding if the header has them too, unless they stagger the keys.
    staggered = len({*map(len, cells)}) == 1 < len({len(cell.lstrip()) for cell in cells})
    for row, cell in enumerate(cells):
        wide = len(cell) - len(cell.strip()) > 1 and header == header.strip()
        if spaces_look_like_keys(cell if "." not in cell and (staggered or wide) else cell.strip()):
            warn(
                f"{table.place(row)}: the mapping {cell!r} has {len(mappings[row])} keys, because "
                "spaces do not count; write a dot for each key that does nothing"
            )
            break
    return mappings


def in_order(table: Table, phases: list[str]) -> list[str]:
    """The phases in the order in which they run. Warn if the sheet seems to have been sorted."""
    met = list(dict.fromkeys(phases))
    numbers = {name: int(found[0]) for name in met if (found := re.search(r"\d+", name))}
    stems = {name: re.sub(r"\d+", "#", name, count=1) for name in met}
    kinds = set(stems.values())
    counted = len(kinds) == 1 and COUNTED.fullmatch(stems[met[0]])
    if counted or (len(kinds) == len(met) and all(kind[0] == "#" for kind in kinds)):
        order = sorted(met, key=numbers.__getitem__)
        doubtful = order != met
    else:
        scattered = sum(map(str.__ne__, phases, phases[1:])) >= len(met)
        order, trains = met, [name.startswith(("train", "learn", "practi")) for name in met]
        backward = any(
            (stems[a] == stems[b] and numbers[a] > numbers[b]) or a.replace("post", "pre") == b
            for a, b in combinations(met, 2)
        )
        early = met[0].startswith(("pre", "base"))
        doubtful = backward or (not trains[0] and (scattered or (any(trains) and not early)))
    if doubtful:
        warn(
            f"{table.place(0)}: the rows seem to be out of order, and the phases run as {order}; "
            "sort the rows by phase, and number the phases in the order in which they should run"
        )
    return order
