"""Live cells as a reader meets them, on the page that builds the agent."""

import functools
import re
import string
import threading
from http.server import ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import Handler
from tests.browser.live import (
    PATIENCE,
    button,
    cells,
    code,
    finish,
    output,
    require_python,
    run,
    status,
    write,
)
from tests.live import solutions

PAGE = "book/foundations/agent.html"
WATCH = "(it) => new MutationObserver(() => note(it.textContent)).observe(it, {childList: true})"

# Reset would restart Python after an error, which takes seconds. Another tab's news does not.
FORGET = """() => {
    localStorage.clear();
    dispatchEvent(new Event("storage"));
    for (const cell of document.querySelectorAll(".live-ran")) cell.classList.remove("live-ran");
    for (const output of document.querySelectorAll(".live-output")) output.replaceChildren();
}"""


@pytest.fixture
def page(visit, site):
    """Open the page. No edit outlives the test."""
    require_python(site)
    opened = []

    def go(*screen, **options):
        opened.append(visit(PAGE, *screen, **options))
        return opened[-1]

    yield go
    for tab in opened:
        tab.evaluate("localStorage.clear()")


@pytest.fixture(scope="module")
def nested(browser, site):
    """The page, served below a sub-path and left open, so that its Python starts once."""
    require_python(site)
    handler = functools.partial(Handler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, browser.new_context() as context:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        root, asked = f"http://127.0.0.1:{server.server_port}/{site.name}/", []
        context.on("request", lambda request: asked.append(request.url))
        tab = context.new_page()
        tab.goto(root + PAGE)
        tab.before_any_run = [url for url in asked if "_live/" in url and "editor" not in url]
        tab.statuses = set()
        tab.expose_function("note", lambda text: tab.statuses.add(text))
        status(cells(tab).first).evaluate(WATCH)
        run(cells(tab).first)
        yield tab
        server.shutdown()
    assert [url for url in asked if not url.startswith(root) and "/axe.js" not in url] == []


@pytest.fixture
def tab(nested):
    yield nested
    nested.evaluate(FORGET)


def holding(tab, text):
    """The first cell with some text. It stays the same cell when that is edited away."""
    return cells(tab).nth([text in code(each) for each in cells(tab).all()].index(True))


def edit(cell, old, new):
    assert old in code(cell)
    write(cell, code(cell).replace(old, new))


def test_python_loads_on_the_first_run_and_says_so(tab):
    assert tab.before_any_run == []
    assert {"Loading Python…", "Starting Python…", "Running…"} <= tab.statuses


def test_an_edit_to_the_agent_changes_the_race_which_is_drawn_and_described(tab):
    edit(cells(tab).first, "heats = ", "heats = 2  # ")
    edit(holding(tab, "class Independent"), "Belief(goal_fit, alpha)", "Belief(goal_fit, 1e100)")
    edit(holding(tab, "class Independent"), "(mapping_fit, alpha)", "(mapping_fit, 1e100)")
    race = holding(tab, 'race("The race"')
    edit(race, ', "joint": Joint', "")
    status(race).evaluate(WATCH)
    built = race.locator("xpath=following-sibling::figure[1]")
    expect(run(race)).to_contain_text("from flat to independent is 0 (standard error 0)")
    expect(race.get_by_role("img", name="Steps per trial")).to_have_accessible_name(
        re.compile(r"flat: ([\d., ]+) independent: \1")
    )
    expect(race.locator("circle")).to_have_count(4)
    expect(output(race)).to_contain_text("one line hides the other")
    assert "Heat 2 of 2…" in tab.statuses
    expect(built).to_be_hidden()
    button(race, "Reset").click()
    expect(built).to_be_visible()


def test_an_error_leads_to_the_readers_line_in_another_cell(tab):
    world = holding(tab, "def moved")
    edit(world, "cell[0] + dx", "cell[7] + dx")
    shown = run(holding(tab, "class Monkey"))
    expect(shown).to_contain_text("IndexError: tuple index out of range")
    expect(shown.locator("li").last).to_contain_text('of this cell: print("Steps in one run')
    shown.get_by_role("button", name="Line 8 of the cell that defines moved").click()
    expect(world.locator(".cm-content")).to_be_focused()
    expect(world.locator(".cm-line", has_text="cell[7]")).to_be_in_viewport()
    assert tab.evaluate("String(getSelection())") == "there = (cell[7] + dx, cell[1] + dy)"


def test_output_is_text_and_is_capped(tab):
    markup = "<img src=x><b>bold</b>"
    shown = run(cells(tab).first, f"print('{markup}' * 10**5)\nraise ValueError('{markup}')")
    expect(shown).to_contain_text(f"ValueError: {markup}")
    expect(shown).to_contain_text("Output stops here")
    expect(shown.locator("img, b")).to_have_count(0)
    assert len(shown.text_content()) < 11_000


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.thorough
def test_every_kind_of_output_can_be_read_in_both_themes(tab, violations, theme):
    tab.evaluate("(theme) => document.documentElement.dataset.theme = theme", theme)
    source = "chart('A race', {'flat': [[[1]], [[2]]]})\ndisplay(check('agent.sticky', 1))"
    cell = holding(tab, "class Monkey")
    expect(run(cell, f"print('text')  # note\n{source}\n1 / 0").locator("> *")).to_have_count(4)
    assert violations(tab) == []


def test_stop_ends_an_endless_loop_and_what_waits_for_it(tab):
    first, second = cells(tab).first, cells(tab).nth(1)
    write(first, "print('going')\nwhile True: pass")
    button(first, "Run").click()
    expect(output(first)).to_have_text("going", timeout=PATIENCE)
    button(second, "Run").click()
    expect(status(second)).to_contain_text("Waiting")
    button(first, "Stop").dblclick()  # the second click must not land on Reset
    for cell in (first, second):
        expect(status(cell)).to_have_text("Stopped.")
    expect(first).to_contain_text("while True")
    expect(run(first, "6 * 7")).to_have_text("42")


def test_a_loop_in_a_cell_above_is_named_and_linked(tab):
    first, _, last = cells(tab, ".tag_answer").all()
    write(first, "while True: pass")
    button(last, "Run").click()
    expect(status(last)).to_have_text("Running Exercise 2 first…", timeout=PATIENCE)
    button(last, "Stop").click()
    expect(output(last)).to_have_text("Python was still running Exercise 2.")
    button(output(last), "Exercise 2").click()
    expect(first.locator(".cm-content")).to_be_focused()


@pytest.mark.parametrize("source", ['d = {"a": 1}\nf"{d["a"]}"', "type Pair = tuple"])
@pytest.mark.thorough
def test_code_that_the_markers_python_cannot_read_does_not_run(tab, source):
    expect(run(cells(tab).first, source)).to_contain_text("SyntaxError")
    expect(run(cells(tab).first, """d = {"a": 1}\nf"{d['a']:>{1 + 1}}" "b\"""")).to_have_text(
        "' 1b'"
    )


def test_the_keyboard_edits_runs_and_leaves_a_cell(tab):
    cell, keys = cells(tab).first, tab.keyboard
    write(cell, "")
    cell.locator(".cm-content").click()
    keys.type("if True:\nn = 6\nn * 7")
    keys.press("Shift+Tab")
    assert code(cell) == "if True:\n    n = 6\nn * 7"
    expect(cell.locator(".cm-lineNumbers > :visible")).to_have_text(["1", "2", "3"])
    keys.press("Shift+Enter")
    expect(finish(cell)).to_have_text("42")
    for key in ("Tab", "Tab", "Space"):
        keys.press(key)
    assert code(cell) == "if True:\n    n = 6\n        n * 7 "
    expect(tab.locator(".live-help")).to_contain_text("press Escape and then Tab")
    keys.press("Escape")
    keys.press("Tab")
    expect(button(cell, "Run")).to_be_focused()


def test_every_printable_key_is_typed_and_the_arrows_stay_in_the_cell(tab):
    cell = cells(tab).first
    write(cell, "")
    cell.locator(".cm-content").click()
    printable = f"# {string.ascii_letters}{string.digits}{string.punctuation}"
    for key in [*printable, "ArrowLeft", "ArrowRight", "NumpadDivide"]:
        tab.keyboard.press(key)
    assert code(cell) == f"{printable}/"


@pytest.mark.thorough
def test_an_answer_with_a_division_is_typed_key_by_key_and_passes(visit, site):
    require_python(site)
    tab = visit("book/foundations/crp.html")
    number, answer = next((i, it) for i, it in enumerate(solutions("crp")) if "/" in it)
    cell = cells(tab, ".tag_answer").nth(number)
    cell.locator(".cm-content").click()
    tab.keyboard.press("Control+a")
    for line in answer.split("\n"):
        tab.keyboard.type(line)
        for key in ("Enter", "x", "Shift+Home", "Shift+Home", "Backspace"):  # undo its indenting
            tab.keyboard.press(key)
    assert code(cell) == f"{answer}\n"
    tab.keyboard.press("Shift+Enter")
    expect(finish(cell)).to_contain_text("Correct")
    tab.evaluate("localStorage.clear()")


def test_a_cell_that_only_shows_is_skipped_until_it_is_edited(tab):
    race = holding(tab, 'race("The race"')
    below = race.locator("xpath=following::div[contains(@class, 'tag_live')][1]")
    write(race, "mine = 'seen'")
    expect(run(below, "mine")).to_have_text("'seen'")


def test_a_broken_answer_is_blamed_where_it_is_and_no_longer_counts_as_correct(tab):
    first, second, *_ = cells(tab, ".tag_answer").all()
    expect(run(first, solutions("agent")[0])).to_contain_text("Correct")
    expect(first).not_to_have_class(re.compile("live-stale"))
    write(first, "def f(:\n" + code(first))
    expect(first.locator(".live-outdated")).to_be_visible()
    expect(first.locator(".live-passed")).to_have_text("An earlier answer passed")
    expect(run(second)).to_contain_text("SyntaxError")
    expect(output(second)).to_contain_text("did not run, because Exercise 2 failed")
    output(second).get_by_role("button", name="Line 1 of Exercise 2").click()
    expect(first.locator(".cm-content")).to_be_focused()


def test_a_library_that_a_slip_has_damaged_is_whole_for_the_next_run(tab):
    run(cells(tab).first, "import numpy as np\nnp.random.seed = 0")
    expect(run(cells(tab).first, "import numpy as np\nnp.random.seed(0)\n1")).to_have_text("1")


def test_the_page_names_the_numpy_that_it_runs(tab):
    version = run(cells(tab).first, "import numpy\nprint(numpy.__version__)").inner_text().strip()
    expect(tab.locator(".live-help")).to_contain_text(f"NumPy {version} load")


def test_a_phone_can_indent_and_keeps_its_width(page):
    tab = page("phone")
    cell, long = cells(tab).first, "words = 1  # " + "and so on, " * 30
    write(cell, long)
    for name, depth in (("Indent", 4), ("Indent", 8), ("Unindent", 4)):
        cell.get_by_role("button", name=name, exact=True).tap()
        assert code(cell) == " " * depth + long
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert button(cell, "Run").bounding_box()["height"] >= 44


@pytest.mark.thorough
def test_a_failed_download_is_reported_and_can_be_tried_again(browser, origin, site):
    require_python(site)
    with browser.new_context() as context:
        context.route("**/*.wasm", lambda route: route.fulfill(status=404))
        tab = context.new_page()
        tab.goto(origin + PAGE)
        for _ in range(2):
            run(cells(tab).first)
            expect(status(cells(tab).first)).to_contain_text("gave 404). Run tries again.")


def test_from_a_file_the_cells_say_to_serve_the_book(browser, site):
    require_python(site)
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto((site / PAGE).as_uri())
        expect(tab.locator(".live-help")).to_contain_text("make serve")
        button(cells(tab).last, "Run").click()
        expect(status(cells(tab).last)).to_contain_text("make serve")
