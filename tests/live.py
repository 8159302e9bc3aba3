"""The book's live cells and coding exercises, as the tests of the page need them."""

from pathlib import Path

import pytest

from book._tools.cells import role
from book._tools.live.cells import is_live
from book._tools.project import Book

BOOK = Book(Path(__file__).parents[1])
CHAPTERS = {name: BOOK.read(name).cells for name in BOOK.chapters}
WITH_LIVE_CELLS = [name for name, cells in CHAPTERS.items() if any(map(is_live, cells))]


def sampled(names, *always):
    """Parameters of which a plain `make test` runs only those that are named again."""
    return [pytest.param(n, marks=[] if n in always else pytest.mark.thorough) for n in names]


def exercises(name):
    """The code cells of each exercise that has any."""
    found = []
    for cell in CHAPTERS[name]:
        if role(cell) == "exercise":
            found.append([])
        elif role(cell) and cell.cell_type == "code":
            found[-1].append(cell)
    return [parts for parts in found if parts]


def solutions(name):
    """What a reader would have in each live exercise's cell, once it is solved."""
    found = []
    for starter, solution, *_ in (parts for parts in exercises(name) if is_live(parts[0])):
        open_ended = "check(" not in starter.source  # then the solution may build on the starter
        found.append(f"{starter.source}\n{solution.source}" if open_ended else solution.source)
    return found
