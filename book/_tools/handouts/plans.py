"""Read a class's plan as slides.

A plan is a page in book/course. A ``##`` heading is a stretch of the class, and a ``###`` heading
a slide. It shows its list, table and displayed equations, and its paragraphs are the speaker's
notes. A link to a chapter's figure puts that on the slide, with its finding if the link is in the
list. A link to a pencil exercise puts that on the worksheet, with the slide's table to fill in.
"""

import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from markdown_it.tree import SyntaxTreeNode
from nbformat import NotebookNode

from .. import markdown
from ..cells import role, split
from ..figures import figures
from ..project import Book, BuildError
from ..running.execute import Job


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
    notes: list[str]
    pictures: list[Picture]
    exercises: list[Exercise]

    @property
    def rows(self) -> list[list[str]]:
        return [_texts(node) for node in markdown.tree(self.table).walk() if node.type == "tr"]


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
        return {name for name, _ in targets(self.text)}

    def slides(self, jobs: Mapping[str, Job]) -> list[Slide]:
        """The title slide and then the others, given the executed chapters."""
        offered = {name: dict(parts(jobs[name].result())) for name in self.chapters}

        def linked(text: str, kind: type) -> list:
            found = (offered[name].get(anchor) for name, anchor in targets(text))
            return [part for part in found if isinstance(part, kind)]

        sections: list[list[SyntaxTreeNode]] = []
        for block in markdown.tree(self.text).children:
            if block.type == "heading":
                sections.append([])
            sections[-1].append(block)
        lines = self.text.splitlines(keepends=True)
        deck: list[Slide] = []
        stretch = ""
        for heading, *blocks in sections:
            [title] = _texts(heading)
            if heading.tag == "h2":
                stretch = title
                continue
            points = [text for b in blocks if b.type == "bullet_list" for text in _texts(b)]
            if deck and not points:
                raise BuildError(f"{self.page}: the slide “{title}” has no list")
            body = "\n\n".join(text for block in blocks for text in _texts(block))
            findings = [picture.finding for picture in linked(" ".join(points), Picture)]
            tables = [block.map for block in blocks if block.type == "table" and block.map]
            slide = Slide(
                title,
                stretch,
                points=[*points, *filter(None, findings)],
                equations=[block.content for block in blocks if block.type == "math_block"],
                table="".join(line for first, last in tables for line in lines[first:last]),
                notes=[_texts(block)[0] for block in blocks if block.type == "paragraph"],
                pictures=linked(body, Picture),
                exercises=linked(body, Exercise),
            )
            deck.append(slide)
        return deck


def targets(text: str) -> Iterator[tuple[str, str]]:
    """The chapter and the anchor of each link into a lesson."""
    for url in markdown.links(text):
        file, _, anchor = url.partition("#")
        if anchor and file.endswith(".ipynb") and "/evidence/" not in file:
            yield PurePosixPath(file).stem, anchor


def _texts(block: SyntaxTreeNode) -> list[str]:
    """The Markdown of each paragraph, or cell of a table, in a block."""
    return [node.content for node in block.walk() if node.type == "inline"]


def parts(notebook: NotebookNode) -> Iterator[tuple[str, Picture | Exercise]]:
    """What a lesson offers, each under the anchor that it has on the site."""
    notebook.cells = split(notebook.cells)[0]
    for figure in figures(notebook.cells):
        texts = (output.data["text/plain"] for output in (figure.image, figure.caption))
        picture = Picture(figure.png, *texts)
        yield from ((anchor, picture) for anchor in figure.ids)
    for first, *rest in _exercises(notebook.cells):
        heading, pencil, question = first.source.partition("\n*Pencil.*")
        if pencil:
            hint, solution = (
                "\n\n".join(_markdown(cell) for cell in rest if role(cell) == part)
                for part in ("hint", "solution")
            )
            title = heading.partition(": ")[2].strip()
            yield markdown.slug(heading), Exercise(title, question, hint, solution)


def _exercises(cells: list[NotebookNode]) -> list[list[NotebookNode]]:
    starts = [i for i, cell in enumerate(cells) if role(cell) == "exercise"]
    return [cells[a:b] for a, b in itertools.pairwise([*starts, len(cells)])]


def _markdown(cell: NotebookNode) -> str:
    """A cell for paper: prose as it is, and of code only what it printed."""
    if cell.cell_type == "markdown":
        return cell.source
    printed = "".join(o.get("text") or o.data["text/plain"] for o in cell.outputs)
    return f"```\n{printed}\n```"
