"""Read a class's plan as slides.

A plan is a page in book/course. A ``##`` heading is a stretch of the class, and a ``###`` heading
a slide. It shows its list, table and displayed equations, and its paragraphs are the speaker's
notes. A link to a chapter's figure puts that on the slide, with its finding if the link is in the
list. A link to a pencil exercise puts that on the worksheet, with the slide's table to fill in.
"""

import base64
import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from nbformat import NotebookNode

from ..anchors import Anchors, slug
from ..cells import role, split
from ..execute import Job
from ..figures import EMBEDDED_PNG, is_figure
from ..project import Book, BuildError

TARGET = re.compile(r"\]\(\.\./(?!evidence/)(?:\w+/)?(\w+)\.ipynb#([^)]+)\)")
POINT = re.compile(r"(?m)^- (.*(?:\n  .*)*)")
TABLE = re.compile(r"(?m)^\|.*\n")
EQUATION = re.compile(r"(?s)\$\$(.+?)\$\$")


@dataclass(frozen=True)
class Picture:
    png: bytes
    alt: str
    caption: str

    @property
    def finding(self) -> str:
        """The computed sentences, which a chapter puts in both the caption and the alt text."""
        return " ".join(s for s in re.split(r"(?<=\.)\**\s+", self.caption) if s in self.alt)


@dataclass(frozen=True)
class Exercise:
    title: str
    question: str
    hint: str
    solution: str


@dataclass(frozen=True)
class Slide:
    """Its texts are Markdown."""

    title: str
    stretch: str
    points: list[str]
    equations: list[str]
    table: str
    notes: str
    pictures: list[Picture]
    exercises: list[Exercise]

    @property
    def rows(self) -> list[list[str]]:
        head, _, *body = (row.strip()[1:-1].split("|") for row in self.table.splitlines())
        return [[cell.strip() for cell in row] for row in (head, *body)]


@dataclass(frozen=True)
class Plan:
    book: Book
    page: PurePosixPath

    @property
    def text(self) -> str:
        return (self.book.root / self.page).read_text("utf-8")

    @property
    def chapters(self) -> set[str]:
        """The chapters that it takes something from."""
        return {name for name, _ in TARGET.findall(self.text)}

    def slides(self, jobs: Mapping[str, Job]) -> list[Slide]:
        """The title slide and then the others, given the executed chapters."""
        offered = {name: dict(parts(jobs[name].result())) for name in self.chapters}

        def linked(text: str, kind: type) -> list:
            found = (offered[name].get(anchor) for name, anchor in TARGET.findall(text))
            return [part for part in found if isinstance(part, kind)]

        deck: list[Slide] = []
        stretch = ""
        for marks, title, body in re.findall(r"(?ms)^(#+) (.*?)\n(.*?)(?=^#|\Z)", self.text):
            if marks == "##":
                stretch = title
                continue
            points, table = POINT.findall(body), "".join(TABLE.findall(body))
            points += [p.finding for p in linked(" ".join(points), Picture) if p.finding]
            if deck and not points:
                raise BuildError(f"{self.page}: the slide “{title}” has no list")
            notes = POINT.sub("", TABLE.sub("", EQUATION.sub("", re.sub("<span.*", "", body))))
            taken = linked(body, Picture), linked(body, Exercise)
            deck.append(Slide(title, stretch, points, EQUATION.findall(body), table, notes, *taken))
        return deck


def parts(notebook: NotebookNode) -> Iterator[tuple[str, Picture | Exercise]]:
    """What a lesson offers, each under the anchor that it has on the site."""
    notebook.cells = split(notebook.cells)[0]
    anchors = Anchors(notebook)
    for cell in notebook.cells:
        for output, after in itertools.pairwise(cell.get("outputs", [])):
            if is_figure(output) and (bold := re.match(r"\*\*(.+?)\*\*", after.data["text/plain"])):
                png = base64.b64decode(EMBEDDED_PNG.findall(output.data["text/html"])[0])
                picture = Picture(png, output.data["text/plain"], after.data["text/plain"])
                yield anchors.new(bold[1]), picture
    for first, *rest in _exercises(notebook.cells):
        heading, pencil, question = first.source.partition("\n*Pencil.*")
        if pencil:
            hint, solution = (
                "\n\n".join(_markdown(cell) for cell in rest if role(cell) == part)
                for part in ("hint", "solution")
            )
            title = heading.partition(": ")[2].strip()
            yield slug(heading), Exercise(title, question, hint, solution)


def _exercises(cells: list[NotebookNode]) -> list[list[NotebookNode]]:
    starts = [i for i, cell in enumerate(cells) if role(cell) == "exercise"]
    return [cells[a:b] for a, b in itertools.pairwise([*starts, len(cells)])]


def _markdown(cell: NotebookNode) -> str:
    """A cell for paper: prose as it is, and of code only what it printed."""
    if cell.cell_type == "markdown":
        return cell.source
    printed = "".join(o.get("text") or o.data["text/plain"] for o in cell.outputs)
    return f"```\n{printed}\n```"
