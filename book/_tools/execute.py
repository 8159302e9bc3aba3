"""Execute chapters with papermill, and keep each result until what it depends on changes.

A result's file name holds digests of the chapter, the library and the parameter values. It is
written only after the chapter has run and passed its audit, so a file that exists is finished.
"""

import copy
import importlib
import itertools
import os
import re
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from papermill.parameterize import parameterize_notebook

from . import parameters
from .kernel import Kernel
from .project import Book, BuildError, digest, tags, write

# These start first, so that no core sits idle while a long chapter finishes alone.
SLOWEST = ("rooms", "transitions", "meta", "map", "robustness", "experiment", "differences", "sim2")
WORKERS = min(os.cpu_count() or 1, 4)  # a chapter may take 2 GB
INJECTED = "These values replace the defaults above."


@dataclass(frozen=True)
class Job:
    """A chapter, and the parameter values that replace its defaults."""

    book: Book
    name: str
    source: NotebookNode
    values: dict[str, Any]

    @classmethod
    def plan(cls, book: Book, name: str, *, quick: bool = False, text: str = "") -> "Job":
        source = book.read(name)
        try:
            return cls(book, name, source, parameters.overrides(source, quick=quick, text=text))
        except BuildError as error:
            raise BuildError(f"{name}: {error}") from error

    @cached_property
    def version(self) -> str:
        cells = [(cell.cell_type, tags(cell), cell.source) for cell in self.source.cells]
        return digest(cells, self.book.library)

    @property
    def path(self) -> Path:
        folder = self.book.build / "executed" / self.name
        return folder / f"{self.version}-{digest(self.values)}.ipynb"

    @property
    def custom(self) -> bool:
        """Whether the values are a reader's own, and not those of a profile."""
        return self.values not in ({}, parameters.overrides(self.source, quick=True))

    @property
    def done(self) -> bool:
        return self.path.exists()

    def result(self) -> NotebookNode:
        return nbformat.v4.reads(self.path.read_text("utf-8"))

    def prepared(self) -> NotebookNode:
        """The notebook without outputs, with a cell that sets the values after the defaults."""
        notebook = copy.deepcopy(self.source)
        if self.values:
            notebook.metadata.papermill = {}
            notebook = parameterize_notebook(notebook, self.values, comment=INJECTED)
            del notebook.metadata["papermill"]
            for defaults, cell in itertools.pairwise(notebook.cells):
                if "injected-parameters" in tags(cell):
                    cell.id = "injected"
                    cell.metadata.tags += [tag for tag in tags(defaults) if tag.endswith("-input")]
        return notebook


def run(jobs: Sequence[Job]) -> None:
    """Execute the jobs that have no result yet. One's failure does not stop the others."""
    stale = [job for job in jobs if not job.done]
    if not stale:
        return
    stale.sort(key=lambda job: (*SLOWEST, job.name).index(job.name))
    print(f"Executing {', '.join(job.name for job in stale)}", flush=True)
    stale[0].book.build.mkdir(exist_ok=True)
    os.environ.update(stale[0].book.environment())
    importlib.import_module("matplotlib.font_manager")  # or a kernel announces the font cache
    pool, waiting = ThreadPoolExecutor(WORKERS), iter(stale)
    workers = [pool.submit(_work, waiting) for _ in range(WORKERS)]
    failures = [failure for worker in workers for failure in worker.result()]
    pool.shutdown()  # not by `with`, which after Ctrl-C would wait for the running chapters
    if failures:
        raise BuildError("\n\n".join(failures))


def _work(waiting: Iterator[Job]) -> list[str]:
    """Take jobs until none is waiting, and return what went wrong."""
    kernel, failures = Kernel(), []
    try:
        for job in waiting:
            start = time.perf_counter()
            try:
                _keep(job, kernel.execute(job.prepared()))
                outcome = f"{time.perf_counter() - start:6.1f} s"
            except BuildError as error:
                outcome = "  failed"
                failures.append(f"{job.name}: {error}")
                kernel.stop()
            print(f"  {job.name:<14}{outcome}\n", end="", flush=True)  # in one piece
    finally:
        kernel.stop()
    return failures


def _keep(job: Job, notebook: NotebookNode) -> None:
    """Audit an executed chapter, and store it in place of outdated results."""
    if faults := "\n".join(audit(notebook)):
        if not job.custom:
            raise BuildError(faults)
        print(f"With your values, {faults}", flush=True)  # no reason to withhold the page
    write(job.path, notebook)
    for other in job.path.parent.iterdir():
        if not other.name.startswith(job.version):
            other.unlink()


def audit(notebook: NotebookNode) -> Iterator[str]:
    """What an executed chapter must not contain: warnings, wrong solutions, images without alt."""
    for number, cell in enumerate(notebook.cells, 1):
        if cell.cell_type == "markdown" and _lacks_alt(cell.source):
            yield f"cell {number} has an image without alt text"
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            pictured = any(mime.startswith("image/") for mime in data) and "text/html" not in data
            if pictured or _lacks_alt(data.get("text/html", "") + data.get("text/markdown", "")):
                yield f"cell {number} has a figure without alt text: use ctsl.notebook.show"
            if output.get("name") == "stderr":
                yield f"cell {number} gave a warning:\n{output.text}"
            check = output.get("metadata", {}).get("ctsl", {}).get("check")
            if "solution" in tags(cell) and check and check["status"] != "passed":
                yield f"cell {number} is a solution that fails its check: {data['text/plain']}"


def _lacks_alt(text: str) -> bool:
    return bool(re.search(r"""!\[\s*\]\(|<img\b(?![^>]*\balt=["']\s*[^\s"'])""", text))
