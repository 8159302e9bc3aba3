"""Stage the pages in _build/src, and let Jupyter Book turn them into _build/html."""

import contextlib
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from subprocess import DEVNULL, PIPE

from . import links, search, staging
from .project import BuildError, contents, digest, write

# This starts while the pages are staged, and loads what it will need until it is told to go on.
# Sphinx keeps nearly all that it makes, so collecting garbage would only cost time.
JUPYTER_BOOK = """
import contextlib, gc
gc.disable()
from jupyter_book.cli.main import main
import myst_nb.sphinx_ext, sphinx.builders.html, sphinx_book_theme
with contextlib.suppress(Exception):  # for the API reference, which reports any failure
    import ctsl.plots
input()
main()
"""


def build(site: staging.Site) -> Path:
    """Build the site, unless it is up to date.

    It is built to one side and then moved into place, so _build/html is never half a site.
    """
    book = site.book
    source, served, workshop = book.build / "src", book.build / "html", book.build / "unfinished"
    with _jupyter_book(book.root, source, workshop) as builder:
        shutil.rmtree(source, ignore_errors=True)
        staging.stage(site, source)
        made_from, stamp = digest(_state(source), book.library), book.build / "html.stamp"
        if stamp.exists() and stamp.read_text("utf-8") == made_from + _state(served):
            return served
        print("Building the site", flush=True)
        start = time.perf_counter()
        shutil.rmtree(workshop, ignore_errors=True)
        said = builder.communicate("\n")[1]
    if builder.returncode:
        report = said.split('Traceback (most recent call last):\n  File "<string>"')[0]
        raise BuildError(f"Jupyter Book failed (warnings count as errors):\n{report or said}")
    made = workshop / "_build/html"
    search.write(made)
    if site.complete and (dead := "\n  ".join(links.dead(made))):
        raise BuildError(f"These links lead nowhere:\n  {dead}")
    if served.exists():
        served.rename(workshop / "previous")
    made.rename(served)
    write(stamp, made_from + _state(served))
    shutil.rmtree(workshop)
    print(f"  {'site':<14}{time.perf_counter() - start:6.1f} s", flush=True)
    return served


@contextlib.contextmanager
def _jupyter_book(root: Path, source: Path, output: Path) -> Iterator[subprocess.Popen[str]]:
    command = [sys.executable, "-c", JUPYTER_BOOK, "build", str(source)]
    command += ["--path-output", str(output), "-W", "--keep-going", "--all", "-q"]
    with subprocess.Popen(
        command, cwd=root, stdin=PIPE, stdout=DEVNULL, stderr=PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def _state(folder: Path) -> str:
    return digest(contents(folder, sorted(folder.rglob("*"))))
