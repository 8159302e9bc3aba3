"""Every live cell of every chapter, in the browser. All the pages share one Python."""

import re
from types import SimpleNamespace

import pytest

from book._tools.live.cells import is_live
from tests.browser.live import cells, require_python
from tests.live import BOOK, CHAPTERS, WITH_LIVE_CELLS, sampled, solutions

NUMBER = r"(-?\d+\.?\d*(?:e[-+]?\d+)?)"
# A page in a frame gets the worker of the page around it, which outlives it.
SHARE = """if (parent !== self) self.Worker = function (...given) {
    return parent.python ??= new parent.Worker(...given);
}"""
# One call for each run, in a page that is never drawn, is several times cheaper than real clicks.
RUN = """async (cell, source) => {
    const texts = (selector) => [...cell.querySelectorAll(selector)].map((it) => it.textContent);
    const output = cell.querySelector(".live-output");
    if (source !== null) cell.editor.source = source;
    cell.querySelector(".live-controls button").click();
    await new Promise((done, fail) => {
        new MutationObserver(done).observe(output, {attributeFilter: ["aria-busy"]});
        setTimeout(fail, 300_000, "The cell did not finish.");
    });
    return {
        status: texts("[role=status]")[0], errors: texts(".live-error"),
        answer: cell.matches(".tag_answer"), checks: texts(".live-check"), charts: texts(".chart"),
        printed: texts(".live-output pre"), built: texts(".cell_output pre"),
    };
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
    if isinstance(it, list):  # one item twice, in case the numbers are only labels
        return [*map(spoil, it[:1] + it[:-1])]
    if isinstance(it, tuple):
        return (*map(spoil, it),)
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
    tab = browser.new_page(base_url=origin)
    faults = []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.add_init_script(SHARE)
    tab.route(re.compile("mathjax|search|fontawesome|[.](css|png)"), lambda route: route.abort())
    tab.goto("versions.txt")
    tab.evaluate("document.body.innerHTML = '<iframe hidden></iframe>'")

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


def run(cell, source=None):
    """Run a cell, which must not raise an error."""
    shown = SimpleNamespace(**cell.evaluate(RUN, source))
    assert shown.errors == []
    assert shown.status.startswith(("Done", "Live cells below", "No live cell"))
    return shown


@pytest.mark.parametrize("name", sampled(WITH_LIVE_CELLS, "crp", "sim1", "worth"))
def test_live_cells_show_what_the_build_did_and_tell_right_from_wrong(warm, name):
    page = warm(BOOK.chapters[name].with_suffix(".html").as_posix())
    assert cells(page, ".tag_live").count() == sum(map(is_live, CHAPTERS[name]))
    remaining = solutions(name)
    for cell in cells(page).element_handles():
        shown = run(cell)
        if shown.answer:
            solution = remaining.pop(0)
            assert not any(check.startswith("✓") for check in shown.checks)
            if shown.checks:  # or else the exercise is open-ended
                assert run(cell, SPOIL + solution).checks[-1].startswith("✗")
            checks = run(cell, solution).checks
            assert [check[0] for check in checks] == ["✓"] * len(shown.checks), checks
        elif not shown.charts:  # a race waits for an answer, which the build did not have
            words, numbers = read(shown.printed)
            assert (words, pytest.approx(numbers, abs=1e-9)) == read(shown.built)
    assert remaining == []
