"""Plain notebooks made from a chapter's source: the student's, the instructor's, the download."""

import itertools
import posixpath
import re
import shutil
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Literal

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from .address import Address
from .execute import Job
from .project import Book, tags, write

Edition = Literal["student", "instructor", "download"]

# Code and maths are matched first, so that `rows[0](x)` is not taken for a link.
LINK = re.compile(
    r"(?P<ticks>`+).*?(?P=ticks)|\$\$.*?\$\$|\$[^$\n]+\$"
    r"|!?\[(?P<text>[^\[\]]*)\]\((?!\w+:)(?P<file>[^)#\s]+)(?P<anchor>#[^)\s]*)?\)",
    re.DOTALL,
)


def role(cell: NotebookNode) -> str | None:
    """A cell's part in an exercise."""
    return next((t for t in tags(cell) if t in ("exercise", "hint", "answer", "solution")), None)


def plain(
    job: Job, edition: Edition, address: Address | None, beside: Collection[PurePosixPath] = ()
) -> NotebookNode:
    """A notebook for Jupyter. Its links to pages that are not ``beside`` it are redirected."""
    notebook = job.prepared()
    title, _, notebook.cells[0].source = notebook.cells[0].source.partition("\n")
    cells = [cell for cell in _exercises(notebook.cells, edition) if cell.source]
    notebook.cells = [new_markdown_cell(title, id="title"), _installation(address), *cells]
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = relink(cell.source, job.book.chapters[job.name], address, beside)
        if {"hide-input", "remove-input", "claims"} & {*tags(cell)}:
            cell.metadata["jupyter"] = {"source_hidden": True}
    return notebook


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


def _installation(address: Address | None) -> NotebookNode:
    if address is None:
        return new_markdown_cell(
            "*This notebook needs the `ctsl` package. To install it, run "
            '`pip install ".[notebooks]"` in a copy of the repository.*',
            id="installation",
        )
    return new_code_cell(
        "from importlib.util import find_spec\n\n"
        'if find_spec("ctsl") is None:\n'
        f'    %pip install --quiet "{address.requirement}"',
        id="installation",
    )


def relink(
    text: str, page: PurePosixPath, address: Address | None, beside: Collection[PurePosixPath]
) -> str:
    """Point links that would be dead to the published site or, without one, keep their words."""

    def redirect(link: re.Match[str]) -> str:
        if not link["file"]:
            return link[0]
        target = PurePosixPath(posixpath.normpath(page.parent / link["file"]))
        if target in beside:
            return link[0]
        if not (address and address.site):
            return link["text"]
        if target.suffix in (".ipynb", ".md"):
            target = target.with_suffix(".html")
        return f"[{link['text']}]({address.site}/{target}{link['anchor'] or ''})"

    return LINK.sub(redirect, text)


def write_course(book: Book, jobs: Sequence[Job], address: Address | None) -> Path:
    """Write both editions, each with the Markdown pages that Jupyter can show as they are."""
    course = book.build / "course"
    shutil.rmtree(course, ignore_errors=True)
    texts = {p: (book.root / p).read_text("utf-8") for p in book.pages if p.suffix == ".md"}
    texts = {p: text for p, text in texts.items() if not re.search(r"(?m)^(```+|:::+)\{", text)}
    editions: tuple[Edition, ...] = ("student", "instructor")
    for edition in editions:
        prose = [p for p in texts if edition == "instructor" or p.stem != "instructors"]
        beside = [*prose, *(book.chapters[job.name] for job in jobs)]
        for page in prose:
            path = course / edition / page.relative_to("book")
            write(path, relink(texts[page], page, address, beside))
        for job in jobs:
            path = course / edition / book.chapters[job.name].relative_to("book")
            write(path, plain(job, edition, address, beside))
    return course
