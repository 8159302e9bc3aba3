"""What must hold on every page. Each is loaded once, with everything that is folded opened."""

import functools
import re
from urllib.parse import unquote, urlsplit

import pytest

COLOUR_RULES = ("color-contrast", "link-in-text-block")  # all that a theme can change
SETTLED = """async () => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    document.querySelectorAll(".bd-article details").forEach((folded) => (folded.open = true));
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""
PROSE = """(article) => {
    const copy = article.cloneNode(true);
    copy.querySelectorAll("pre, code, script, style, mjx-container").forEach((e) => e.remove());
    return copy.textContent;
}"""


@pytest.fixture(scope="module")
def tab(new_tab):
    return new_tab()


@pytest.fixture(scope="module")
def page(tab, address):
    tab.faults.clear()
    tab.goto(address)
    tab.add_style_tag(content="* { transition: none !important }")  # or axe sees half-way colours
    return tab


def show(page, theme="light", width=1280):
    page.set_viewport_size({"width": width, "height": 850})
    page.emulate_media(color_scheme=theme)
    page.evaluate("(theme) => (document.documentElement.dataset.theme = theme)", theme)
    page.evaluate(SETTLED)


@functools.cache
def anchors(file):
    return set(re.findall(r'\sid="([^"]+)"', file.read_text("utf-8")))


def test_it_loads_with_no_error_no_missing_file_and_no_outside_request(page):
    show(page)
    assert page.faults == []


def test_equations_render_and_no_markup_is_left_raw(page):
    show(page)
    assert page.locator(".math:not(:has(mjx-container))").all_text_contents() == []
    assert page.locator("mjx-merror, mjx-mtext[style*='red']").all_text_contents() == []
    prose = page.locator(".bd-article").evaluate(PROSE)
    assert re.findall(r".{0,30}(?:\$\S|\\[a-z(\[]|\*\*\w|\]\(|```|:::).{0,30}", prose) == []


def test_no_internal_link_is_broken(page, site, origin):
    def leads_somewhere(link):
        parts = urlsplit(link)
        file = site / unquote(parts.path).lstrip("/")
        return file.is_file() and (not parts.fragment or unquote(parts.fragment) in anchors(file))

    links = page.eval_on_selector_all("a[href]", "(links) => links.map((a) => a.href)")
    internal = {link for link in links if link.startswith(origin)}
    assert internal
    assert [link for link in internal if not leads_somewhere(link)] == []


def test_every_figure_loads_and_has_a_sentence_of_its_own_as_alt_text(page):
    images = page.eval_on_selector_all(
        ".bd-article img", "(images) => images.map((i) => [i.alt, i.naturalWidth])"
    )
    alts = [alt for alt, _ in images]
    assert [alt for alt, width in images if not width] == []
    assert [alt for alt in alts if len(alt.split()) < 10 or alts.count(alt) > 1] == []


def test_axe_finds_nothing_serious_in_the_light_theme(page, violations):
    show(page)
    assert violations(page) == []


def test_axe_finds_nothing_serious_in_the_dark_theme(page, violations):
    show(page, "dark")
    assert violations(page, *COLOUR_RULES) == []


def test_at_390_px_only_boxes_scroll_sideways_and_a_keyboard_reaches_them(page, violations):
    show(page, width=390)
    page.wait_for_timeout(400)  # the theme marks the boxes 300 ms after a change of size
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert (
        page.locator(".bd-article-container").evaluate("(e) => e.scrollWidth - e.clientWidth") == 0
    )
    assert violations(page, "scrollable-region-focusable") == []
