"""What must hold on every page. Each is loaded once, with everything that is folded opened."""

import re

import pytest

# The rules of axe-core whose outcome depends on the theme or the width.
VARYING_RULES = ("color-contrast", "link-in-text-block", "scrollable-region-focusable")
SETTLED = """async () => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    document.querySelectorAll(".bd-article details").forEach((folded) => (folded.open = true));
}"""
SHOWN = """async () => {
    for (const _ of "12") await new Promise(requestAnimationFrame);
    return document.documentElement.dataset.theme;
}"""
UNSIGNED = """(all) => all.filter((box) => box.scrollWidth > box.clientWidth + 2)
    .filter((box) => getComputedStyle(box).overflowX === "auto" && !box.dataset.more)
    .map((box) => box.outerHTML.slice(0, 160))"""
BEYOND = "(all) => all.map((box) => box.scrollWidth - box.clientWidth)"
TOO_WIDE = """(all) => all
    .filter((part) => part.checkVisibility())
    .filter((part) => part.getBoundingClientRect().left + part.scrollWidth > innerWidth + 2)
    .map((part) => part.outerHTML.slice(0, 80) + part.textContent.slice(0, 80))"""
PROSE = """([article]) => {
    const copy = article.cloneNode(true);
    copy.querySelectorAll("pre, code, .cm-editor, .sig, script, style, mjx-container")
        .forEach((part) => part.remove());
    return copy.textContent;
}"""


@pytest.fixture(scope="module")
def page(tabs, address):
    tab = tabs()
    if tab.url.startswith("http"):
        tab.evaluate("document.body.hidden = true")  # or the last page is laid out once more
    tab.set_viewport_size({"width": 1280, "height": 850})
    tab.emulate_media(media="screen", color_scheme="light")
    tab.faults.clear()
    tab.goto(address)
    tab.evaluate(SETTLED)
    return tab


def show(page, theme, width):
    page.emulate_media(media="screen", color_scheme=theme)
    page.set_viewport_size({"width": width, "height": 850})
    assert page.evaluate(SHOWN) == theme


def ask(page, selector, function):
    """Apply JavaScript to all that matches. A locator would load a large script into each page."""
    return page.evaluate(f"(css) => ({function})([...document.querySelectorAll(css)])", selector)


def test_it_loads_with_no_error_no_missing_file_and_no_outside_request(page):
    assert page.faults == []


def test_equations_render_and_no_markup_is_left_raw(page):
    failed = ".math:not(:has(mjx-container)), mjx-merror, mjx-mtext[style*='red']"
    assert ask(page, failed, "(all) => all.map((math) => math.textContent)") == []
    prose = ask(page, ".bd-article", PROSE)
    assert re.findall(r".{0,30}(?:\$\S|\\[a-z(\[]|\*\*\w|\]\(|```|:::).{0,30}", prose) == []


def test_every_figure_loads_and_has_a_sentence_of_its_own_as_alt_text(page):
    images = ask(page, ".bd-article img", "(all) => all.map((i) => [i.alt, i.naturalWidth])")
    alts = [alt for alt, _ in images]
    assert [alt for alt, width in images if not width] == []
    assert [alt for alt in alts if len(alt.split()) < 10 or alts.count(alt) > 1] == []


def test_axe_finds_nothing_serious_on_a_light_desktop(page, violations):
    show(page, "light", 1280)
    assert violations(page) == []


@pytest.mark.thorough
def test_axe_finds_nothing_serious_on_a_dark_phone(page, violations):
    show(page, "dark", 390)
    assert violations(page, *VARYING_RULES) == []


def test_at_390_px_only_signed_boxes_scroll_sideways_and_panels_stay_legible(page):
    show(page, "dark", 390)
    assert ask(page, "html, .bd-article-container", BEYOND) == [0, 0]
    assert ask(page, ".bd-article :is(div, pre)", UNSIGNED) == []
    scale = "(all) => all.map((i) => i.getBoundingClientRect().width / i.getAttribute('width'))"
    shown = "figure > a:not([data-hint]) > img, .stack > svg:not(.note)"  # the others say "Zoom"
    assert all(each * 10 * 100 / 72 > 8.5 for each in ask(page, shown, scale) if each)  # 10 pt


def test_hidden_mathml_does_not_widen_the_page_whatever_its_font(page):
    show(page, "dark", 390)
    style = page.add_style_tag(content="mjx-assistive-mml math { font-size: 60px }")
    beyond = ask(page, "html, .bd-article-container", BEYOND)
    style.evaluate("(style) => style.remove()")
    assert beyond == [0, 0]


def test_at_320_px_no_figure_and_no_formula_in_a_sentence_is_cut_off(page):
    show(page, "dark", 320)
    assert ask(page, "figure img, .stack, span.math:not(table *) mjx-math", TOO_WIDE) == []


def test_nothing_is_cut_off_on_a4(page):
    page.set_viewport_size({"width": 665, "height": 850})
    page.emulate_media(media="print")
    assert ask(page, ".bd-article :is(table, pre, img, mjx-math)", TOO_WIDE) == []
