"""Execute chapters with papermill, and keep each result until what it depends on changes.

A result's file name holds digests of the chapter, the library and the parameter values. It is
written only after the chapter has run and passed its audit, so a file that exists is finished.
"""

import copy
import importlib
import itertools
import logging
import os
import re
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
import papermill
from nbformat import NotebookNode
from papermill.parameterize import parameterize_notebook

from . import parameters
from .project import TUNING, Book, BuildError, digest, tags, write

# These start first, so that no core sits idle while a long chapter finishes alone.
SLOWEST = ("rooms", "transitions", "meta", "map", "robustness", "experiment", "differences")
WORKERS = min(os.cpu_count() or 1, 4)  # a chapter may take 2 GB
KERNEL = (
    "--HistoryManager.enabled=False",
    "--log-level=ERROR",
    f"--IPKernelApp.exec_lines={TUNING}",
)
INJECTED = "These values replace the defaults above."

logging.getLogger("papermill").setLevel(logging.CRITICAL)  # `run` reports failures itself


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
    pool = ThreadPoolExecutor(WORKERS)
    running = {pool.submit(_execute, job): job.name for job in stale}
    failures = []
    for future in as_completed(running):
        name = running[future]
        try:
            print(f"  {name:<14}{future.result():6.1f} s", flush=True)
        except BuildError as error:
            print(f"  {name:<14}  failed", flush=True)
            failures.append(f"{name}: {error}")
    pool.shutdown()
    if failures:
        raise BuildError("\n\n".join(failures))


def _execute(job: Job) -> float:
    """Run a chapter, store its result in place of outdated ones, and return the seconds taken."""
    start = time.perf_counter()
    try:
        notebook = papermill.execute_notebook(
            job.prepared(),
            None,
            kernel_name="python3",
            progress_bar=False,
            shutdown_kernel="immediate",
            extra_arguments=[*KERNEL],
        )
    except papermill.PapermillExecutionError as error:
        trace = "\n".join(error.traceback)
        raise BuildError(f"cell {error.cell_index + 1} failed\n{trace}") from error
    except RuntimeError as error:  # the kernel died, for instance for want of memory
        raise BuildError(str(error)) from error
    if faults := "\n".join(audit(notebook)):
        if not job.custom:
            raise BuildError(faults)
        print(f"With your values, {faults}", flush=True)  # no reason to withhold the page
    write(job.path, notebook)
    for other in job.path.parent.iterdir():
        if not other.name.startswith(job.version):
            other.unlink()
    return time.perf_counter() - start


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
