"""Each row of the index leads to the figure that it names, or to the equation."""

import re
from pathlib import Path

import pytest

from book._tools.markdown import slug

INDEX = Path(__file__).parents[2] / "book/replication/figures.md"
ROWS = re.findall(r"(?m)^\| (.+?) \|.*\]\((.+)#(.+)\) \|$", INDEX.read_text("utf-8"))
PANELS = [(label.split(",")[0], *place) for label, *place in ROWS if "Fig" in label]
EQUATIONS = [
    (number, *place)
    for label, *place in ROWS
    if label.startswith("Eq")
    for number in re.findall(r"S?[\d.]+", label)
]


def test_the_index_is_complete():
    letters = {2: "ABC", 3: "ABC", 4: "ABCD", 6: "ABCDE"}
    lettered = {f"Fig {figure}{letter}" for figure in letters for letter in letters[figure]}
    others = {"Fig 1", "Fig 5", "S1 Fig A", "S1 Fig B", "S2 Fig"}
    assert {panel for panel, *_ in PANELS} == lettered | others
    assert [number for number, *_ in EQUATIONS] == [*map(str, range(1, 23)), "S2.1"]


@pytest.mark.parametrize(("panel", "file", "anchor"), PANELS)
def test_a_panel_leads_to_the_caption_that_names_it(panel, file, anchor):
    captions = re.findall(r"\*\*((?:S\d )?Fig[^*]*)", (INDEX.parent / file).read_text("utf-8"))
    named = [c for c in captions if slug(c) == anchor or c.startswith("Figs ")]
    assert any(panel.removeprefix("Fig ") in caption for caption in named)
    assert anchor.startswith(slug(panel))


@pytest.mark.parametrize(("number", "file", "anchor"), EQUATIONS)
def test_an_equation_is_numbered_where_the_index_says(number, file, anchor):
    assert rf"\tag{{{number}}}" in (INDEX.parent / file).read_text("utf-8")
    assert anchor == slug(f"equation {number}")
