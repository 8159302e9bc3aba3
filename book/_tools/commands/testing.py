"""The commands that check the project: test, lint and bench."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell

from ..handouts import editions
from ..project import Book, BuildError, write
from ..running.claims import standalone
from ..running.execute import WORKERS
from ..running.kernel import FEWER_COLLECTIONS

# No other plugin: one would shuffle the cells, and all take time to load.
NBVAL = ("pytest", "-q", "--disable-plugin-autoload", "-p", "nbval", "-p", "xdist", "--nbval-lax")
PARALLEL = (f"--numprocesses={WORKERS}", "--dist=loadfile")
ALL_HOLD = "from ctsl_book import takeaways\n\nassert not takeaways.broken, takeaways.broken"


def test(book: Book, *, thorough: str = "no") -> None:
    """Tests and notebooks often ask for the same simulation. It is made once in each call."""
    with tempfile.TemporaryDirectory() as shared:
        os.environ["CTSL_CACHE"] = shared
        _python(book, "pytest", "-q", "-ra", *PARALLEL, *["-m", ""] * (thorough == "yes"))
        run_notebooks(book, thorough == "yes")


def run_notebooks(book: Book, slow_ones_too: bool) -> None:
    """A chapter that is committed with its outputs must give them again.

    Any other runs as its download at quick size, and its takeaways must hold.
    """
    jobs = sorted(standalone(book, quick=True).values(), key=lambda job: -job.seconds)
    with tempfile.TemporaryDirectory() as folder:
        for rank, job in enumerate(jobs):
            notebook = nbformat.read(book.root / book.chapters[job.name], as_version=4)
            if any(cell.get("outputs") for cell in notebook.cells):
                for cell in notebook.cells:
                    cell.metadata.setdefault("tags", []).append("nbval-check-output")
            elif slow_ones_too or not job.seconds:
                notebook = editions.plain(job, "download", None)
                notebook.cells.append(new_code_cell(ALL_HOLD))
            else:
                continue
            notebook.cells.insert(0, new_code_cell(FEWER_COLLECTIONS))
            write(Path(folder, f"{rank:02}-{job.name}.ipynb"), notebook)
        sanitize = f"--nbval-sanitize-with={Path(__file__).with_name('nbval.cfg')}"
        options = ("--nbval-current-env", sanitize, "--no-loadscope-reorder", f"--rootdir={folder}")
        _python(book, *NBVAL, *PARALLEL, *options, folder)


def lint(book: Book) -> None:
    _python(book, "ruff", "check")
    _python(book, "ruff", "format", "--check")
    _python(book, "mypy")
    if not (npm := shutil.which("npm")):
        raise BuildError("npm is not installed, and is needed to lint the scripts")
    prefix = "--prefix=tests/scripts"
    _run(book, "npm", npm, "ci", prefix, "--ignore-scripts", "--silent")
    settings = "--config=tests/scripts/eslint.config.js"
    _run(book, "ESLint", npm, "exec", prefix, "--no", "--", "eslint", settings, ".")


def bench(book: Book) -> None:
    os.environ.pop("CTSL_CACHE", None)
    _python(book, "tests.bench")


def _python(book: Book, module: str, *arguments: str) -> None:
    _run(book, module, sys.executable, "-m", module, *arguments)


def _run(book: Book, name: str, *command: str) -> None:
    environment = book.environment()
    del environment["MPLBACKEND"]  # only a kernel can use that one, and it finds it by itself
    if subprocess.run(command, cwd=book.root, env=environment).returncode:
        raise BuildError(f"{name} failed")
