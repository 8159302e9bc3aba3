"""Search leads to the place that explains a thing, and quotes only what a reader may see."""

import json
import re

import lxml.html
import pytest
from playwright.sync_api import expect

from book._tools import search


@pytest.fixture(scope="module")
def passages(site):
    return json.loads((site / "passages.js").read_text().partition(" = ")[2].rstrip(";"))


@pytest.fixture(scope="module")
def find(tabs):
    tab = tabs("phone")
    tab.goto("search.html")

    def results(query):
        tab.evaluate("(q) => document.querySelector('#search-results').replaceChildren()")
        tab.evaluate("(q) => void Search.performSearch(q)", query)
        expect(tab.locator(".search-summary")).to_be_visible()
        assert tab.faults == []
        return tab.locator("#search-results")

    return results


def test_the_box_leads_to_results_and_they_to_a_chapter(visit, violations):
    tab = visit("book/index.html")
    tab.get_by_role("button", name="Search").first.click()
    tab.get_by_role("searchbox").fill("restaurant")
    tab.keyboard.press("Enter")
    expect(tab.locator("#search-results mark").first).to_have_text("restaurant")
    assert violations(tab) == []
    tab.locator("#search-results a").first.click()
    expect(tab.locator(".bd-article h1")).to_contain_text("restaurant")


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("alpha", "foundations/crp.html"),
        ("α", "foundations/crp.html"),
        ("CRP", "foundations/crp.html"),
        ("Fig 6D", "paper/meta.html#figs-6d"),
        ("figure 5 left", "paper/information.html#fig-5-left"),
        ("equation 11", "foundations/planning.html"),
        ("mutual information", "paper/information.html"),
        ("exchangeab", "foundations/crp.html"),
        ("log_likelihood", "reference/api.html#ctsl.analysis.scoring.log_likelihood"),
    ],
)
def test_the_first_result_is_the_place_that_explains_it(find, query, place):
    assert place in find(query).locator("a").first.get_attribute("href")


@pytest.mark.parametrize("query", ["<img src=x> zzzz", "the", "(*"])
def test_a_query_that_finds_nothing_says_so_and_stays_text(find, query):
    expect(find(query)).to_contain_text(f"Nothing was found for “{query}”")


def test_no_passage_has_tex_or_a_hint_or_a_solution_or_the_games_secret(site, passages):
    told = "\n".join(line for each in passages for line in [each["title"], *each["text"]])
    assert re.findall(r".{0,20}\\[a-z(\[].{0,20}", told) == []
    folded = "//details[@class='hint' or @class='solution' or @class='spoiler']//p[not(span)]"
    secrets = [
        " ".join(part.text_content().split())
        for file in site.glob("book/**/*.html")
        for part in lxml.html.parse(file).xpath(folded)
    ]
    assert any("two hiding places" in secret for secret in secrets)
    assert [secret for secret in secrets if len(secret) > 60 and secret in told] == []


@pytest.mark.parametrize(
    ("tex", "text"),
    [(r"-\log_2 q_k", "−log₂qₖ"), (r"\alpha = \frac{1}{K}", "α = 1/K"), (r"\unheardof", "…")],
)
def test_tex_becomes_plain_text(tex, text):
    assert search.plain(tex) == text
