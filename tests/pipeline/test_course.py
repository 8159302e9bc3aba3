"""The teacher's slides, worksheets and marking."""

import itertools
import re
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pptx import Presentation

from book._tools.handouts import classes, plans, slides
from book._tools.markdown import slug
from book._tools.project import Book, BuildError
from book._tools.running.execute import Job
from ctsl.analysis.information import mutual_information
from ctsl.analysis.prediction import symbol_losses
from ctsl_book.audit.headlines import MAIN_CLAIMS
from ctsl_book.crp import prior as crp
from ctsl_book.verdicts.replication import usual_summary

BOOK = Book(Path(__file__).parents[2])
PLANS = [plans.Plan(BOOK, page) for page in BOOK.pages if page.parent.name == "course"]
FIGURE = """\
import base64, io
from PIL import Image
Image.new("RGB", (70, 30)).save(png := io.BytesIO(), "png")
tag = f'<img src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}" alt="Up">'
display({"text/html": tag, "text/plain": "Up. It doubles."}, metadata={"figure": True}, raw=True)
caption = "**Fig 9.** It doubles. Bands are intervals."
display({"text/markdown": caption, "text/plain": caption}, raw=True)
"""
PLAN = """\
# Class 1: A <b>test</b>

## 0–90 minutes: All

### Vote: $\\alpha = 1$

$$L = \\dfrac{\\alpha}{2} \\tag{8}$$

| Whole | Half |
| --- | --- |
| 8 | |

- Does it *rise*?
- **A.** Yes

Do [that](../paper/race.ipynb#exercise-1-halve).

### So it does

- [See](../paper/race.ipynb#fig-9) for
  yourself.

Point at it.
"""


@pytest.fixture
def lesson(toy):
    toy.chapter(
        "paper/race",
        toy.code(FIGURE),
        toy.text("### Exercise 1: Halve\n*Pencil.* Find $\\frac{8}{2}$ <script>.", "exercise"),
        toy.text("Divide.", "hint"),
        toy.text("Four, of course.", "solution"),
    )
    toy.write("book/course/class1.md", PLAN)
    toy.write("_toc.yml", toy.read("_toc.yml") + "  - file: book/course/class1\n")
    return toy


def make(lesson):
    classes.write(lesson.book, {"race": Job.plan(lesson.book, "race")}, lesson.root / "out")


def test_a_plan_becomes_slides_a_worksheet_and_its_key(lesson):
    make(lesson)
    _, vote, answer = Presentation(lesson.root / "out/instructor/class1.pptx").slides
    assert (vote.slide_layout.name, answer.slide_layout.name) == ("Vote", "Lesson")
    title, points, equation, table, footer, number = vote.shapes
    assert (title.text, points.text) == ("Vote: α = 1", "Does it rise?\nA. Yes")
    assert equation.element.nvPicPr.cNvPr.get("descr") == "Eq 8: L = (α)/(2)"
    assert [cell.text for cell in table.table.iter_cells()] == ["Whole", "Half", "8", ""]
    assert equation.top + equation.height < table.top < table.top + table.height < points.top
    assert footer.text == "All" and number.element.xpath(".//a:fld[@type='slidenum']")
    assert len({shape.shape_id for shape in vote.shapes}) == len(vote.shapes)
    assert vote.notes_slide.notes_text_frame.text == "0–90 minutes: All\nDo that."

    _, points, picture, footer, _ = answer.shapes
    assert points.text == "See for yourself.\nIt doubles."
    assert picture.element.nvPicPr.cNvPr.get("descr") == "Up. It doubles."
    assert picture.top + picture.height <= points.top < points.top + points.height <= footer.top
    assert picture.width / picture.height == pytest.approx(70 / 30, rel=1e-3)
    assert "Point at it.\nCaption: Fig 9." in answer.notes_slide.notes_text_frame.text

    sheet = lesson.read("out/student/class1-worksheet.html")
    assert "<mfrac>" in sheet and "<script>" not in sheet and "<b>" not in sheet
    assert "<th>Half</th>" in sheet and "Four" not in sheet and "Divide" not in sheet
    assert "Four, of course." in lesson.read("out/instructor/class1-key.html")


