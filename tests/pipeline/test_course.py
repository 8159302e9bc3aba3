"""The teacher's slides, worksheets and marking."""

import itertools
import re
from pathlib import Path

import pytest
from pptx import Presentation

from book._tools import course
from book._tools.course import plans
from book._tools.execute import Job
from book._tools.project import Book, BuildError

BOOK = Book(Path(__file__).parents[2])
POOLING = "classroom"  # a class sees its figures, and is not taught it
PLANS = [plans.Plan(BOOK, page) for page in BOOK.pages if page.parent.name == "course"]
FIGURE = """\
import base64, io
from PIL import Image
Image.new("RGB", (70, 30)).save(png := io.BytesIO(), "png")
tag = f'<img src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}" alt="Up">'
display({"text/html": tag, "text/plain": "It rises."}, metadata={"figure": True}, raw=True)
display({"text/markdown": "**Fig 9.** See.", "text/plain": "**Fig 9.** See."}, raw=True)
"""
PLAN = """\
# Class 1: A <b>test</b>

## 0–90 minutes: All

### Vote

Put [it](../paper/race.ipynb#vote).

### Answer

- It **rises**.

Show [this](../paper/race.ipynb#fig-9), and do [that](../paper/race.ipynb#exercise-1-halve).
"""


@pytest.fixture
def lesson(toy):
    toy.chapter(
        "paper/race",
        toy.text("> **Predict before you run.** Take $\\alpha = 1$. Does it\n> rise?"),
        toy.code(FIGURE),
        toy.text("### Exercise 1: Halve\n*Pencil.* Find $\\frac{8}{2}$ <script>.", "exercise"),
        toy.text("Divide.", "hint"),
        toy.text("Four, of course.", "solution"),
    )
    toy.write("book/course/class1.md", PLAN)
    toy.write("_toc.yml", toy.read("_toc.yml") + "  - file: book/course/class1\n")
    return toy


def test_a_plan_becomes_slides_a_worksheet_and_its_key(lesson):
    def make():
        jobs = {"race": Job.plan(lesson.book, "race")}
        course.write(lesson.book, jobs, lesson.root / "out", None)

    make()
    _, vote, answer = Presentation(lesson.root / "out/instructor/class1.pptx").slides
    assert [shape.text for shape in vote.shapes] == ["Vote", "Take α = 1.\nDoes it rise?"]
    _, points, picture = answer.shapes
    assert (points.text, picture.element.nvPicPr.cNvPr.get("descr")) == ("It rises.", "It rises.")
    assert picture.top + picture.height <= points.top
    assert picture.width / picture.height == pytest.approx(70 / 30, rel=1e-3)
    notes = answer.notes_slide.notes_text_frame.text
    assert notes == "0–90 minutes: All\nShow this, and do that.\nCaption: Fig 9. See."
    sheet = lesson.read("out/student/class1-worksheet.html")
    assert "<mfrac>" in sheet and "<script>" not in sheet and "<b>" not in sheet
    assert "Four" not in sheet and "Divide" not in sheet
    assert "Four, of course." in lesson.read("out/instructor/class1-key.html")
    lesson.write("book/course/class1.md", PLAN.replace("#vote", "#veto"))
    with pytest.raises(BuildError, match="the slide “Vote” has no list, figure or vote"):
        make()


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: plan.page.stem)
def test_a_class_fits_in_90_minutes(plan):
    ends = [int(n) for pair in re.findall(r"(?m)^## (\d+)–(\d+) ", plan.text) for n in pair]
    assert (ends[0], ends[-1]) == (0, 90)
    assert ends[1:-1:2] == ends[2::2]
    openings = [BOOK.read(name).cells[0].source for name in plan.chapters - {POOLING}]
    assert sum(int(re.search(r"Allow\s+about\s+(\d+)", text)[1]) for text in openings) <= 70


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: plan.page.stem)
def test_no_figure_comes_before_the_vote_that_it_follows_in_its_chapter(plan):
    links = plans.TARGET.findall(plan.text)
    assert any(anchor == "vote" for _, anchor in links)
    for name in plan.chapters - {POOLING}:
        source = "\n".join(cell.source for cell in BOOK.read(name).cells)
        after = re.findall(r'caption=f?"\*\*(.+?)\*\*', plans.VOTE.split(source, 1)[2])
        anchors = [anchor for chapter, anchor in links if chapter == name]
        before = {*itertools.takewhile(lambda anchor: anchor != "vote", anchors)}
        assert not before & {plans.slug(caption) for caption in after}
