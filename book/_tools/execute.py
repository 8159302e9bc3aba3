"""Execute chapters with papermill, and keep each result until what it depends on changes.

A result's file name holds digests of the chapter, the library and the parameter values, and its
metadata those of the `ctsl_book` modules that it imported. It is written only after the chapter
has run and passed its audit.
"""

import copy
import importlib
import itertools
import json
import os
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from . import audit, kernel, parameters
from .cells import tags
from .project import Book, BuildError, digest, write

WORKERS = min(os.cpu_count() or 1, 4)  # a chapter may take 2 GB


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

    @classmethod
    def at_hand(cls, book: Book, name: str, *, quick: bool) -> "Job":
        """A chapter in this profile, or in the other one if only that has been executed."""
        first, second = (cls.plan(book, name, quick=q) for q in (quick, not quick))
        return second if not first.done and second.done else first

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
    def rank(self) -> tuple[bool, float]:
        """First the chapters whose simulations others use, then the longest: none ends alone."""
        about = self.source.metadata.get("ctsl", {})
        return not about.get("first"), -about.get("seconds", 0)

    @property
    def done(self) -> bool:
        if not self.path.exists():
            return False
        used = json.loads(self.path.read_bytes())["metadata"].get("helpers", {})
        return all(self.book.helpers.get(module) == then for module, then in used.items())

    def result(self) -> NotebookNode:
        return nbformat.v4.reads(self.path.read_text("utf-8"))

    def prepared(self) -> NotebookNode:
        """The notebook to run: with these values, and its takeaways only if they must hold."""
        notebook = copy.deepcopy(self.source)
        for cell in notebook.cells:
            if "parameters" in tags(cell):
                cell.source = parameters.assign(cell.source, self.values)
            if "takeaways" in tags(cell) and self.custom:
                cell.source = ""
        return notebook


def run(jobs: Sequence[Job], then: Callable[[], Job | None] = lambda: None) -> None:
    """Execute the jobs that have no result yet. One's failure does not stop the others.

    A kernel that runs out of work asks ``then`` for one more, which may need the others' results.
    """
    stale = sorted((job for job in jobs if not job.done), key=lambda job: job.rank)
    if not stale:
        return
    print(f"Executing {', '.join(job.name for job in stale)}", flush=True)
    book, waiting, taken = stale[0].book, iter(stale), itertools.count()
    book.build.mkdir(exist_ok=True)
    os.environ.update(book.environment(), CTSL_CACHE=str(_simulations(book)))
    importlib.import_module("matplotlib.font_manager")  # or a kernel announces the font cache

    def turns() -> Iterator[Job]:
        yield from waiting
        if (last := then()) and not last.done and not next(taken):
            yield last

    pool = ThreadPoolExecutor(WORKERS)
    workers = [pool.submit(_work, turns()) for _ in range(WORKERS)]
    failures = sorted(failure for worker in workers for failure in worker.result())
    pool.shutdown()  # not by `with`, which after Ctrl-C would wait for the running chapters
    if failures:
        raise BuildError("\n\n".join(failures))


def _simulations(book: Book) -> Path:
    """The folder in which chapters share their simulations. Those of older code are deleted."""
    folder = book.build / "simulated" / book.library
    if not folder.exists():
        shutil.rmtree(folder.parent, ignore_errors=True)
    return folder


def _work(waiting: Iterator[Job]) -> list[str]:
    """Take jobs until none is waiting, and return what went wrong. A failure ends its kernel."""
    with kernel.kept() as manager:
        failure = next(filter(None, (_attempt(job, manager) for job in waiting)), None)
    return [failure, *_work(waiting)] if failure else []


def _attempt(job: Job, manager: kernel.Kernel) -> str | None:
    """Execute a job and keep its result, or else return what went wrong."""
    start, failure = time.perf_counter(), None
    helpers = job.book.helpers  # as they are before the run
    try:
        notebook, imported = kernel.execute(job.prepared(), manager)
        notebook.metadata.helpers = {module: helpers.get(module) for module in imported}
        _keep(job, notebook)
    except BuildError as error:
        failure = f"{job.name}: {error}"
    outcome = "  failed" if failure else f"{time.perf_counter() - start:6.1f} s"
    print(f"  {job.name:<14}{outcome}\n", end="", flush=True)  # in one piece
    return failure


def _keep(job: Job, notebook: NotebookNode) -> None:
    """Audit an executed chapter, and store it in place of outdated results."""
    if faults := "\n".join(audit.faults(notebook)):
        if not job.custom:
            raise BuildError(faults)
        print(f"With your values, {faults}", flush=True)  # no reason to withhold the page
    write(job.path, notebook)
    for other in job.path.parent.glob("*.ipynb"):
        if not other.name.startswith(job.version):
            other.unlink(missing_ok=True)