@pytest.mark.parametrize(
    ("slide", "fault"),
    [
        ("Only notes.", "has no list"),
        ("- A point.\n" * 20, "has more than will fit"),
        ("- A point.\n\n$$\\nonsense$$", "Unknown symbol"),
    ],
)
def test_a_slide_that_cannot_be_made_is_named(lesson, slide, fault):
    lesson.write("book/course/class1.md", f"{PLAN}\n### Odd\n\n{slide}\n")
    with pytest.raises(BuildError, match=f"(?s)“Odd”.*{fault}"):
        make(lesson)


def sections(text, marks="###"):
    """The text under each heading of one level."""
    return re.findall(rf"(?ms)^{marks} (.*?)\n(.*?)(?=^#{{1,{len(marks)}}} |\Z)", text)


SLIDES = [slide for plan in PLANS for slide in sections(plan.text)]


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: plan.page.stem)
def test_the_slides_fill_their_stretches_and_the_stretches_90_minutes(plan):
    now = 0
    for stretch, text in sections(plan.text, "##"):
        minutes = [int(re.search(r"\*(\d+) minutes?\.\*", body)[1]) for _, body in sections(text)]
        assert stretch.startswith(f"{now}–{now + sum(minutes)} minutes")
        now += sum(minutes)
    assert now == 90


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: plan.page.stem)
def test_every_table_and_equation_fits_its_slide(plan, tmp_path):
    unrun = {name: SimpleNamespace(result=partial(BOOK.read, name)) for name in plan.chapters}
    slides.write(plan.slides(unrun), "Book", tmp_path / "class.pptx")
    _, *pages = Presentation(tmp_path / "class.pptx").slides
    for page, (title, _) in zip(pages, sections(plan.text), strict=True):
        for table in (shape for shape in page.shapes if shape.has_table):
            assert (page.placeholders[1].top < table.top) == title.startswith("Work"), title


def test_each_link_finds_its_figure_exercise_or_vote():
    for name, anchor in {link for plan in PLANS for link in plans.targets(plan.text)}:
        helpers = [f.read_text("utf-8") for f in BOOK.root.glob(f"book/ctsl_book/{name}/*.py")]
        source = "\n".join([*(cell.source for cell in BOOK.read(name).cells), *helpers])
        named = re.findall(r'(?m)(?:^#+ |"\*\*)([^*\n]+)', source)
        votes = ["vote"] * ("> **Predict before you run.**" in source)
        assert anchor in [*map(slug, named), *votes], name


def test_a_vote_has_lettered_options_and_its_answer_is_not_shown_before():
    waiting, shown, figures = [], set(), plans.targets
    for title, body in SLIDES:
        if title.startswith("Vote"):
            letters = "".join(re.findall(r"(?m)^- \*\*([A-Z])\.\*\*", body))
            assert letters in ("ABC", "ABCD") and not waiting, title
            waiting = [letters]
        elif answer := re.match(r"Answer( to the vote)?: ([A-D],|it depends)", title):
            assert answer[2][0] in waiting.pop() + "i", title
            assert not shown & {*figures(body)}, title
        shown |= {*figures(body)}
    assert not waiting


def table(title):
    """The cells of the table on the one slide with these words in its title, without its head."""
    (body,) = (body for heading, body in SLIDES if title in heading)
    rows = re.findall(r"(?m)^\|.*", body.replace("*", ""))[2:]
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows]


def test_a_worksheet_has_a_table_to_fill_in_and_the_next_slide_fills_it():
    for (title, _), (answer, _) in itertools.pairwise(SLIDES):
        if title.startswith("Worksheet"):
            blank, filled = np.array(table(title)), np.array(table(answer))
            assert answer.startswith("Answer") and blank.shape == filled.shape
            assert (blank == "").any() and (filled != "").all()


def agree(cells, expected, alpha=1):
    """Whether cells of arithmetic have these values, to as many places as they give."""
    signs = {"α": f"{alpha}", "×": "*", "³": "**3", "⁴": "**4", "⁹": "**9"}
    for cell, value in zip(np.ravel(cells), np.ravel(expected), strict=True):
        for side in re.sub(" bits?|pruned", lambda m: "0" * (m[0] == "pruned"), cell).split("="):
            places = len(found[1]) if (found := re.search(r"\.(\d+)", side)) else 9
            if abs(eval(side.translate(str.maketrans(signs))) - value) > 0.5 * 10**-places:
                return False
    return True


