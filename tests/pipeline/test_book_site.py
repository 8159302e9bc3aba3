"""The site that a build makes, and what the next build does. These run Jupyter Book itself."""

import re
import shutil

import lxml.html
import nbformat
import pytest

LINKS = (
    "[A](#fig-2b), [b](other.ipynb#claim-x), [c](#vote), [d](evidence/sim.ipynb), "
    "[f](#toy.run), [g](linked.csv) "
    'and <a href="other.html#claim-x">e</a>.'
)
PROSE = """\
> **Predict before you run.** Who?

**Bold.** Only
prose.

**Gaps.** Two
lines.

| a |
| - |

> **Predict before you run.** And now?

```{eval-rst}
.. py:function:: toy.run()
```

**Loud.** Prose.

**Means.** Here:"""
SHOWN = """
import base64, io
from PIL import Image
print("a table")
Image.new("RGB", (70, 30)).save(png := io.BytesIO(), "png")
tag = f'<img src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}" alt="Up">'
display({"text/html": tag}, metadata={"figure": True}, raw=True)
display({"text/markdown": "**Fig 2B.** It rises."}, raw=True)
display({"text/html": '<p id="claim-x">True</p>'}, raw=True)
"""
PRIVATE = ["book/grades.csv", "book/paper/forms/ann.txt", "book/mine.ipynb", "course/notes.md"]


def edit(toy, name, old, new):
    assert old in toy.read(name)
    toy.write(name, toy.read(name).replace(old, new))


def test_the_stock_command_builds_the_book_and_an_edit_to_prose_executes_nothing(toy):
    toy.chapter("other", toy.text(LINKS), toy.text(PROSE), toy.code(SHOWN))
    toy.write("book/course/talk.md", "# Talk\n\n[Deck](talk.pptx)\n\n## All\n\n### Up\n\n- Yes\n")
    toy.write("_toc.yml", toy.read("_toc.yml") + "    sections:\n    - file: book/course/talk\n")
    toy.write("book/linked.csv", "meant for readers")
    for name in PRIVATE:
        toy.write(name, "Zebedee")
    assert "This is the full copy" in toy.make()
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
    other = toy.read("_build/html/book/other.html")
    assert '<figure id="fig-2b">' in other
    assert re.findall(r'<span id="(.*?)"', other) == ["vote", "gaps", "vote-2", "means"]
    download = nbformat.reads(toy.read("_build/html/_sources/book/replication/verdicts.ipynb"), 4)
    assert any("'sim.effect'" in cell.source for cell in download.cells)
    assert not any(cell.get("outputs") for cell in download.cells)
    first = toy.served()
    assert first["book/course/talk.pptx"].startswith(b"PK")
    sidebar = lxml.html.fromstring(first["book/course/talk.html"]).find_class("bd-docs-nav")[0]
    assert [link.get("href") for link in sidebar.xpath(".//details[@open]//a")] == ["#"]
    assert sidebar.xpath(".//a/text()")[:3] == ["Start", "paper/sim", "replication/verdicts"]
    assert first["book/linked.csv"] == b"meant for readers"
    assert [name for name, content in first.items() if b"Zebedee" in content] == []

    edit(toy, "book/paper/sim.ipynb", "Plain words", "Other words")
    edit(toy, "book/other.ipynb", ", [g](linked.csv)", "")
    toy.write("_build/html/index.html", "something else has changed this")
    assert "Executing" not in toy.make("book")
    second = toy.served()
    assert "Other words" in toy.read("_build/html/book/paper/sim.html")
    changed = {name for name in first | second if first.get(name) != second.get(name)}
    assert {name for name in changed if not name.startswith("_sources")} == {
        *("book/paper/sim.html", "book/evidence/sim.html", "book/other.html"),
        *("book/linked.csv", "passages.js"),
    }


@pytest.mark.thorough
def test_other_values_are_marked_and_the_next_build_is_as_if_there_had_been_none(toy):
    toy.chapter("other", toy.text("[Gone for now](#fig-2b)"), toy.code(SHOWN))
    said = toy.make("chapter", "NAME=sim", "PARAMS=runs=3 seed=3")
    assert "book/paper/sim.html" in said and "does not hold: There are <enough> runs." in said
    page = toy.read("_build/html/book/paper/sim.html")
    assert all(words in page for words in ("Your parameters", "<strong>3</strong> runs", "Seed 3"))
    assert "<li>There are &lt;enough&gt; runs.</li>" in page
    assert re.findall(r'class="overturned">.*?</b> (\w+)', page) == ["That"]
    assert "Other parameters" in toy.read("_build/html/book/replication/verdicts.html")
    assert "Not run yet" in toy.read("_build/html/book/other.html")

    toy.make("book")
    after = toy.served()
    shutil.rmtree(toy.root / "_build/sphinx")
    toy.make()
    assert toy.served() == after


@pytest.mark.thorough
def test_a_dead_link_fails_every_build_until_it_is_mended_and_leaves_the_site(toy):
    toy.chapter("other", toy.text("[There](paper/sim.ipynb#exercises)."))
    toy.make("book")
    good = toy.served()
    edit(toy, "book/paper/sim.ipynb", "## Exercises", "## Problems")  # the link's page is unchanged
    assert "book/other.html: paper/sim.html#exercises" in toy.make("book", fails=True)
    toy.write("book/index.md", "# Start\n\nA [dead link](nowhere.md).\n")
    for _ in range(2):
        assert "nowhere" in toy.make(fails=True)
    assert toy.served() == good


@pytest.mark.thorough
def test_a_slide_that_cannot_be_made_fails_the_build(toy):
    toy.write("book/course/talk.md", "# Talk\n\n## All\n\n### Empty\n")
    toy.write("_toc.yml", toy.read("_toc.yml") + "  - file: book/course/talk\n")
    said = toy.make("book", fails=True)
    assert "the slide “Empty”" in said and "A deck could not be made" in said
    assert not toy.served()


@pytest.mark.thorough
def test_a_classs_copy_stays_one_until_the_solutions_are_asked_for(toy):
    def has_answers():
        return any(b"The secret" in text or b"Joint wins" in text for text in toy.served().values())

    toy.write("book/course/class1.md", "# Class 1\n\nJoint wins the vote.\n")
    toy.write("_toc.yml", toy.read("_toc.yml") + "  - file: book/course/class1\n")
    toy.make("book")
    assert has_answers() and "book/course/class1.pptx" in toy.served()
    for command in (["book", "SOLUTIONS=no"], ["chapter", "NAME=sim", "PARAMS=runs=7"], []):
        assert "This is the class's copy" in toy.make(*command)
        assert not has_answers() and any(name.endswith(".whl") for name in toy.served())
        assert not any("course" in name for name in toy.served())
    toy.make("book", "SOLUTIONS=yes")
    assert has_answers()
