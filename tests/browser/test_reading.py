"""Getting around the site: links, a phone's menus, Back, solutions, downloads and the themes."""

import io
import re

import lxml.html
import nbformat
import pytest
from matplotlib.image import imread
from playwright.sync_api import Error, expect

CHAPTER = "book/paper/entropy.html"
SETTLED = """async () => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    for (const _ of "123") await new Promise(requestAnimationFrame);
}"""
CAPTION = """string((//figure[@id=$anchor or .//@id=$anchor]
    | //div[@id=$anchor]/following-sibling::*[1])//figcaption)"""
EQUATION = "//div[contains(@class, 'math')][@id=$anchor or span/@id=$anchor]"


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


def test_the_front_door_offers_the_game_at_once_and_keeps_the_result_folded(visit):
    tab = visit("", "phone")
    tab.wait_for_url("**/book/index.html")
    box = tab.locator(".bd-article a[href='play.html']").first.bounding_box()
    assert box["y"] + box["height"] < 550  # what a small phone's own toolbars leave
    assert "quickest" not in tab.locator(".bd-article").inner_text()
    tab.get_by_text("Show the answer").tap()
    expect(tab.get_by_role("img", name="quickest")).to_be_visible()


def test_equations_are_typeset_with_the_sites_own_fonts(visit):
    tab = visit(CHAPTER)
    expect(tab.locator("div.math mjx-container").first).to_be_visible()
    tab.wait_for_function(
        "[...document.fonts].some((f) => f.family.startsWith('MJX') && f.status === 'loaded')"
    )


def test_the_phone_menu_opens_and_leads_to_a_page(visit):
    tab = visit("book/index.html", "phone")
    link = tab.locator(".bd-docs-nav a[href$='play.html']")
    expect(link).not_to_be_in_viewport()
    tab.locator(".primary-toggle:visible").tap()
    expect(link).to_be_in_viewport()
    link.tap()
    tab.wait_for_url("**/play.html")


def test_a_phones_contents_close_after_a_choice_and_show_what_was_chosen(visit):
    tab = visit(CHAPTER, "phone")
    tab.locator(".secondary-toggle").tap()
    tab.locator("dialog[open]").get_by_role("link", name="What to take away").tap()
    expect(tab.locator("dialog[open]")).to_have_count(0)
    expect(tab.get_by_role("heading", name="What to take away")).to_be_in_viewport()


def test_the_sign_of_more_follows_a_sideways_scroll(visit):
    box = visit("book/reference/notation.html", "phone").locator("[data-more]:has(table)").first
    expect(box).to_have_attribute("data-more", "right")
    assert "Scroll sideways" in box.evaluate("(box) => getComputedStyle(box, '::before').content")
    box.evaluate("(box) => box.scrollBy(9999, 0)")
    expect(box).to_have_attribute("data-more", "left")


@pytest.mark.parametrize(
    ("link", "screen", "shown"),
    [
        ("book/paper/information.html#fig-5-left", "desktop", "figure:target"),
        ("book/paper/noise.html#noise-sigma", "phone", ":target + .widget .widget-live input"),
        ("book/index.html#the-answer", "phone", "details figure:target"),
    ],
)
@pytest.mark.thorough
def test_a_link_leaves_its_target_in_view_once_the_page_has_settled(visit, link, screen, shown):
    tab = visit(link, screen)
    tab.evaluate(SETTLED)
    expect(tab.locator(shown)).to_be_in_viewport(ratio=0.99)
    assert 48 <= tab.locator(":target").evaluate("(it) => it.getBoundingClientRect().top") < 150


@pytest.mark.parametrize(("panel", "place"), [("6b", 0), ("6c", 1), ("6e", 1)])
@pytest.mark.thorough
def test_on_a_phone_a_link_to_a_panel_shows_that_panel_whole(visit, panel, place):
    tab = visit(f"book/paper/meta.html#fig-{panel}", "phone")
    tab.evaluate(SETTLED)
    shown = tab.locator("figure:has(:target) .stack > svg:not(.note)").nth(place)
    expect(shown).to_be_in_viewport(ratio=0.99)
    assert 48 <= shown.bounding_box()["y"] < 150


def test_on_a_phone_a_panel_is_given_the_axis_that_it_shares(visit):
    tab = visit("book/paper/meta.html#fig-6e", "phone")
    left, right = tab.locator("figure:has(:target) .stack > svg:not(.note)").all()
    for panel in (left, right):
        pixels = imread(io.BytesIO(panel.screenshot()))[..., :3]
        margin = pixels[len(pixels) // 4 : -len(pixels) // 4, :20]
        assert (margin.max(axis=-1) < 0.5).sum() > 30  # the ink of the axis's label
    assert right.bounding_box()["width"] == pytest.approx(left.bounding_box()["width"], abs=15)


def test_the_index_leads_to_each_equation_itself(site):
    index = site / "book/replication/figures.html"
    rows = lxml.html.parse(index).xpath("//tr[starts-with(td[1], 'Eq ')]")
    assert len(rows) > 20
    for row in rows:
        path, _, anchor = row[-1].find(".//a").get("href").partition("#")
        (there,) = lxml.html.parse(index.parent / path).xpath(EQUATION, anchor=anchor)
        assert rf"\tag{{{row[0].text_content().removeprefix('Eq ')}}}" in there.text_content()


def test_a_link_to_a_vote_keeps_what_follows_off_the_screen(visit):
    tab = visit(f"{CHAPTER}#vote")
    tab.evaluate(SETTLED)
    vote = tab.locator("blockquote:has(:target)")
    expect(vote).to_be_in_viewport(ratio=0.99)
    assert vote.evaluate("(it) => innerHeight - it.getBoundingClientRect().bottom") < 20


def test_a_link_that_names_a_figure_or_a_widget_leads_to_it_and_not_to_a_heading(site):
    pages = {file: lxml.html.parse(file) for file in site.glob("book/**/*.html")}
    astray = []
    for file, page in pages.items():
        for link in page.xpath("//article//a[not(contains(@href, ':'))][not(img)]"):
            row = link.xpath("string(ancestor::tr/td[1])") if file.stem == "figures" else ""
            name = row or link.text_content()
            if re.search(r"^(S\d )?Fig\b|(slider|stepper)$", name):
                path, _, anchor = link.get("href").partition("#")
                there = pages[(file.parent / path).resolve() if path else file]
                caption = there.xpath(CAPTION, anchor=anchor)
                if not caption or not all(n in caption for n in re.findall(r"\d[A-E]?", name)):
                    astray.append((file.stem, name, link.get("href")))
    assert astray == []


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
