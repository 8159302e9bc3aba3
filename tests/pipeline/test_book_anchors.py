"""The ids that captions and votes get, and links that lead nowhere."""

import re

from nbformat.v4 import new_notebook, new_output

from book._tools import links, pages, widgets
from book._tools.anchors import Anchors


def said(text, **metadata):
    return new_output("display_data", {"text/markdown": text}, metadata=metadata)


def figure(caption):
    image = new_output("display_data", {"text/html": "<img>"}, metadata={"figure": True})
    return [image, said(caption)]


def rendered(toy, *cells):
    notebook = new_notebook(cells=[toy.text("# Title\n\n## The map"), *cells])
    notebook.metadata.kernelspec = {}
    anchors = Anchors(notebook)
    anchors.name_figures(notebook)
    widgets.expand(notebook)
    anchors.name_prose(notebook := pages.render(notebook, header=""))
    return "\n".join(cell.source for cell in notebook.cells)


def test_a_figure_is_named_by_its_caption_and_takes_no_name_twice(toy):
    captions = ["**Fig 5, left.** a", "**Fig 2B** b", "**Fig 2B.** c", "**The map**, d", "No name"]
    cell = toy.code("show()")
    cell.outputs = [output for caption in captions for output in figure(caption)]
    found = re.findall(r'<figure id="(.*?)"', rendered(toy, cell))
    assert found == ["fig-5-left", "fig-2b", "fig-2b-2", "the-map-2"]


def test_a_figure_that_holds_two_of_the_papers_has_an_id_for_each(toy):
    cell = toy.code("show()")
    cell.outputs = [*figure("**Figs 6B and 6C.** a"), *figure("**Fig 2B.** As in 3B")]
    found = re.findall(r' id="(fig.*?)"', rendered(toy, cell))
    assert found == ["figs-6b-and-6c", "fig-6b", "fig-6c", "fig-2b"]


def test_a_sliders_anchor_is_outside_the_still_figure_that_its_script_hides(toy):
    cell, widget = toy.code("show()"), {"kind": "slider", "name": "α", "data": {}}
    cell.outputs = [*figure("**Concentration, α.** Up"), said("Note", ctsl={"widget": widget})]
    before, inside = rendered(toy, cell).split('class="widget"')
    assert 'id="concentration-alpha"' in before and "concentration-alpha" not in inside


def test_votes_and_the_captions_of_tables_are_named_and_other_bold_words_not(toy):
    vote, table = "> **Predict before you run.** Who?", toy.code("table", "remove-input")
    table.outputs = [new_output("display_data", {"text/html": "<table></table>"})]
    prose = f"{vote}\n\n**Bold.** Only\nprose.\n\n**Gaps.** Two\nlines.\n\n| a |\n| - |\n\n{vote}"
    page = rendered(toy, toy.text(prose), toy.text("**Loud.** Prose.\n\n**Means.** Here:"), table)
    assert re.findall(r'<span id="(.*?)"', page) == ["vote", "gaps", "vote-2", "means"]


def test_a_raw_link_to_a_missing_file_or_id_is_dead(toy):
    good = [
        "b.html#here",
        "b.html",
        "#top",
        "#",
        "../data.csv",
        "https://example.org/#x",
        "b.html?q",
    ]
    bad = ["b.html#gone", "c.html", "#here"]
    toy.write("site/book/a.html", "".join(f'<a id="top" href="{url}">' for url in good + bad))
    toy.write("site/book/b.html", '<p id="here">')
    toy.write("site/data.csv", "")
    assert list(links.dead(toy.root / "site")) == [f"book/a.html: {url}" for url in bad]
