"""A reader's work is kept, is not mistaken for the book's, and can be handed in and marked."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests import marking
from tests.browser.live import button, cells, code, require_python, run, status, type_in, write
from tests.live import BOOK, WITH_LIVE_CELLS, sampled, solutions

CRP, AGENT = "book/foundations/crp.html", "book/foundations/agent.html"
PROGRESS = "book/reference/progress.html"


@pytest.fixture
def opened(browser, origin, site):
    """A function that opens a page in another tab of one new browser profile."""
    require_python(site)
    with browser.new_context(base_url=origin) as context:
        faults = []
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.route(re.compile("mathjax|search|fontawesome"), lambda route: route.abort())

        def go(page):
            (tab := context.new_page()).goto(page)
            return tab

        yield go
    assert faults == []


def download(tab):
    with tab.expect_download() as started:
        tab.get_by_role("link", name="Download notebook").click()
    return started.value


def sources(saved):
    nbformat.validate(notebook := nbformat.read(saved.path(), 4))
    return [cell.source for cell in notebook.cells]


def stored(opened, release):
    """Fill the browser's storage as a release left it."""
    kept = json.loads((Path(__file__).parents[1] / f"data/browser-{release}.json").read_bytes())
    opened("versions.txt").evaluate("(kept) => void Object.assign(localStorage, kept)", kept)
    return kept


@pytest.mark.thorough
def test_from_typing_in_the_page_to_the_table_of_marks(opened, tmp_path):
    tab, right = opened(CRP), solutions("crp")
    for cell, answer in zip(cells(tab, ".tag_answer").all(), right[:-1], strict=False):
        type_in(cell, answer)
        expect(run(cell)).to_contain_text("Correct")
    tab.close()
    tomorrow = opened(CRP)
    marks = cells(tomorrow, ".tag_answer").locator(".live-passed")
    expect(marks).to_have_text(["✓ Passed"] * (len(right) - 1) + [""])
    progress = opened(PROGRESS)
    expect(progress.locator("#exercises-passed")).to_contain_text(f"passed {len(right) - 1} of")
    saved = download(tomorrow)
    marking.set_up(tmp_path)
    saved.save_as(tmp_path / "submitted/ada/crp" / saved.suggested_filename)
    assert marking.marks(tmp_path) == {"ada": (len(right) - 1, len(right), "")}


@pytest.mark.parametrize("served", [True, False])
def test_without_edits_the_download_is_the_notebook_as_built(opened, site, served):
    saved = download(opened(CRP if served else (site / CRP).as_uri()))
    assert saved.path().read_bytes() == (site / "_sources" / CRP).with_suffix(".ipynb").read_bytes()


@pytest.mark.thorough
@pytest.mark.parametrize("name", WITH_LIVE_CELLS)
def test_the_download_carries_an_edit_to_every_cell(opened, name):
    tab = opened(BOOK.chapters[name].with_suffix(".html").as_posix())
    edits = [f"edit = 'α{number}'" for number in range(cells(tab).count())]
    for cell, edit in zip(cells(tab).all(), edits, strict=True):
        write(cell, edit)
    notebook = nbformat.read(download(tab).path(), 4)
    assert [cell.source for cell in notebook.cells if cell.source.startswith("edit ")] == edits


def test_reset_can_be_undone_even_after_a_reload(opened):
    cell = cells(tab := opened(CRP), ".tag_answer").first
    original = code(cell)
    write(cell, original + "  # as many lines, so that the buttons stay where they are")
    button(cell, "Reset").dblclick()  # the second click lands on Undo
    assert code(cell) == original
    type_in(cell, mine := "mine = '</div><b>'")
    button(cell, "Reset").click()
    tab.keyboard.press("Space")  # which must not land on Undo
    tab.reload()
    cells(tab)
    assert code(cell) == original
    expect(button(cell, "Reset")).to_be_hidden()
    button(cell, "Undo").click()
    tab.reload()
    expect(cell.locator(".cm-content")).to_have_text(mine)
    expect(cell.locator(".highlight > pre")).to_have_text(mine)  # for paper


def test_a_second_tab_follows_the_first_and_overwrites_nothing(opened):
    one, two = (cells(opened(CRP), ".tag_answer").first for _ in range(2))
    write(one, "first = 1")
    expect(status(two)).to_have_text("Changed in another tab.")
    assert code(two) == "first = 1"
    # A sleeping tab gets no news, as a tab gets none of its own changes to the store.
    two.evaluate("""() => localStorage.setItem(
        Object.keys(localStorage).find((key) => key.includes(":edit:")),
        JSON.stringify({source: "unseen = 2", built: ""}))""")
    write(two, "second = 3")
    expect(status(two)).to_contain_text("Another tab had a different edit")
    button(two, "Undo").click()
    assert code(two) == "unseen = 2"


