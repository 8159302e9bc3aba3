"""From executed cells to a page: figures, their ids, labels, and links that lead nowhere."""

import base64
import html
import io
import json
import re

import lxml.html
import pytest
from matplotlib.figure import Figure
from nbformat.v4 import new_output
from PIL import Image

from book._tools.extension import displays, pages, publishing
from ctsl import notebook


def said(text, **metadata):
    return new_output("display_data", {"text/markdown": text}, metadata=metadata)


def figure(caption):
    Image.new("RGB", (4, 2)).save(png := io.BytesIO(), "png")
    tag = f'<img src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}" width="8">'
    return [
        new_output("display_data", {"text/html": tag}, metadata={"figure": True}),
        said(caption),
    ]


def rendered(toy, *cells, overturned=()):
    cells = [toy.text("# Title\n\n## The map\n\n```\n# Fig 2B\n```"), *cells]
    page = toy.book.chapters["sim"]
    displays.place(cells, page, toy.root, page.with_name("figures"))
    shown = pages.render(cells, "", overturned, has_python=True)
    return "\n".join(cell.source for cell in shown.cells)


def test_a_figure_is_named_by_its_caption_and_takes_no_name_twice(toy):
    captions = ["**Fig 5, left.** a", "**Fig 2B** b", "**Fig 2B.** c", "**The map**, d", "No name"]
    cell = toy.code("show()")
    cell.outputs = [output for caption in captions for output in figure(caption)]
    page = rendered(toy, cell)
    assert re.findall(r'<figure id="(.*?)"', page) == [
        "fig-5-left",
        "fig-2b",
        "fig-2b-2",
        "the-map-2",
    ]
    assert page.count('width="8" height="4"') == len(captions)


def test_a_figure_that_holds_two_of_the_papers_has_an_id_for_each(toy):
    cell = toy.code("show()")
    cell.outputs = [*figure("**Figs 6B and 6C.** a"), *figure("**Fig 2B.** As in 3B")]
    found = re.findall(r' id="(fig.*?)"', rendered(toy, cell))
    assert found == ["figs-6b-and-6c", "fig-6b", "fig-6c", "fig-2b"]


def test_a_sliders_anchor_is_outside_the_still_figure_and_its_data_stays_data(toy):
    cell = toy.code("show()")
    widget = {"kind": "slider", "name": '"><b>', "data": {"x": "</script><b>"}}
    cell.outputs = [*figure("**Concentration, α.** Up"), said("Note", ctsl={"widget": widget})]
    before, inside = rendered(toy, cell).split('class="widget"')
    assert 'id="concentration-alpha"' in before and "concentration-alpha" not in inside
    assert "<b>" not in inside and inside.endswith("Note\n\n</div></div>")
    assert json.loads(inside.split('json">')[1].split("</script>")[0]) == widget["data"]


def test_a_shown_figure_becomes_a_file_with_a_caption_and_escaped_alt_text(toy, monkeypatch):
    cell, alt = toy.code("show(...)", "remove-input"), 'It "rises" <b>\n\nfast'

    def display(data, raw, metadata=None):
        cell.outputs.append(new_output("display_data", data, metadata=metadata or {}))

    monkeypatch.setattr(notebook, "display", display)
    figure = Figure(figsize=(1, 1))
    figure.text(0, 0, "x")
    notebook.show(figure, caption="**Fig 1.** Up", alt=alt)
    page = rendered(toy, cell)
    image, drawing = sorted(toy.root.glob("book/paper/figures/*"), key=lambda file: file.suffix)
    assert f'figures/{drawing.name}" download="fig-1.svg"' in page.partition("Up\n")[2]
    assert "<svg" in drawing.read_text("utf-8") and "base64" not in page
    assert f'src="../../book/paper/figures/{image.name}"' in page
    assert html.escape(" ".join(alt.split())) in page
    assert "<figcaption>\n\n**Fig 1.** Up" in page
    with pytest.raises(ValueError, match="alt"):
        notebook.show(figure, caption="Up", alt=" ")


def test_a_table_that_follows_a_sentence_gets_a_cell_that_myst_nb_will_not_skip(toy):
    table = new_output("display_data", {"text/html": "<table></table>"})
    (cell := toy.code("x")).outputs = [said("A sentence."), table]
    last = pages.render([toy.text("# Title"), cell], "", [], has_python=True).cells[-1]
    assert last.source and last.outputs == [table]


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("True.\n\nIt\nstill wins.", "True.\n\n@ It\nstill wins."),
        ("- True.\n- **It still wins.**", "- True.\n- @ **It still wins.**"),
        ("> It still wins.", "> @ It still wins."),
        ("## It still wins\nTrue.", "## It still wins\n\n@\n\nTrue."),
    ],
)
def test_the_paragraph_that_a_failed_takeaway_quotes_is_marked(toy, text, marked):
    page = rendered(toy, toy.text(text), overturned=[{"quotations": ["still wins"]}])
    assert page.replace(pages.OVERTURNED, "@").endswith(marked)


@pytest.mark.parametrize("has_python", [True, False])
def test_a_page_says_which_exercises_need_the_notebook(toy, has_python):
    cells = [toy.text("# Title"), toy.code("first", "answer", "live"), toy.code("second", "answer")]
    page = [cell.source for cell in pages.render(cells, "", [], has_python=has_python).cells]
    noted = [page[i + 1] for i, source in enumerate(page) if source == pages.NEEDS_NOTEBOOK]
    assert noted == (["second"] if has_python else ["first", "second"])


def test_the_quick_profile_is_labelled(toy):
    shown = toy.pages(quick=True)
    assert "<code>runs = 5</code>" in shown["book/paper/sim.ipynb"]
    assert "Quick profile" in shown["book/replication/verdicts.ipynb"]


def test_a_raw_link_to_a_missing_file_or_id_is_dead_and_brings_in_nothing_private(toy):
    good = ["b.html#here", "b.html", "#top", "#", "data.csv", "https://example.org/#x", "b.html?q"]
    bad = ["b.html#gone", "c.html", "#here", "../course/grades.csv", "paper/sim.ipynb"]
    links = "".join(f'<a id="top" href="{url}"></a>' for url in good + bad)
    texts = {"book/a.html": f"<article>{links}</article>", "book/b.html": '<p id="here">'}
    for name in ("site/book/a.html", "site/book/b.html", "book/data.csv", "course/grades.csv"):
        toy.write(name, "")
    built = {name: lxml.html.fromstring(text) for name, text in texts.items()}
    dead = publishing.follow_links(built, toy.root, toy.root / "site")
    assert list(dead) == [f"book/a.html: {url}" for url in bad]
