"""Lay out in one folder all that Jupyter Book reads. Its _extra goes into the site as it is."""

import copy
import platform
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path, PurePosixPath

import yaml
from nbformat import NotebookNode

from . import (
    address,
    cells,
    editions,
    figures,
    header,
    installing,
    links,
    live,
    pages,
    verdicts,
    widgets,
)
from .anchors import Anchors
from .execute import Job
from .project import Book, entries, write

NAMED_IN_FOOTER = ("NumPy", "SciPy", "pandas", "Matplotlib")


@dataclass(frozen=True)
class Site:
    """What a site is made from: a job for each chapter, and further files by their paths."""

    book: Book
    jobs: Sequence[Job]
    files: dict[str, str]
    quick: bool = False
    solutions: bool = True

    @property
    def complete(self) -> bool:
        """Whether every chapter has run at its defaults, so that every link has its target."""
        return all(job.done and not job.values for job in self.jobs)

    @property
    def withheld(self) -> list[PurePosixPath]:
        return [] if self.solutions else self.book.for_instructors


def stage(site: Site, folder: Path) -> None:
    book = site.book
    not_data = shutil.ignore_patterns("_*", ".*", "*.ipynb", "*.md", "ctsl_book", "course")
    for mirror in (folder, folder / "_extra"):
        shutil.copytree(book.root / "book", mirror / "book", ignore=not_data)
        for name, text in site.files.items():
            write(mirror / name, text)
    shutil.copytree(book.root / "book/_static", folder / "_static")
    for shared in book.root.glob("ctsl/player/*s"):  # the player's .js and .css
        shutil.copy(shared, folder / "_static")
    _configure(site, folder)
    listing = "".join(live.exercises(book.chapters[j.name], j.source.cells) for j in site.jobs)
    for page in book.pages:
        if page.suffix == ".md" and page not in site.withheld:
            text = (book.root / page).read_text("utf-8").replace("<!-- exercises -->", listing)
            write(folder / page, links.rebase(text, page, page, site.withheld))
    # A class's copy does not lead to the repository, which has the solutions.
    where = address.find(book.root) if site.solutions else None
    if not site.solutions:
        installing.supply(book, folder / "_extra/_sources")
    wanted = any(live.is_live(cell) for job in site.jobs for cell in job.source.cells)
    staged = live.stage(book.root, folder / "_extra") if wanted else {}
    for job in site.jobs:
        for page, notebook in _parts(site, job).items():
            live.mark(notebook, staged)
            download = folder / "_extra/_sources" / page
            write(download, editions.download(job, page, where, solutions=site.solutions))
            top = header.buttons(job, page, download.read_bytes(), where)
            top += header.label(job, site.jobs, quick=site.quick)
            write(folder / page, _page(site, job, page, notebook, top, folder))


def outline(site: Site) -> dict:
    """The table of contents, with the chapters' evidence under the verdict page."""
    toc = _without(site.book.toc, [str(page.with_suffix("")) for page in site.withheld])
    evidence = [{"file": str(page.with_suffix(""))} for page in site.book.evidence.values()]
    for entry in entries(toc):
        if PurePosixPath(entry["file"]).name == verdicts.PAGE and evidence:
            entry["sections"] = [*entry.get("sections", []), *evidence]
    return toc


def _without(toc: dict, files: list[str]) -> dict:
    """A copy of a table of contents without some files, nor any part that they leave empty."""
    rest = dict(toc)
    for key in toc.keys() & {"parts", "chapters", "sections"}:
        kept = (_without(entry, files) for entry in rest.pop(key) if entry.get("file") not in files)
        if found := [entry for entry in kept if any(entries(entry))]:
            rest[key] = found
    return rest


def _parts(site: Site, job: Job) -> dict[PurePosixPath, NotebookNode]:
    """A chapter's lesson and its evidence, by page, with the cells that readers may see."""
    notebook = job.result() if job.done else job.prepared()
    hidden = ["takeaways"] if site.solutions else ["takeaways", "solution"]
    lesson, evidence = cells.split(cells.without(notebook.cells, *hidden))
    parts = {site.book.chapters[job.name]: lesson}
    if evidence:
        parts[site.book.evidence[job.name]] = evidence
    return {page: NotebookNode({**notebook, "cells": part}) for page, part in parts.items()}


def _page(
    site: Site, job: Job, page: PurePosixPath, notebook: NotebookNode, top: str, folder: Path
) -> NotebookNode:
    anchors, source = Anchors(notebook), site.book.chapters[job.name]
    anchors.name_figures(notebook)
    widgets.expand(notebook)
    figures.extract(notebook, page, folder)
    notebook = pages.render(notebook, header=top)
    anchors.name_prose(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = links.rebase(cell.source, source, page, site.withheld)
    return notebook


def _configure(site: Site, folder: Path) -> None:
    config = copy.deepcopy(site.book.config)
    if not site.complete:
        config["sphinx"]["config"].setdefault("suppress_warnings", []).append("myst.xref_missing")
    write(folder / "_config.yml", yaml.safe_dump(config))
    write(folder / "_toc.yml", yaml.safe_dump(outline(site)))
    extension, no_cache = Path(__file__).with_name("sphinx_ext"), shutil.ignore_patterns("*cache*")
    shutil.copytree(extension, folder / "book/_tools/sphinx_ext", ignore=no_cache)
    write(folder / ".staged", "")
    write(folder / "_extra/versions.txt", _versions(site.book))
    write(folder / "_templates/versions.html", _footer())


def _footer() -> str:
    """The template that the theme puts at the foot of every page."""
    named = ", ".join(f"{name} {metadata.version(name)}" for name in NAMED_IN_FOOTER)
    link = "<a href=\"{{ pathto('versions.txt', 1) }}\">all versions</a>"
    return f"<p>Built with Python {platform.python_version()}, {named} ({link}).</p>"


def _versions(book: Book) -> str:
    """The installed packages as a pip constraints file.

    Those that come with a new environment are left out: pip would hold the tools that build `ctsl`
    to their versions too, which may be too old for it.
    """
    unpinned = ("ctsl", "pip", "setuptools", "wheel")
    lines = [f"{name}=={v}\n" for name, v in book.versions.items() if name not in unpinned]
    return f"# Python {platform.python_version()} on {platform.system()}\n" + "".join(lines)
