"""Execute chapters with papermill, and keep each result until what it depends on changes.

A result's file name holds digests of the chapter's code, the library and the parameter values, and
its metadata those of the `ctsl_book` modules that it imported. The prose is no part of it.
"""

import copy
import importlib
import itertools
import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import reads

from ..cells import tags, without
from ..project import Book, BuildError, digest, write
from . import audit, parameters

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
        cells = [(tags(cell), cell.source) for cell in _code(self.source.cells)]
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
    def seconds(self) -> float:
        """Roughly how long it takes, or 0 for a short chapter."""
        return self.source.metadata.get("ctsl", {}).get("seconds", 0)

    @property
    def rank(self) -> tuple[bool, float]:
        """First the chapters whose simulations others use, then the longest: none ends alone."""
        return not self.source.metadata.get("ctsl", {}).get("first"), -self.seconds

    @property
    def done(self) -> bool:
        if not self.path.exists():
            return False
        used = json.loads(self.path.read_bytes())["metadata"].get("helpers", {})
        return all(self.book.helpers.get(module) == then for module, then in used.items())

    def prepared(self) -> NotebookNode:
        """The notebook as people get it, with these values in its parameters cell."""
        notebook = copy.deepcopy(self.source)
        for cell in notebook.cells:
            if "parameters" in tags(cell):
                cell.source = parameters.assign(cell.source, self.values)
        return notebook

    def result(self) -> NotebookNode:
        """Today's prose, around the outputs that were kept."""
        notebook = self.prepared()
        executed = without(reads(self.path.read_text("utf-8")).cells, "injected-parameters")
        for cell, kept in zip(_code(notebook.cells), _code(executed), strict=True):
            cell.outputs = kept.outputs
            cell.execution_count = kept.execution_count
        return notebook


def run(jobs: Iterable[Job], last: Iterable[Job] = ()) -> None:
    """Execute the jobs that have no result yet. One's failure does not stop the others.

    ``last`` is not looked at until they have all ended, and then it gets a kernel that is warm.
    """
    last = (job for job in last if not job.done)
    stale = sorted((job for job in jobs if not job.done), key=lambda job: job.rank) or [*last]
    if not stale:
        return
    print(f"Executing {', '.join(job.name for job in stale)}", flush=True)
    environment = stale[0].book.environment() | {"CTSL_CACHE": str(_simulations(stale[0].book))}
    importlib.import_module("matplotlib.font_manager")  # or a kernel announces the font cache
    stale[0].book.build.mkdir(exist_ok=True)
    waiting = iter(stale)
    idle = itertools.count(1)

    def share() -> Iterator[Job]:
        yield from waiting
        if next(idle) == WORKERS:
            yield from last

    pool = ThreadPoolExecutor(WORKERS)
    workers = [pool.submit(_work, share(), environment) for _ in range(WORKERS)]
    failures = sorted(failure for worker in workers for failure in worker.result())
    pool.shutdown()  # not by `with`, which after Ctrl-C would wait for the running chapters
    if failures:
        raise BuildError("\n\n".join(failures))


def _code(cells: Iterable[NotebookNode]) -> list[NotebookNode]:
    return [cell for cell in cells if cell.cell_type == "code"]


def _simulations(book: Book) -> Path:
    """The folder in which chapters share their simulations. Those of older code are deleted."""
    folder = book.build / "simulated" / book.library
    if not folder.exists():
        shutil.rmtree(folder.parent, ignore_errors=True)
    return folder


def _work(waiting: Iterator[Job], environment: dict[str, str]) -> list[str]:
    """Take jobs until none is waiting, and return what went wrong. A failure ends its kernel."""
    from . import kernel  # here, as papermill takes a second to load

    failures = []
    for first in waiting:
        with kernel.started(environment) as manager:
            for job in itertools.chain([first], waiting):
                start = time.perf_counter()
                helpers = job.book.helpers  # as they are before the run
                try:
                    notebook, imported = kernel.execute(job.source, job.values, manager)
                    notebook.metadata.helpers = {module: helpers.get(module) for module in imported}
                    _keep(job, notebook)
                except BuildError as error:
                    failures.append(f"{job.name}: {error}")
                    print(f"  {job.name:<14}  failed\n", end="", flush=True)  # in one piece
                    break
                print(f"  {job.name:<14}{time.perf_counter() - start:6.1f} s\n", end="", flush=True)
    return failures


def _keep(job: Job, notebook: NotebookNode) -> None:
    """Audit an executed chapter, and store it in place of outdated results."""
    if faults := "\n".join(audit.faults(notebook)):
        if not job.custom:
            raise BuildError(faults)
        print(f"With your values:\n{faults}", flush=True)  # no reason to withhold the page
    write(job.path, notebook)
    for other in job.path.parent.glob("*.ipynb"):
        if not other.name.startswith(job.version):
            other.unlink(missing_ok=True)
