"""Every live cell of every chapter, in the browser. All the pages share one Python."""

import re

import pytest

from book._tools.live import is_live
from tests.browser.live import cells, require_python, run
from tests.live import BOOK, CHAPTERS, WITH_LIVE_CELLS, solutions

NUMBER = r"(-?\d+\.?\d*(?:e[-+]?\d+)?)"
# A page in a frame gets the worker of the page around it, which outlives it.
SHARE = """if (parent !== self) self.Worker = function (...given) {
    return parent.python ??= new parent.Worker(...given);
}"""
# Put before a solution, this hands the check an answer of the right form with other numbers.
SPOIL = """
import numpy
from ctsl_book.exercises import check as honest

def spoil(it):
    if isinstance(it, type):
        return type("Wrong", (it,), {"__init__": lambda self, *given, **named:
            it.__init__(self, given[0], *spoil(given[1:]), **spoil(named))})
    if callable(it):
        return lambda *given, **named: spoil(it(*given, **named))
    if isinstance(it, dict):
        return {key: spoil(value) for key, value in it.items()}
    if isinstance(it, list | tuple):
        return type(it)(map(spoil, it))
    if isinstance(it, str):
        return it + "?"
    return ~numpy.asarray(it) if numpy.asarray(it).dtype == bool else 2 * it + 1

def check(name, answer):
    return honest(name, spoil(answer))
"""


@pytest.fixture(scope="module")
def warm(browser, origin, site):
    """A function that opens a page whose Python is already running, with no edits kept."""
    require_python(site)
    tab = browser.new_page(base_url=origin, reduced_motion="reduce")
    faults = []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.add_init_script(SHARE)
    tab.route("**/mathjax/**", lambda route: route.abort())
    tab.goto("versions.txt")
    tab.evaluate("document.body.innerHTML = '<iframe width=1200 height=650></iframe>'")

    def go(page):
        tab.evaluate("localStorage.clear()")
        tab.frames[1].goto(origin + page)
        return tab.frames[1]

    yield go
    tab.close()
    assert faults == []


def read(texts):
    """The words and the numbers of some output, without the spaces between them."""
    parts = re.split(NUMBER, " ".join(texts))
    return ["".join(word.split()) for word in parts[::2]], [float(part) for part in parts[1::2]]


def attempt(cell, source=None):
    """Run a cell, which must not raise an error, and return the verdicts of its checks."""
    shown = run(cell, source)
    assert shown.locator(".live-error").all_text_contents() == []
    assert "could not load" not in cell.text_content()
    return shown.locator(".live-check").all_text_contents()


@pytest.mark.parametrize("name", WITH_LIVE_CELLS)
def test_live_cells_show_what_the_build_did_and_tell_right_from_wrong(warm, name):
    page = warm(BOOK.chapters[name].with_suffix(".html").as_posix())
    page.evaluate("document.querySelectorAll('details.hide').forEach((it) => it.open = true)")
    assert cells(page, ".tag_live").count() == sum(map(is_live, CHAPTERS[name]))
    remaining = solutions(name)
    for cell in cells(page).all():
        verdicts = attempt(cell)
        if "tag_answer" in cell.get_attribute("class"):
            solution = remaining.pop(0)
            assert not any(verdict.startswith("✓") for verdict in verdicts)
            if verdicts:  # or else the exercise is open-ended
                assert attempt(cell, SPOIL + solution)[-1].startswith("✗")
            given = attempt(cell, solution)
            assert [verdict[0] for verdict in given] == ["✓"] * len(verdicts), given
        elif built := cell.locator(".cell_output pre").all_text_contents():
            words, numbers = read(cell.locator(".live-output pre").all_text_contents())
            assert (words, pytest.approx(numbers, abs=1e-9)) == read(built)
    assert remaining == []
