"""Read a class's plan as slides.

A plan is a page in book/course. A ``##`` heading is a stretch of the class, and a ``###`` heading
a slide. A slide's list is what it shows, and its paragraphs are the speaker's notes. A link to a
chapter's figure or vote puts that on the slide, and one to a pencil exercise on the worksheet.
"""

import base64
import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from nbformat import NotebookNode

from ..anchors import Anchors, slug
from ..cells import role, split
from ..execute import Job
from ..figures import EMBEDDED_PNG, is_figure
from ..project import Book, BuildError

TARGET = re.compile(r"\]\(\.\./(?!evidence/)(?:\w+/)?(\w+)\.ipynb#([^)]+)\)")
VOTE = re.compile(r"(?m)^> \*\*Predict before you run\.\*\*(.*(?:\n>.*)*)")


@dataclass(frozen=True)
class Picture:
    png: bytes
    alt: str
    caption: str


@dataclass(frozen=True)
class Vote:
    question: str


@dataclass(frozen=True)
class Exercise:
    title: str
    question: str
    hint: str
    solution: str


Part = Picture | Vote | Exercise


@dataclass(frozen=True)
class Slide:
    """Its texts are Markdown."""

    title: str
    stretch: str = ""
    points: list[str] = field(default_factory=list)
    notes: str = ""
    parts: list[Part] = field(default_factory=list)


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
        deck: list[Slide] = []
        stretch = ""
        for marks, title, body in re.findall(r"(?ms)^(#+) (.*?)\n(.*?)(?=^#|\Z)", self.text):
            if marks == "##":
                stretch = title
                continue
            points = re.findall(r"(?m)^- (.*(?:\n  .*)*)", body)
            notes = re.sub(r"(?m)^- .*(?:\n  .*)*\n?", "", body)
            found = [offered[name].get(anchor) for name, anchor in TARGET.findall(body)]
            if deck and not (points or any(found)):
                raise BuildError(f"{self.page}: the slide “{title}” has no list, figure or vote")
            deck.append(Slide(title, stretch, points, notes, [part for part in found if part]))
        return deck


def parts(notebook: NotebookNode) -> Iterator[tuple[str, Part]]:
    """What a lesson offers, each under the anchor that it has on the site."""
    notebook.cells = split(notebook.cells)[0]
    anchors = Anchors(notebook)
    for cell in notebook.cells:
        for question in VOTE.findall(cell.source):
            yield anchors.new("vote"), Vote(question.replace("\n>", "\n"))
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
