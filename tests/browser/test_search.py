"""Search leads to the place that explains a thing, and quotes only what a reader may see."""

import json
import re

import lxml.html
import pytest
from playwright.sync_api import expect

from book._tools.extension import search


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
        ("Fig 6D", "paper/meta.html#fig-6d"),
        ("figure 5 left", "paper/information.html#fig-5-left"),
        ("Fig 3", "paper/sim2.html#fig-3a"),
        ("fig. 4", "paper/rooms.html#fig-4a"),
        ("Figure 6", "paper/meta.html#fig-6a"),
        ("Fig S1", "paper/transitions.html#s1-fig-a"),
        ("Eq 1", "#equation-1"),
        ("equation (7)", "#equation-7"),
        ("Simulation 1", "paper/sim1.html"),
        ("sim2", "paper/sim2.html"),
        ("rooms exercise 2", "paper/rooms.html#exercise-2"),
        ("does it replicate", "replication/verdicts.html"),
        ("not reproduced", "replication/verdicts.html#what-falls-short"),
        ("how do I install it?", "reference/building.html"),
        ("what is a CRP?", "foundations/crp.html"),
        ("mutual information", "paper/information.html"),
        ("exchangeab", "foundations/crp.html"),
        ("log_likelihood", "reference/api.html#ctsl.analysis.scoring.log_likelihood"),
    ],
)
def test_the_first_result_is_the_place_that_explains_it(find, query, place):
    assert place in find(query).locator("a").first.get_attribute("href")


@pytest.mark.parametrize(
    ("query", "same"),
    [
        ("behavior", "behaviour"),
        ("generalization", "generalising"),
        ("analyze", "analyse"),
        ("pseudocount", "pseudo-counts"),
    ],
)
def test_spellings_and_forms_of_a_word_find_the_same_places(find, query, same):
    first, second = (find(each).locator("a").all_inner_texts()[:2] for each in (query, same))
    assert first == second != []


def test_a_denial_does_not_find_what_it_denies(find):
    titles = find("not reproduced").locator("a[href*='#claim-']").all_inner_texts()
    assert titles and all("not reproduced" in title for title in titles)


def test_one_stray_word_does_not_spoil_a_query(find):
    found = find("softmax zzzz")
    expect(found).to_contain_text("No place has all of those words")
    expect(found.locator("mark").first).to_have_text(re.compile("softmax", re.IGNORECASE))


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
