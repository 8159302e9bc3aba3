"""Stage the pages in _build/src, and let Jupyter Book turn them into _build/html."""

import html
import platform
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path, PurePosixPath

from . import address, editions, pages, parameters, verdicts, widgets
from .execute import Job
from .project import Book, BuildError, contents, digest, write

# Sphinx keeps nearly all that it makes, so looking for garbage only slows it down.
JUPYTER_BOOK = "import gc; gc.set_threshold(50_000); from jupyter_book.cli.main import main; main()"
NAMED_IN_FOOTER = ("NumPy", "SciPy", "pandas", "Matplotlib")


def build(book: Book, jobs: Sequence[Job], files: dict[str, str], *, quick: bool) -> Path:
    """Build the site from the jobs' results and further ``files``, unless it is up to date.

    It is built to one side and then moved into place, so _build/html is never half a site.
    """
    source, site, workshop = book.build / "src", book.build / "html", book.build / "unfinished"
    shutil.rmtree(source, ignore_errors=True)
    stage(book, jobs, files, source, quick=quick)
    stamp = digest(contents(source, sorted(source.rglob("*"))), book.library)
    if (site / ".stamp").exists() and (site / ".stamp").read_text() == stamp:
        return site
    print("Building the site", flush=True)
    start = time.perf_counter()
    shutil.rmtree(workshop, ignore_errors=True)
    command = [sys.executable, "-c", JUPYTER_BOOK, "build"]
    options = ["--path-output", str(workshop), "-W", "--keep-going", "--all", "-q"]
    done = subprocess.run(
        [*command, str(source), *options], cwd=book.root, capture_output=True, text=True
    )
    if done.returncode:
        report = done.stderr.split('Traceback (most recent call last):\n  File "<string>"')[0]
        raise BuildError(
            f"Jupyter Book failed (warnings count as errors):\n{report or done.stderr}"
        )
    write(workshop / "_build/html/.stamp", stamp)
    if site.exists():
        site.rename(workshop / "previous")
    (workshop / "_build/html").rename(site)
    shutil.rmtree(workshop)
    print(f"  {'site':<14}{time.perf_counter() - start:6.1f} s", flush=True)
    return site


def stage(
    book: Book, jobs: Sequence[Job], files: dict[str, str], source: Path, *, quick: bool
) -> None:
    """Mirror the book in ``source``. What is in its _extra folder goes into the site as it is."""
    not_data = shutil.ignore_patterns("_*", ".*", "*.ipynb", "*.md", "ctsl_book")
    for folder in (source, source / "_extra"):
        shutil.copytree(book.root / "book", folder / "book", ignore=not_data)
        for name, text in files.items():
            write(folder / name, text)
    shutil.copytree(book.root / "book/_static", source / "_static")
    for name in ("_config.yml", "_toc.yml"):
        shutil.copyfile(book.root / name, source / name)
    write(source / "_extra/versions.txt", _versions(book))
    write(source / "_templates/versions.html", _footer())
    for page in book.pages:
        if page.suffix == ".md":
            write(source / page, (book.root / page).read_text("utf-8"))
    where = address.find(book.root)
    for job in jobs:
        page = book.chapters[job.name]
        write(source / "_extra/_sources" / page, editions.plain(job, "download", where))
        notebook = job.result() if job.done else job.prepared()
        widgets.expand(notebook)
        pages.extract_figures(notebook, page, source)
        header = _buttons(job, page, where) + _label(job, jobs, quick=quick)
        write(source / page, pages.render(notebook, header=header))


def _buttons(job: Job, page: PurePosixPath, where: address.Address | None) -> str:
    links = [f'<a href="{pages.root_from(page)}_sources/{page}" download>Download notebook</a>']
    for service, url in (where.launchers(page) if where else {}).items():
        links.append(f'<a href="{html.escape(url)}">Open in {service}</a>')
    if seed := parameters.declared(job.source).get("seed"):
        links.append(f"<span>Seed {job.values.get('seed', seed.default)}</span>")
    return f'<div class="launch">{" ".join(links)}</div>'


def _label(job: Job, jobs: Sequence[Job], *, quick: bool) -> str:
    """A notice on every page that may not show the results at the default parameters."""
    values = ", ".join(f"<code>{html.escape(f'{k} = {v!r}')}</code>" for k, v in job.values.items())
    altered = [j.name for j in jobs if j.values and j.name in verdicts.sources(job.book)]
    if not job.done:
        text = "<b>Not run yet.</b> This page has its text and code, but no results."
    elif job.custom:
        text = f"<b>Your parameters.</b> This page was run with {values}."
    elif job.values:
        text = f"<b>Quick profile.</b> This is a rough run, with {values}."
    elif quick:
        text = "<b>Quick profile.</b> Other chapters of this build ran at reduced sizes."
    elif job.name == verdicts.PAGE and altered:
        text = f"<b>Other parameters.</b> These chapters changed theirs: {', '.join(altered)}."
    else:
        return ""
    remedy = "A plain <code>make book</code> gives the results at the defaults."
    return f'<div class="build-label" role="note">{text} {remedy}</div>'


def _footer() -> str:
    """The template that the theme puts at the foot of every page."""
    named = ", ".join(f"{name} {metadata.version(name)}" for name in NAMED_IN_FOOTER)
    link = "<a href=\"{{ pathto('versions.txt', 1) }}\">all versions</a>"
    return f"<p>Built with Python {platform.python_version()}, {named} ({link}).</p>"


def _versions(book: Book) -> str:
    """The installed packages as a pip constraints file."""
    lines = [f"{name}=={version}\n" for name, version in book.versions.items() if name != "ctsl"]
    return f"# Python {platform.python_version()} on {platform.system()}\n" + "".join(lines)
