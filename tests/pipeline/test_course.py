"""The teacher's slides, worksheets and marking."""

import itertools
import re
import shutil
import subprocess
import textwrap
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pypdf
import pytest
from pptx import Presentation
from pptx.opc.constants import RELATIONSHIP_TYPE

from book._tools.handouts import classes, plans, slides
from book._tools.markdown import slug
from book._tools.project import Book, BuildError
from book._tools.running import claims, execute
from book._tools.running.execute import Job
from ctsl.analysis.information import mutual_information
from ctsl.analysis.prediction import symbol_losses
from ctsl_book.audit.headlines import MAIN_CLAIMS
from ctsl_book.crp import prior as crp
from ctsl_book.fifteen import forecast, worlds
from ctsl_book.verdicts.replication import usual_summary

BOOK = Book(Path(__file__).parents[2])
PLANS = [plans.Plan(BOOK, page) for page in BOOK.pages if page.parent.name == "course"]
CLASSES = {plan.page.stem: plan.text for plan in PLANS if plan.page.stem.startswith("class")}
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
CODE = """\
class Walker:
    def step(self):
        left = 1

        return left

    def stop(self):
        return 0"""
WORDS = "a great many wide words, such as WWW and MMM, " * 2


@pytest.fixture
def lesson(toy):
    toy.chapter(
        "paper/race",
        toy.code(FIGURE),
        toy.code(CODE),
        toy.text("### Exercise 1: Halve\n*Pencil.* Find $\\frac{8}{2}$ <script>.", "exercise"),
        toy.text("Divide.", "hint"),
        toy.text("Four, of course.", "solution"),
        toy.text("# Evidence: Race", "evidence"),
        toy.code(FIGURE.replace("Up. It", "Again. It")),
    )
    toy.write("book/course/class1.md", PLAN)
    toy.write("_toc.yml", toy.read("_toc.yml") + "  - file: book/course/class1\n")
    return toy


def make(lesson):
    classes.write(lesson.book, claims.standalone(lesson.book), lesson.root / "out")
    return Presentation(lesson.root / "out/instructor/class1.pptx")


def test_a_plan_becomes_slides_a_worksheet_and_its_key(lesson):
    deck = make(lesson)
    (listed,) = deck.element.xpath("p:sldMasterIdLst/following-sibling::*[1]/p:notesMasterId/@r:id")
    assert deck.part.rels[listed].reltype == RELATIONSHIP_TYPE.NOTES_MASTER
    _, vote, answer = deck.slides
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
        ("- A point.\n\n```\ncopied = True\n```", "may have only"),
        ("[`def`](../paper/race.ipynb)", "2 times"),
        ("[`def run`](../paper/race.ipynb)", "0 times"),
    ],
)
def test_a_slide_that_cannot_be_made_is_named(lesson, slide, fault):
    lesson.write("book/course/class1.md", f"{PLAN}\n### Odd\n\n{slide}\n")
    with pytest.raises(BuildError, match=f"(?s)“Odd”.*{fault}"):
        make(lesson)


@pytest.mark.parametrize(
    ("words", "lines"),
    [
        ("def step", slice(1, 5)),
        ("left = 1", slice(2, 3)),
        ("def step ... left = 1", slice(1, 3)),
        ("def stop ...", slice(6, None)),
        ("... def stop ...", slice(None)),
    ],
)
def test_words_of_code_choose_its_lines(toy, words, lines):
    cells = [toy.text(CODE), toy.code(CODE), toy.code(CODE, "answer")]
    assert plans.excerpt(cells, words) == textwrap.dedent("\n".join(CODE.splitlines()[lines]))


def test_a_talk_can_show_code_evidence_and_verdicts_and_needs_no_worksheet(lesson):
    lesson.write(
        "book/course/class1.md",
        "# A talk\n\n### Code\n\n[`def stop`](../paper/race.ipynb)\n\n"
        "### Ask\n\n1. Why?\n2. How?\n\n"
        "[It](../evidence/race.ipynb#fig-9) and [all](../replication/verdicts.ipynb#top).\n",
    )
    _, code, questions = make(lesson).slides
    assert code.shapes[1].text == "def stop(self):\n    return 0"
    assert questions.shapes[1].text == "1. Why?\n2. How?"
    assert questions.shapes[2].element.nvPicPr.cNvPr.get("descr").startswith("Again")
    assert [file.name for file in lesson.root.glob("out/*/*")] == ["class1.pptx"]


