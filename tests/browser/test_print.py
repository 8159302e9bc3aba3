"""A page on paper."""

import io
import re

import pypdf
import pytest

from tests.browser.widgets import STEPPER

WHILE_PRINTING = """addEventListener("beforeprint", () => (window.printed = {
    theme: document.documentElement.dataset.theme,
    folded: document.querySelectorAll(".bd-article details:not([open])").length,
}))"""


@pytest.mark.thorough
def test_paper_gets_every_fold_and_the_still_figure_in_the_light_theme(visit):
    tab = visit(STEPPER, color_scheme="dark")
    folded = tab.locator(".bd-article details:not([open])")
    before = folded.count()
    tab.evaluate(WHILE_PRINTING)
    pages = pypdf.PdfReader(io.BytesIO(tab.pdf(format="A4"))).pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert tab.evaluate("printed") == {"theme": "light", "folded": 0}
    assert "A new context, side by side" in text and "Steps taken" not in text
    assert len(re.findall("Solution", text)) >= tab.locator("details.solution").count() > 0
    assert (folded.count(), tab.locator("html").get_attribute("data-theme")) == (before, "dark")
