"""Getting around the site: search, the phone menu, solutions, downloads and the themes."""

import re

import nbformat
import pytest
from playwright.sync_api import Error, expect

CHAPTER = "book/paper/entropy.html"


def test_only_the_sites_address_can_be_reached(tabs, origin):
    tab = tabs(offline=False)  # a tab of its own
    with pytest.raises(Error, match="ERR_NAME_NOT_RESOLVED"):
        tab.goto(origin.replace("127.0.0.1", "localhost"))  # the same server, by another name
    assert tab.faults[0].startswith("outside")


def test_the_audit_notices_faint_text_and_an_unnamed_button(visit, violations):
    tab = visit("book/index.html")
    tab.locator(".bd-article p").last.evaluate(
        "(p) => { p.style.color = '#ccc'; p.after(document.createElement('button')); }"
    )
    assert {found.split()[0] for found in violations(tab)} == {"color-contrast", "button-name"}


def test_the_front_door_leads_to_the_main_figure(visit):
    tab = visit("")
    tab.wait_for_url("**/book/index.html")
    expect(tab.locator(".bd-article figure img").first).to_be_visible()


def test_equations_are_typeset_with_the_sites_own_fonts(visit):
    tab = visit(CHAPTER)
    expect(tab.locator("div.math mjx-container").first).to_be_visible()
    tab.wait_for_function(
        "[...document.fonts].some((f) => f.family.startsWith('MJX') && f.status === 'loaded')"
    )


def test_search_finds_a_chapter(visit):
    tab = visit("book/index.html")
    tab.get_by_role("button", name="Search").first.click()
    tab.get_by_role("searchbox").fill("restaurant")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/search.html?q=restaurant")
    tab.locator("#search-results a[href*='foundations/crp.html']").first.click()
    expect(tab.locator(".bd-article h1")).to_contain_text("restaurant")


def test_the_phone_menu_opens_and_leads_to_a_page(visit):
    tab = visit("book/index.html", "phone")
    link = tab.locator(".bd-docs-nav a[href$='play.html']")
    expect(link).not_to_be_in_viewport()
    tab.locator(".primary-toggle:visible").tap()
    expect(link).to_be_in_viewport()
    link.tap()
    tab.wait_for_url("**/play.html")


def test_hints_and_solutions_are_folded_until_they_are_asked_for(visit):
    tab = visit(CHAPTER)
    for folded in (tab.locator("details.hint").first, tab.locator("details.solution").last):
        inside = folded.locator("> :not(summary)").first
        expect(inside).to_be_hidden()
        folded.locator("> summary").press("Enter")
        expect(inside).to_be_visible()


def test_every_teaching_chapter_has_three_exercises_with_hints_and_solutions(site):
    for file in [*site.glob("book/foundations/*.html"), *site.glob("book/paper/*.html")]:
        before, *exercises = file.read_text("utf-8").split('class="exercise-marker"')
        if "Download notebook" in before:
            assert len(exercises) >= 3, file.name
            for exercise in exercises:
                assert re.search(r'(?s)class="hint".*class="solution"', exercise), file.name


def test_the_download_is_a_notebook_without_outputs(visit):
    tab = visit(CHAPTER)
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download notebook").click()
    notebook = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(notebook)
    assert download.value.suggested_filename == "entropy.ipynb"
    assert not any(cell.get("outputs") for cell in notebook.cells)


def test_the_theme_follows_the_readers_setting(visit):
    tab = visit("book/index.html")

    def brightness(theme):
        tab.emulate_media(color_scheme=theme)
        expect(tab.locator("html")).to_have_attribute("data-theme", theme)
        colour = tab.evaluate("getComputedStyle(document.body).backgroundColor")
        return max(map(int, re.findall(r"\d+", colour)[:3]))

    assert brightness("dark") < 50 < 200 < brightness("light")
