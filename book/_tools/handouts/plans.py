"""Read a plan, which is a page in book/course, as slides. "Writing a chapter" has the rules."""

import itertools
import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from markdown_it.tree import SyntaxTreeNode
from nbformat import NotebookNode

from .. import markdown
from ..cells import role, split, without
from ..figures import figures
from ..project import Book, BuildError
from ..running.execute import Job

SHOWN = {"bullet_list", "ordered_list", "table", "math_block", "paragraph"}
CODE = re.compile(r"\[`([^`]+)`\]\([./\w]*/(\w+)\.ipynb")  # a link whose words are code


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
    code: str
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

    @cached_property
    def text(self) -> str:
        return (self.book.root / self.page).read_text("utf-8")

    @property
    def chapters(self) -> set[str]:
        """The chapters that it takes something from."""
        return {page.stem for page, _ in targets(self.text)} & {*self.book.chapters}

    def slides(self, jobs: Mapping[str, Job]) -> list[Slide]:
        """The title slide and then the others, given the executed chapters."""
        offered = {
            (name, is_evidence): dict(parts(cells))
            for name in self.chapters
            for is_evidence, cells in enumerate(split(jobs[name].result().cells))
        }
        sections: list[list[SyntaxTreeNode]] = [[]]
        for block in markdown.tree(self.text).children:
            if block.type == "heading":
                sections.append([])
            sections[-1].append(block)
        deck: list[Slide] = []
        stretch = ""
        for heading, *blocks in sections[1:]:
            [title] = _texts(heading)
            if heading.tag == "h2":
                stretch = title
                continue
            try:
                deck.append(self._slide(title, stretch, blocks, offered, is_first=not deck))
            except ValueError as error:
                raise BuildError(f"{self.page}: the slide “{title}” {error}") from None
        return deck

    def _slide(
        self,
        title: str,
        stretch: str,
        blocks: list[SyntaxTreeNode],
        offered: Mapping[tuple[str, int], Mapping[str, object]],
        *,
        is_first: bool,
    ) -> Slide:
        def linked(text: str, kind: type) -> list:
            found = (
                offered.get((page.stem, page.parent.name == "evidence"), {}).get(anchor)
                for page, anchor in targets(text)
            )
            return [part for part in found if isinstance(part, kind)]

        kinds = [block.type for block in blocks]
        if not is_first and ({*kinds} - SHOWN or kinds.count("table") > 1):
            raise ValueError("may have only lists, one table, equations and paragraphs")
        points = [
            f"{item.info}. " * bool(item.info) + text
            for block in blocks
            if block.type.endswith("_list")
            for item in block.children
            for text in _texts(item)
        ]
        body = "\n\n".join(text for block in blocks for text in _texts(block))
        findings = [picture.finding for picture in linked(" ".join(points), Picture)]
        tables = [slice(*block.map) for block in blocks if block.type == "table" and block.map]
        code = [excerpt(self.book.read(name).cells, words) for words, name in CODE.findall(body)]
        return Slide(
            title,
            stretch,
            points=[*points, *filter(None, findings)],
            equations=[block.content for block in blocks if block.type == "math_block"],
            code="\n\n".join(code),
            table="".join("\n".join(self.text.splitlines()[lines]) for lines in tables),
            notes=[_texts(block)[0] for block in blocks if block.type == "paragraph"],
            pictures=linked(body, Picture),
            exercises=linked(body, Exercise),
        )


def targets(text: str) -> Iterator[tuple[PurePosixPath, str]]:
    """The notebook and the anchor of each link into one."""
    for url in markdown.links(text):
        file, _, anchor = url.partition("#")
        if anchor and file.endswith(".ipynb"):
            yield PurePosixPath(file), anchor


def excerpt(cells: list[NotebookNode], words: str) -> str:
    """The line of a lesson's code that has these words, and what is indented below it.

    With "..." it is the lines from some words to others, or else from or to the end of the cell.
    """
    first, *later = (re.escape(part.strip()) for part in words.split("..."))
    pattern = "(?s:.*?)".join([first or r"\A", *(part or r"\Z" for part in later)])
    indented = "" if later else r"(?:\n+\1 .*)*"
    found = [
        lines[0]
        for cell in without(split(cells)[0], "answer")
        if cell.cell_type == "code"
        for lines in re.finditer(rf"(?m)^( *).*{pattern}.*{indented}", cell.source)
    ]
    if len(found) != 1:
        raise ValueError(f"asks for `{words}`, which is in the lesson's code {len(found)} times")
    return textwrap.dedent(found[0])


def _texts(block: SyntaxTreeNode) -> list[str]:
    """The Markdown of each paragraph, or cell of a table, in a block."""
    return [node.content for node in block.walk() if node.type == "inline"]


def parts(cells: list[NotebookNode]) -> Iterator[tuple[str, Picture | Exercise]]:
    """What a page offers, each under the anchor that it has on the site."""
    for figure in figures(cells):
        texts = (output.data["text/plain"] for output in (figure.image, figure.caption))
        picture = Picture(figure.png, *texts)
        yield from ((anchor, picture) for anchor in figure.ids)
    for first, *rest in _exercises(cells):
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
