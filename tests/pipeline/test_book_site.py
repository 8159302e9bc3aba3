"""The pages that a build makes, and what the next build does."""

import html

import nbformat
import pytest
from matplotlib.figure import Figure
from nbformat.v4 import new_output

from book._tools import commands, figures, pages, staging, website
from book._tools.project import BuildError
from ctsl import notebook

LINKS = (
    "[A](#fig-2b), [b](other.ipynb#claim-x), [c](#vote), [d](evidence/sim.ipynb), "
    "[f](#toy.run) "
    'and <a href="other.html#claim-x">e</a>.'
)
VOTE = "> **Predict before you run.** Who?\n\n```{eval-rst}\n.. py:function:: toy.run()\n```"
SHOWN = """
display({"text/html": '<img alt="Up" src="data:,">'}, metadata={"figure": True}, raw=True)
display({"text/markdown": "**Fig 2B.** It rises."}, raw=True)
display({"text/html": '<p id="claim-x">True</p>'}, raw=True)
"""


def test_a_chapter_with_other_values_then_the_book_then_nothing(toy, capsys, monkeypatch):
    def staged_only(site):  # spares this test one run of Sphinx
        staging.stage(site, site.book.build / "staged")
        return site.book.build

    toy.chapter("other", toy.text(LINKS), toy.code(SHOWN), toy.text(VOTE))
    with monkeypatch.context() as patch:
        patch.setattr(website, "build", staged_only)
        commands.chapter(toy.book, name="sim", params="runs=7 seed=3")
    assert "book/paper/sim.html" in capsys.readouterr().out
    staged = toy.read("_build/staged/book/paper/sim.ipynb")
    assert all(words in staged for words in ("Your parameters", "**7** runs", "Seed 3"))
    assert "Other parameters" in toy.read("_build/staged/book/replication/verdicts.ipynb")
    assert "Not run yet" in toy.read("_build/staged/book/other.ipynb")

    commands.build(toy.book)
    page = toy.read("_build/html/book/paper/sim.html")
    assert "<strong>100</strong> runs" in page and "build-label" not in page
    assert "Seed 0" in page and "versions.txt" in page and "Colab" not in page
    solution = page.split('<details class="solution">')[1].split("</details>")[0]
    assert "The secret." in solution and ">42" in solution
    assert "book/index.html" in toy.read("_build/html/index.html")
    assert "1 from sim" in toy.read("_build/html/book/replication/verdicts.html")
    assert "sim,sim.effect,,,reproduced" in toy.read("_build/html/book/replication/claims.csv")
    evidence = toy.read("_build/html/book/evidence/sim.html")
    assert "forensics of 100" in evidence and "forensics" not in page
    assert "too few" not in page + evidence and 'href="../evidence/sim.html"' in page
    assert 'href="../paper/sim.html"><span class="std std-doc">the lesson' in evidence
    assert '<figure id="fig-2b">' in toy.read("_build/html/book/other.html")
    download = nbformat.reads(toy.read("_build/html/_sources/book/replication/verdicts.ipynb"), 4)
    assert any("'sim.effect'" in cell.source for cell in download.cells)
    assert not any(cell.get("outputs") for cell in download.cells)

    capsys.readouterr()
    commands.build(toy.book)
    assert capsys.readouterr().out.startswith("Read the book")

    toy.write("book/index.md", "# Start\n\nA [dead link](nowhere.md), [too](other.ipynb#fig-9).\n")
    with pytest.raises(BuildError, match=r"(?s)nowhere.*fig-9"):
        commands.build(toy.book)
    assert "dead link" not in toy.read("_build/html/book/index.html")


def test_the_quick_profile_is_labelled(toy):
    toy.stage(quick=True)
    assert "<code>runs = 5</code>" in toy.read("staged/book/paper/sim.ipynb")
    assert "Quick profile" in toy.read("staged/book/replication/verdicts.ipynb")


def test_a_shown_figure_becomes_a_file_with_a_caption_and_escaped_alt_text(toy, monkeypatch):
    cell, alt = toy.code("show(...)", "remove-input"), 'It "rises" <b>\n\nfast'

    def display(data, raw, metadata=None):
        cell.outputs.append(new_output("display_data", data, metadata=metadata or {}))

    monkeypatch.setattr(notebook, "display", display)
    figure = Figure(figsize=(1, 1))
    figure.text(0, 0, "x")
    notebook.show(figure, caption="**Fig 1.** Up", alt=alt)
    source = toy.book.read("sim")
    source.cells[1:] = [cell]
    figures.extract(source, toy.book.chapters["sim"], toy.root)
    _, shown = pages.render(source, header="").cells
    (image,) = (toy.root / "_static/figures").iterdir()
    assert f'src="../../_static/figures/{image.name}"' in shown.source
    assert html.escape(" ".join(alt.split())) in shown.source
    assert "<figcaption>\n\n**Fig 1.** Up" in shown.source
    with pytest.raises(ValueError, match="alt"):
        notebook.show(figure, caption="Up", alt=" ")


def test_a_table_that_follows_a_sentence_gets_a_cell_that_myst_nb_will_not_skip():
    outputs = [
        new_output("display_data", {"text/markdown": "A sentence."}),
        new_output("display_data", {"text/html": "<table></table>"}),
    ]
    cells = [
        nbformat.v4.new_markdown_cell("# Title"),
        nbformat.v4.new_code_cell("x", outputs=outputs),
    ]
    source = nbformat.v4.new_notebook(cells=cells)
    source.metadata.kernelspec = {}
    table = pages.render(source, header="").cells[-1]
    assert table.source and table.outputs == outputs[1:]