def test_the_books_results_are_marked_under_edited_code(opened):
    tab = opened(AGENT)
    parameters, notice = cells(tab).first, tab.locator(".tag_draws .live-outdated").first
    expect(notice).to_be_hidden()
    write(parameters, code(parameters).replace("alpha = 1.0", "alpha = 5.0"))
    tab.reload()
    expect(notice).to_be_visible()
    button(parameters, "Reset").click()
    expect(notice).to_be_hidden()


@pytest.mark.parametrize("release", sampled(["0.2", "0.3"], "0.3"))
def test_every_edit_that_a_release_kept_is_still_in_the_page_and_the_download(opened, release):
    kept = stored(opened, release)
    for page in (CRP, AGENT):
        edits = {v for key, v in kept.items() if key.startswith(f"ctsl-live:/{page}:")}
        answers = {kept[key] for key in kept if f"live:/{page}:" in key and '\ncheck("' in key}
        for _ in range(2):
            tab = opened(page)
            in_cells = {code(cell) for cell in cells(tab).all()}
            assert answers and answers <= in_cells
            assert edits <= {*in_cells, *tab.locator(".live-help pre").all_text_contents()}
            saved = "\n".join(sources(download(tab))).replace("\n    ", "\n")
            assert [edit for edit in edits if edit.replace("\n    ", "\n") not in saved] == []


def test_the_passes_of_release_0_3_count_while_the_download_has_them(opened):
    """There, two answers passed and one of them was then reset."""
    stored(opened, "0.3")
    expect(opened(PROGRESS).locator("#exercises-passed")).to_contain_text("passed 1 of")
    first, second, _ = cells(opened(CRP), ".tag_answer").all()
    expect(first.locator(".live-passed")).to_have_text("✓ Passed")
    expect(second.locator(".live-passed")).to_have_text("An earlier answer passed")
    button(second, "Undo").click()
    expect(second.locator(".live-passed")).to_have_text("✓ Passed")


def test_a_pass_is_shown_only_while_the_download_holds_the_code_that_passed(opened):
    def is_counted(count):
        expect(progress.locator("#exercises-passed")).to_contain_text(f"passed {count} of")

    tab, progress, right = opened(AGENT), opened(PROGRESS), solutions("agent")
    first, _, last = cells(tab, ".tag_answer").all()
    counts = cells(tab).filter(has_text="class Counts")
    write(counts, f"{code(counts)}\n\ndef helper(*given):\n    return Belief(*given)")
    answer = right[2].replace("= Belief(", "= helper(")
    expect(run(last, answer)).to_contain_text("Correct")
    is_counted(1)

    button(counts, "Reset").click()
    is_counted(0)
    expect(last.locator(".live-passed")).to_contain_text("before the code above changed")
    button(counts, "Undo").click()
    is_counted(1)

    for spoil in (button(last, "Reset").click, lambda: write(last, "oops")):
        spoil()
        is_counted(0)
        assert answer not in sources(download(tab))
        button(last, "Bring it back").click()
        is_counted(1)
        assert answer in sources(download(tab))

    run(first, right[0])  # which has the one below checked again
    is_counted(2)


@pytest.mark.parametrize("use", ["middle", "right", "focus"])
def test_however_the_link_is_used_it_leads_to_the_edited_notebook(opened, use):
    write(cells(tab := opened(CRP), ".tag_answer").first, "mine = 1")
    link = tab.get_by_role("link", name="Download notebook")
    if use == "middle":
        with tab.expect_download() as started:
            link.click(button="middle")
        assert started.value.suggested_filename == "crp.ipynb"
        assert "mine = 1" in sources(started.value)
    else:
        link.focus() if use == "focus" else link.click(button=use)
        assert "mine = 1" in link.evaluate("async (link) => (await fetch(link.href)).text()")


def test_the_download_of_the_evidence_has_the_lessons_edits(opened):
    write(cells(opened("book/paper/sim1.html"), ".tag_answer").first, "mine = 1")
    assert "mine = 1" in sources(download(opened("book/evidence/sim1.html")))


def test_an_answer_goes_back_to_an_exercise_that_was_rewritten(opened):
    answer = cells(tab := opened(CRP), ".tag_answer").first
    key = f"ctsl-live:/{CRP}:# an older starter\n{code(answer)}"
    tab.evaluate("(key) => localStorage.setItem(key, 'mine = 1')", key)
    for _ in range(2):
        tab.reload()
        expect(answer.locator(".cm-content")).to_have_text("mine = 1")
        expect(tab.locator(".live-help pre")).to_have_count(0)


def test_where_nothing_can_be_stored_the_page_says_so_and_the_download_has_the_edit(opened):
    cell = cells(tab := opened(CRP), ".tag_answer").first
    tab.evaluate("void (Storage.prototype.setItem = () => { throw new Error('full'); })")
    write(cell, "mine = 1")
    expect(status(cell)).to_contain_text("cannot keep your edit")
    assert "mine = 1" in download(tab).path().read_text("utf-8")
