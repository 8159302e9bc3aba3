"""The rules of a task. Cells are (x, y) pairs and moves are letters."""

from typing import NamedTuple

OFFSETS = {"U": (0, 1), "D": (0, -1), "L": (-1, 0), "R": (1, 0), ".": (0, 0)}
MOVES = "UDLR"


class Step(NamedTuple):
    cell: tuple
    key: int
    move: str
    next_cell: tuple
    reward: int
    door: str | None


def cells(task):
    width, height = task.size
    return [(x, y) for x in range(width) for y in range(height) if (x, y) not in task.walls]


def moved(task, cell, move, barriers=()):
    x, y = cell[0] + OFFSETS[move][0], cell[1] + OFFSETS[move][1]
    inside = 0 <= x < task.size[0] and 0 <= y < task.size[1]
    barred = (cell, (x, y)) in barriers or ((x, y), cell) in barriers
    return (x, y) if inside and (x, y) not in task.walls and not barred else cell


def press(task, context, cell, doors, key, barriers=(), slips_to=None):
    """``doors`` is a dict from cells to labels. ``slips_to`` is the move if a live key slips."""
    move = context.mapping[key]
    if slips_to and move != ".":
        move = slips_to
    next_cell = moved(task, cell, move, barriers)
    door = doors.get(next_cell)
    return Step(cell, key, move, next_cell, int(context.goal in (next_cell, door)), door)


def order(task, rng):
    """The contexts of the paper's random schedule, trial by trial."""
    left = {context: context.trials for context in task.contexts}
    context, streak = rng.choices(list(left), list(left.values()))[0], 0
    while True:
        yield context
        left[context] -= 1
        streak += 1
        others = {c: n for c, n in left.items() if n and c != context}
        if not others and not left[context]:
            return
        restless = rng.random() < (0.5, 0.67, 0.67, 0.75)[min(streak, 4) - 1]
        if others and (restless or not left[context]):
            context, streak = rng.choices(list(others), list(others.values()))[0], 0
