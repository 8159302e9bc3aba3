"""Every live cell of the book can run in the page, and enough of the exercises are live."""

import ast

import pytest

from book._tools.cells import role, split, tags
from book._tools.live import cells as live
from tests.live import BOOK, CHAPTERS, WITH_LIVE_CELLS, exercises, solutions

WITH_EXERCISES = [name for name, cells in CHAPTERS.items() if any(map(role, cells))]


def foreign(nodes):
    return [name for node in nodes for name in live.imported(node) if not live.in_the_page(name)]


@pytest.mark.parametrize("name", WITH_LIVE_CELLS)
def test_live_cells_and_their_solutions_import_only_what_the_page_has(name):
    lesson, evidence = split(CHAPTERS[name])
    assert not any("live" in tags(cell) for cell in evidence)
    sources = solutions(name)
    for cell in lesson:
        if live.is_live(cell) or "parameters" in tags(cell):
            assert not {"remove-input", "remove-cell"} & {*tags(cell)}
            sources.append(cell.source)
    assert not foreign(ast.walk(ast.parse("\n".join(sources))))


@pytest.mark.parametrize("name", WITH_EXERCISES)
def test_a_chapter_has_a_live_exercise_whose_checks_load_in_the_page(name):
    assert any(live.is_live(cell) and role(cell) == "answer" for cell in CHAPTERS[name])
    checks = BOOK.root / f"book/ctsl_book/{name}/checks.py"
    assert not foreign(ast.parse(checks.read_text("utf-8")).body)


def test_two_thirds_of_the_coding_exercises_are_live():
    coding = [each for name in CHAPTERS for each in exercises(name)]
    assert 3 * sum(any(map(live.is_live, each)) for each in coding) >= 2 * len(coding) > 0
