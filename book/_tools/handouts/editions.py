"""Plain notebooks made from a chapter's source: the student's, the instructor's, the download."""

import itertools
import posixpath
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Literal

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from .. import markdown
from ..cells import role, split, tags, without
from ..project import Book, is_for_instructors, write
from ..running.execute import Job
from . import installing
from .address import Address

Edition = Literal["student", "instructor", "download"]


def plain(
    job: Job,
    edition: Edition,
    address: Address | None,
    beside: Collection[PurePosixPath] = (),
    *,
    evidence: bool = False,
) -> NotebookNode:
    """A notebook for Jupyter. Its links to pages that are not ``beside`` it are redirected."""
    notebook = job.prepared()
    page = job.book.chapters[job.name]
    cells = notebook.cells if evidence else split(notebook.cells)[0]
    if edition == "student":  # they answer the votes
        cells = without(cells, "takeaways")
    title, _, cells[0].source = cells[0].source.partition("\n")
    cells = [cell for cell in _exercises(cells, edition) if cell.source]
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = _relinked(cell.source, page, address, beside)
        if {"hide-input", "remove-input", "claims", "takeaways"} & {*tags(cell)}:
            cell.metadata["jupyter"] = {"source_hidden": True}
    preamble = installing.preamble(job.book, page, address, supplied=edition != "download")
    notebook.cells = [new_markdown_cell(title, id="title"), *preamble, *cells]
    return notebook


def write_edition(
    book: Book, jobs: Collection[Job], edition: Edition, address: Address | None, folder: Path
) -> None:
    """Write a folder of notebooks and pages that link to each other."""
    given = [page for page in book.pages if edition != "student" or not is_for_instructors(page)]
    prose = [page for page in given if page.suffix == ".md"]
    texts = {page: (book.root / page).read_text("utf-8") for page in prose}
    texts = {page: text for page, text in texts.items() if not _has_directive(text)}
    beside = [*texts, *(book.chapters[job.name] for job in jobs)]
    for page, text in texts.items():
        write(folder / page.relative_to("book"), _relinked(text, page, address, beside))
    for job in jobs:
        notebook = plain(job, edition, address, beside, evidence=edition == "instructor")
        write(folder / book.chapters[job.name].relative_to("book"), notebook)


def _has_directive(text: str) -> bool:
    """Whether a page has something that only Sphinx can show."""
    return any(token.info.startswith("{") for token in markdown.PARSER.parse(text))


def _relinked(
    text: str, page: PurePosixPath, address: Address | None, beside: Collection[PurePosixPath]
) -> str:
    """Point links that would be dead to the published site or, without one, keep their words."""

    def link(words: str, target: PurePosixPath, anchor: str) -> str:
        if target in beside:
            return f"[{words}]({posixpath.relpath(target, page.parent)}{anchor})"
        if target.suffix in markdown.PAGES:
            target = target.with_suffix(".html")
        return f"[{words}]({address.site}/{target}{anchor})" if address and address.site else words

    return markdown.relink(text, page, link)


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