def test_a_deck_is_kept_until_something_on_it_changes(lesson):
    def made():
        jobs = {"race": Job.plan(lesson.book, "race")}
        execute.run(jobs.values())
        return {file: file.stat().st_mtime_ns for file in classes.files(lesson.book, jobs)}

    def edited(name, old, new):
        lesson.write(name, lesson.read(name).replace(old, new))
        return made()

    assert not [*classes.files(lesson.book, {"race": Job.plan(lesson.book, "race")})]
    first = made()
    assert edited("book/paper/race.ipynb", "# paper/race", "# Another title") == first
    second = edited("book/paper/race.ipynb", "(70, 30)", "(80, 30)")
    third = edited("book/course/class1.md", "Point at it", "Wave at it")
    assert len(first | second | third) == 9
    assert {*lesson.root.glob("_build/decks/**/*.*")} == {*third}


@pytest.mark.thorough
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_in_libreoffice_a_table_that_wraps_stays_above_the_text(tmp_path):
    rows = f"| {WORDS} | Reply |\n| - | - |\n| One | {WORDS} |\n| {WORDS} | Last |"
    slide = plans.Slide("Title", "", [f"Below {WORDS}"], [], "", rows, [], [], [])
    slides.write([slide, slide], "Book", tmp_path / "deck.pptx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "deck.pptx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)
    heights = {}
    page = pypdf.PdfReader(tmp_path / "deck.pdf").pages[1]
    page.extract_text(visitor_text=lambda text, _, at, *__: heights.update({text.strip(): at[5]}))
    (below,) = (y for text, y in heights.items() if text.startswith("Below"))
    assert heights["Last"] > below + 48


def sections(text, marks="###"):
    """The text under each heading of one level."""
    return re.findall(rf"(?ms)^{marks} (.*?)\n(.*?)(?=^#{{1,{len(marks)}}} |\Z)", text)


SLIDES = [slide for text in CLASSES.values() for slide in sections(text)]


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: plan.page.stem)
def test_the_slides_fill_their_stretches_and_the_stretches_the_class(plan):
    now = 0
    for stretch, text in sections(plan.text, "##"):
        minutes = [int(re.search(r"\*(\d+) minutes?\.\*", body)[1]) for _, body in sections(text)]
        assert stretch.startswith(f"{now}–{now + sum(minutes)} minutes")
        now += sum(minutes)
    assert now == {"short": 50, "club": 60}.get(plan.page.stem, 90)


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: plan.page.stem)
def test_every_table_and_equation_fits_its_slide(plan, tmp_path):
    unrun = {name: SimpleNamespace(result=partial(BOOK.read, name)) for name in plan.chapters}
    slides.write(plan.slides(unrun), "Book", tmp_path / "class.pptx")
    _, *pages = Presentation(tmp_path / "class.pptx").slides
    for page, (title, _) in zip(pages, sections(plan.text), strict=True):
        for table in (shape for shape in page.shapes if shape.has_table):
            for text in (shape for shape in page.placeholders if shape.placeholder_format.idx == 1):
                upper, lower = (text, table) if title.startswith("Work") else (table, text)
                assert upper.top + upper.height <= lower.top, title


def test_each_link_finds_its_figure_exercise_or_vote():
    for page, anchor in {link for plan in PLANS for link in plans.targets(plan.text)}:
        name = page.stem
        helpers = [f.read_text("utf-8") for f in BOOK.root.glob(f"book/ctsl_book/{name}/*.py")]
        source = "\n".join([*(cell.source for cell in BOOK.read(name).cells), *helpers])
        named = re.findall(r'(?m)(?:^#+ |"\*\*)([^*\n]+)', source)
        asked = source.count("> **Predict before you run.**")
        votes = ["vote", "vote-2", "vote-3"][:asked]
        assert anchor in [*map(slug, named), *votes], name


