"""Plain notebooks made from a chapter's source: the student's, the instructor's, the download."""

import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Literal

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from . import installing
from .address import Address
from .cells import role, split, tags, without
from .execute import Job
from .links import relink
from .project import Book, write

Edition = Literal["student", "instructor", "download", "test"]


def plain(
    job: Job,
    edition: Edition,
    address: Address | None,
    beside: Collection[PurePosixPath] = (),
    *,
    evidence: bool = False,
) -> NotebookNode:
    """A notebook for Jupyter. Its links to pages that are not ``beside`` it are redirected.

    The edition "test" is the student's with its takeaways.
    """
    notebook, page = job.prepared(), job.book.chapters[job.name]
    cells = notebook.cells if evidence else split(notebook.cells)[0]
    if edition != "test":
        cells = without(cells, "takeaways")
    title, _, cells[0].source = cells[0].source.partition("\n")
    cells = [cell for cell in _exercises(cells, edition) if cell.source]
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = relink(cell.source, page, address, beside)
        if {"hide-input", "remove-input", "claims"} & {*tags(cell)}:
            cell.metadata["jupyter"] = {"source_hidden": True}
    preamble = installing.preamble(job.book, page, address, supplied=edition != "download")
    notebook.cells = [new_markdown_cell(title, id="title"), *preamble, *cells]
    return notebook


def download(
    job: Job, page: PurePosixPath, address: Address | None, *, solutions: bool = True
) -> NotebookNode:
    """The notebook behind a page. The evidence needs its lesson's results, so it has both."""
    evidence = page != job.book.chapters[job.name]
    return plain(job, "download" if solutions else "student", address, evidence=evidence)


def prose(book: Book, edition: Edition) -> dict[PurePosixPath, str]:
    """The Markdown pages that Jupyter can show as they are: those without a directive."""
    texts = {p: (book.root / p).read_text("utf-8") for p in book.pages if p.suffix == ".md"}
    return {
        page: text
        for page, text in texts.items()
        if not re.search(r"(?m)^(```+|:::+)\{", text)
        and (edition != "student" or page not in book.for_instructors)
    }


def write_edition(
    book: Book, jobs: Sequence[Job], edition: Edition, address: Address | None, folder: Path
) -> None:
    """Write a folder of notebooks and pages that link to each other."""
    texts = prose(book, edition)
    beside = [*texts, *(book.chapters[job.name] for job in jobs)]
    for page, text in texts.items():
        write(folder / page.relative_to("book"), relink(text, page, address, beside))
    for job in jobs:
        notebook = plain(job, edition, address, beside, evidence=edition == "instructor")
        write(folder / book.chapters[job.name].relative_to("book"), notebook)


def _exercises(cells: Sequence[NotebookNode], edition: Edition) -> Iterator[NotebookNode]:
    for part, run in itertools.groupby(cells, role):
        group = list(run)
        if part == "hint":
            yield from (_folded("Hint", [cell]) for cell in group)
        elif part != "solution":
            yield from group
        elif edition == "download":
            yield _folded("Solution", group)
        elif edition == "instructor":
            yield new_markdown_cell("**Solution**", id=f"{group[0].id}-title")
            yield from group


def _folded(summary: str, cells: Sequence[NotebookNode]) -> NotebookNode:
    texts = [f"```python\n{c.source}\n```" if c.cell_type == "code" else c.source for c in cells]
    body = "\n\n".join([f"<details><summary><b>{summary}</b></summary>", *texts, "</details>"])
    return new_markdown_cell(body, id=cells[0].id)
