"""What each page of the site is made from."""

import posixpath
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

import nbformat

from ..cells import notes, split, without
from ..handouts import address, editions
from ..live import cells as live
from ..live import runtime
from ..markdown import PAGES, relink
from ..project import Book, contents, digest, is_for_instructors, write
from ..running import claims
from ..running.execute import Job
from . import displays, header, pages

TOOLS = Path(__file__).parents[1]
TABLE = "book/replication/claims.csv"  # written by the build, for the verdict page to link to
KEY = "book/replication/claims-key.csv"


@dataclass(frozen=True)
class Site:
    book: Book
    jobs: dict[str, Job]
    records: list[claims.Record]
    python: Path | None  # the downloads for live cells
    quick: bool = False
    solutions: bool = True
    only: str = ""  # the one chapter that was asked for

    @cached_property
    def pages(self) -> list[PurePosixPath]:
        return [page for page in self.book.pages if self.solutions or not is_for_instructors(page)]

    @cached_property
    def complete(self) -> bool:
        """Whether every chapter has run at its defaults, so that every link has its target."""
        return all(job.done and not job.values for job in self.jobs.values())

    @cached_property
    def address(self) -> address.Address | None:
        """A class's copy does not lead to the repository, which has the solutions."""
        return address.find(self.book.root) if self.solutions else None

    def static(self, suffix: str) -> list[str]:
        """The names of the scripts or style sheets that every page loads."""
        folders = self.book.config["sphinx"]["config"]["html_static_path"]
        files = (file for folder in folders for file in self.book.root.glob(f"{folder}/*{suffix}"))
        return sorted(file.name for file in files)

    @cached_property
    def frame(self) -> str:
        """A digest of what all the pages share. If that changes, they are all made afresh."""
        root = self.book.root
        files = [root / "_config.yml", root / "_toc.yml", *sorted(root.glob("book/_static/**/*"))]
        files += sorted(root.glob("ctsl/player/*"))
        code = [file for file in sorted(TOOLS.rglob("*")) if file.suffix in (".py", ".html")]
        titles = [self._text(page).partition("\n")[0] for page in self.pages]  # in the sidebar
        shared = (self.solutions, self.address, self.python, self.book.library)
        return digest(contents(root, files), contents(TOOLS, code), titles, shared)

    def stamp(self, page: PurePosixPath) -> str:
        """A digest of what one page is made from."""
        if page.suffix == ".md":
            return digest(page, self._text(page))
        job = self.jobs[page.stem]
        cells = [(cell.id, cell.metadata, cell.source) for cell in job.source.cells]
        result = (job.path, job.path.stat().st_mtime_ns) if job.done else None
        tables = self.book.helpers if job.name == claims.PAGE else None
        return digest(page, cells, result, tables, header.label(job, self.jobs, self.quick))

    def source(self, page: PurePosixPath, site: Path) -> str:
        """What Sphinx is to read for a page. Its figures and downloads are written to ``site``."""
        if page.suffix == ".md":
            return self._relinked(self._text(page), page, page)
        job = self.jobs[page.stem]
        lesson = self.book.chapters[job.name]
        notebook = job.result() if job.done else job.prepared()
        overturned = notes(notebook.cells, "takeaway")
        hidden = ["takeaways"] if self.solutions else ["takeaways", "solution"]
        cells = split(without(notebook.cells, *hidden))[page != lesson]

        edition: editions.Edition = "download" if self.solutions else "student"
        download = site / "_sources" / page
        write(download, editions.plain(job, edition, self.address, evidence=page != lesson))
        if job.name == claims.PAGE:
            self._write_claims(site)
        figures = PurePosixPath("_static/figures", page.parent.name, page.stem)
        shutil.rmtree(site / figures, ignore_errors=True)
        displays.place(cells, page, site, figures)

        top = header.buttons(job, page, download.read_bytes(), self.address)
        top += header.label(job, self.jobs, self.quick, overturned)
        top += live.switch(cells, runtime.about(self.python)) if self.python else ""
        shown = pages.render(cells, top, overturned, has_python=bool(self.python))
        for cell in shown.cells:
            if cell.cell_type == "markdown":
                cell.source = self._relinked(cell.source, lesson, page)
        return nbformat.v4.writes(shown)

    def _text(self, page: PurePosixPath) -> str:
        """A Markdown page, or the opening of a lesson or of its evidence."""
        if page.suffix != ".md":
            parts = split(self.jobs[page.stem].source.cells)
            return parts[page != self.book.chapters[page.stem]][0].source
        text = (self.book.root / page).read_text("utf-8")
        return text.replace("<!-- exercises -->", self._exercises)

    @cached_property
    def _exercises(self) -> str:
        chapters = self.book.chapters
        return "".join(live.exercises(chapters[n], j.source.cells) for n, j in self.jobs.items())

    def _relinked(self, text: str, written_for: PurePosixPath, page: PurePosixPath) -> str:
        """Markdown whose links work from ``page``. One to a withheld page keeps only its words."""

        def link(words: str, target: PurePosixPath, anchor: str) -> str:
            url = posixpath.relpath(target, page.parent) + anchor
            if not self.solutions and is_for_instructors(target):
                return words
            if target.suffix in PAGES:
                return f"[{words}]({url})"
            # A file is published at its own address.
            return f'<a href="{url}"{" download" * (target.suffix != ".html")}>{words}</a>'

        return relink(text, written_for, link)

    def _write_claims(self, site: Path) -> None:
        from ctsl_book.verdicts import spreadsheet  # here, as it takes seconds to load

        home = self.address and self.address.site
        write(site / TABLE, spreadsheet.claims(self.records, f"{home}/{TABLE}" if home else ""))
        write(site / KEY, spreadsheet.key())