@pytest.mark.parametrize(
    "course", [SLIDES, *(sections(plan.text) for plan in PLANS if plan.page.stem not in CLASSES)]
)
def test_a_vote_has_lettered_options_and_its_answer_is_not_shown_before(course):
    waiting, shown, figures = [], set(), plans.targets
    for title, body in course:
        if title.startswith("Vote"):
            letters = "".join(re.findall(r"(?m)^- \*\*([A-Z])\.\*\*", body))
            assert letters in ("ABC", "ABCD") and not waiting, title
            waiting = [letters]
        elif answer := re.match(r"Answer( to the vote)?: ([A-D],|it depends)", title):
            assert answer[2][0] in waiting.pop() + "i", title
            assert not shown & {*figures(body)}, title
        shown |= {*figures(body)}
    assert not waiting


def table(title, among=SLIDES):
    """The cells of the table on the one slide with these words in its title, without its head."""
    (body,) = (body for heading, body in among if title in heading)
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
        assert " {} and {} under {}".format(*map(mapping.index, best), mapping) in CLASSES["class1"]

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
    assert f"eight contexts would have {len(crp.partitions(8)):,} partitions" in CLASSES["class2"]


def test_the_arithmetic_of_class_3():
    weights = [2, 2, 2, 1, 1]
    last = [weights, crp.predictive(weights[:-1], 1), [0, 0, 0, *crp.predictive([1], 1)]]
    assert agree(numbers("popularity points"), last)
    assert agree(numbers("by its surprise"), -np.log2([1, 1 / 2, 1 / 4, 1 / 8]))
    losses = [symbol_losses("AABB", given=given, kinds=4) for given in (None, "1122")]
    assert agree(numbers("the third context"), [[*2**-bits, bits.mean()] for bits in losses])
    shared = [mutual_information("AABB", mappings) for mappings in ("1212", "1122")]
    assert agree(numbers("How much does the mapping"), [[1, 1 - bits, bits] for bits in shared])


def test_the_short_class_has_the_right_answers_about_the_picture():
    def overtakes(counts):
        lengths = range(1, forecast.LONGEST + 1)
        won = [n * counts.sum() for n in lengths if forecast.winner(n * counts) == "joint"]
        return min(won, default=None)

    weak = worlds.table_of(worlds.weak_link())
    assert [forecast.winner(n * weak) for n in (1, 10)] == ["independent", "joint"]
    stronger = weak.copy()
    stronger[1, :2] = 0  # the dots in B1 and B2
    assert overtakes(stronger) < overtakes(weak)
    assert overtakes(worlds.table(itertools.product("AB", "12"))) is None


@pytest.mark.parametrize("name", CLASSES)
def test_homework_gives_each_chapter_its_own_reading_time_and_exercises(name):
    _, homework = sections(CLASSES[name])[-1]
    rows = re.findall(r"(?m)^\| \[.+?\]\((.+?)\).*? \| (\d+) \|", homework)
    assert rows
    for link, minutes in rows:
        chapter = (BOOK.root / "book/course" / link).read_text("utf-8")
        assert f"Allow about {minutes} minutes" in chapter, link
    for title, anchor in re.findall(r"\[([^]]+)\]\([^)]+#exercise-\d+-([^)]+)\)", homework):
        assert slug(title) == anchor and f" {title}" in homework.split("\n- ")[0]


def test_the_instructors_page_links_to_every_plan_and_its_files():
    page = (BOOK.root / "book/reference/instructors.md").read_text("utf-8")
    linked = re.findall(r"\(\.\./course/([^)]+)\)", page)
    made = []
    for plan in PLANS:
        sheets = ["-worksheet.html", "-key.html"] * ("### Worksheet" in plan.text)
        made += [plan.page.stem + ending for ending in [".md", ".pptx", *sheets]]
    assert linked == made and linked[0] == "short.md"


@pytest.mark.parametrize("name", ["class3", "club"])
def test_the_verdict_slide_gives_each_main_claim_its_measured_verdict(name):
    (plan,) = (plan for plan in PLANS if plan.page.stem == name)
    shown = {}
    for numbered, _, verdict in table("Does the paper hold up", sections(plan.text)):
        for first, last in re.findall(r"(\d+)(?:–(\d+))?", numbered):
            shown |= dict.fromkeys(range(int(first), int(last or first) + 1), verdict)
    short = dict(re.findall(r"Claim (\d+), .*? is \*\*(.+?)\*\*", usual_summary()))
    assert shown == {n: short.get(f"{n}", "reproduced") for n in range(1, len(MAIN_CLAIMS) + 1)}