def numbers(title, skip=1):
    return [row[skip:] for row in table(title)]


def test_the_arithmetic_of_class_1():
    values, reward = np.zeros((3, 3)), np.zeros((3, 3))
    reward[0, 2] = 1
    for _ in range(60):
        edged = np.pad(reward + values / 2, 1, "edge")
        moves = np.array([edged[:-2, 1:-1], edged[2:, 1:-1], edged[1:-1, :-2], edged[1:-1, 2:]])
        values = moves.max(axis=0)
    assert agree(numbers("new keys change nothing"), values)
    best = ["UDLR"[move] for move in np.flatnonzero(moves[:, 1, 1] == values[1, 1])]
    for mapping in ("UDLR", "LRUD"):
        assert " {} and {} under {}".format(*map(mapping.index, best), mapping) in PLANS[0].text

    assert crp.prior((0, 0, 0), 1) == pytest.approx(1 / 2 * 2 / 3)
    popular = [[sum(sizes), *crp.predictive(sizes, 1)] for sizes in ([2, 1], [16, 16])]
    assert agree(numbers("count contexts"), popular)
    for row, seats in zip(numbers("only the sizes"), [(0, 0, 1, 0), (0, 1, 1, 1)], strict=True):
        chances = [crp.predictive(np.bincount(seats[:n]), 5)[seats[n]] for n in (1, 2, 3)]
        assert agree(row, [1, *chances, crp.prior(seats, 1)], alpha=5)


def test_the_arithmetic_of_class_2():
    def pooled(old):  # the likelihood of so many alike, and then one that differs
        return (old / (old + 1)) ** old / (old + 1)

    def posterior(likelihood, prior):
        return prior * likelihood / (prior * likelihood + 1 - prior)

    worked = [[fit, 2 / 3, posterior(fit, 2 / 3)] for fit in (pooled(3), 1, pooled(3))]
    assert agree(shown := numbers("Worked example"), worked)
    assert agree(shown[0][2], posterior(float(shown[0][0].split("=")[1]), 2 / 3))  # as rounded
    asked = [[fit, posterior(fit, 1 / 2)] for fit in (pooled(9), 1, pooled(4))]
    assert agree(numbers("keys speak at once"), asked)
    together, apart = crp.predictive([2], 1), crp.predictive([1, 1], 1)
    grown = np.c_[[*0.8 * together, *0.2 * apart], [*together, 0, 0, 0]]
    assert agree(numbers("what is pruned", skip=2), grown)
    assert f"eight contexts would have {len(crp.partitions(8)):,} partitions" in PLANS[1].text


def test_the_arithmetic_of_class_3():
    weights = [2, 2, 2, 1, 1]
    last = [weights, crp.predictive(weights[:-1], 1), [0, 0, 0, *crp.predictive([1], 1)]]
    assert agree(numbers("popularity points"), last)
    assert agree(numbers("by its surprise"), -np.log2([1, 1 / 2, 1 / 4, 1 / 8]))
    losses = [symbol_losses("AABB", given=given, kinds=4) for given in (None, "1122")]
    assert agree(numbers("the third context"), [[*2**-bits, bits.mean()] for bits in losses])
    shared = [mutual_information("AABB", mappings) for mappings in ("1212", "1122")]
    assert agree(numbers("How much does the mapping"), [[1, 1 - bits, bits] for bits in shared])


def test_the_verdict_slide_gives_each_main_claim_its_measured_verdict():
    shown = {}
    for claims, _, verdict in table("Does the paper hold up"):
        for first, last in re.findall(r"(\d+)(?:–(\d+))?", claims):
            shown |= dict.fromkeys(range(int(first), int(last or first) + 1), verdict)
    short = dict(re.findall(r"Claim (\d+), .*? is \*\*(.+?)\*\*", usual_summary()))
    assert shown == {n: short.get(f"{n}", "reproduced") for n in range(1, len(MAIN_CLAIMS) + 1)}
