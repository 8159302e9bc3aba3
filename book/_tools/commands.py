"""One function for each command. Its keyword arguments are the command's settings."""

import contextlib
import functools
import os
import shutil
import subprocess
import sys
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from . import address, editions, execute, verdicts, website
from .execute import Job
from .project import Book, BuildError, write

NBVAL = ("pytest", "-q", "--nbval-current-env")
PARALLEL = (f"--numprocesses={execute.WORKERS}", "--dist=loadfile")


def build(book: Book, *, profile: str = "full") -> None:
    quick = _is_quick(profile)
    jobs = {name: Job.plan(book, name, quick=quick) for name in book.chapters}
    execute.run([job for job in jobs.values() if job.name != verdicts.PAGE])
    records = _run_verdicts(book, jobs)
    site = website.build(book, list(jobs.values()), _table(records), quick=quick)
    if not quick and (changes := verdicts.differences(book, records)):
        print(f"These verdicts differ from {verdicts.COMMITTED}:\n{changes}")
    print(f"Read the book at {(site / 'index.html').as_uri()}, or run `make serve`.")


def chapter(book: Book, *, name: str = "", params: str = "", profile: str = "full") -> None:
    """Run one chapter. The other pages show results that exist already, or else none."""
    quick = _is_quick(profile)
    chosen = Job.plan(book, name, quick=quick, text=params)
    jobs = {other: _at_hand(book, other, quick=quick) for other in book.chapters} | {name: chosen}
    claimants = [jobs[source] for source in verdicts.sources(book)]
    execute.run(claimants if name == verdicts.PAGE else [chosen])
    records = _run_verdicts(book, jobs) if all(job.done for job in claimants) else []
    site = website.build(book, list(jobs.values()), _table(records), quick=quick)
    print(f"Read it at {(site / book.chapters[name].with_suffix('.html')).as_uri()}")


def verify(book: Book, *, accept: str = "no") -> None:
    if accept not in ("yes", "no"):
        raise BuildError(f"ACCEPT must be yes or no; not {accept!r}")
    jobs = [Job.plan(book, name) for name in verdicts.sources(book)]
    execute.run(jobs)
    records = verdicts.gather(jobs)
    changes = verdicts.differences(book, records)
    if not changes:
        print(f"All {len(records)} verdicts are as committed.")
    elif accept == "yes":
        verdicts.accept(book, records)
        print(f"Wrote these changes to {verdicts.COMMITTED}:\n{changes}")
    else:
        raise BuildError(
            f"These verdicts differ from {verdicts.COMMITTED}:\n{changes}\n"
            "If the new ones are right, run `make verify ACCEPT=yes` and commit that file."
        )


def course(book: Book, *, profile: str = "full") -> None:
    """The verdict chapter is left out: it has no exercises, and needs the others' results."""
    quick = _is_quick(profile)
    jobs = [Job.plan(book, name, quick=quick) for name in book.chapters if name != verdicts.PAGE]
    folder = editions.write_course(book, jobs, address.find(book.root))
    print(f"Students' notebooks: {folder / 'student'}\nWith solutions: {folder / 'instructor'}")


def serve(book: Book, *, port: str = "8000") -> None:
    site = book.build / "html"
    if not (port.isdecimal() and int(port) < 2**16):
        raise BuildError(f"PORT must be a whole number up to 65535; not {port!r}")
    if not site.exists():
        raise BuildError("There is no site yet: run `make book` first.")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=site)
    try:
        server = ThreadingHTTPServer(("127.0.0.1", int(port)), handler)
    except OSError as error:
        raise BuildError(f"Port {port} is not free ({error.strerror}): set PORT.") from error
    print(f"Read the book at http://127.0.0.1:{server.server_port}/ (Ctrl-C stops)", flush=True)
    with server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


def test(book: Book) -> None:
    _python(book, "pytest", "-q", "-ra", *PARALLEL)
    compare_tour(book)
    run_student_copies(book)


def compare_tour(book: Book) -> None:
    """Let nbval compare the outputs committed with the library tour with today's."""
    sanitize = f"--nbval-sanitize-with={Path(__file__).with_name('nbval.cfg')}"
    _python(book, *NBVAL, "--nbval", sanitize, str(book.chapters["tour"]))


def run_student_copies(book: Book) -> None:
    """Let nbval run every chapter at quick size, without the solutions, which the build runs."""
    jobs = {name: Job.plan(book, name, quick=True) for name in book.chapters}
    claimants = [_at_hand(book, name, quick=True) for name in verdicts.sources(book)]
    execute.run(claimants)
    jobs[verdicts.PAGE] = verdicts.with_records(jobs[verdicts.PAGE], verdicts.gather(claimants))
    folder = book.build / "nbval"
    shutil.rmtree(folder, ignore_errors=True)
    for name, job in jobs.items():
        write(folder / f"{name}.ipynb", editions.plain(job, "student", None))
    _python(book, *NBVAL, "--nbval-lax", *PARALLEL, str(folder))


def lint(book: Book) -> None:
    _python(book, "ruff", "check")
    _python(book, "ruff", "format", "--check")
    _python(book, "mypy")


def bench(book: Book) -> None:
    _python(book, "tests.bench")


def _is_quick(profile: str) -> bool:
    if profile not in ("full", "quick"):
        raise BuildError(f"PROFILE must be full or quick; not {profile!r}")
    return profile == "quick"


def _at_hand(book: Book, name: str, *, quick: bool) -> Job:
    """A chapter in this profile, or in the other one if only that has been executed."""
    first, second = (Job.plan(book, name, quick=q) for q in (quick, not quick))
    return second if second.done and not first.done else first


def _run_verdicts(book: Book, jobs: dict[str, Job]) -> list[verdicts.Record]:
    """Gather the claims of ``jobs``, and put the verdict chapter for them among the ``jobs``."""
    records = verdicts.gather([jobs[name] for name in verdicts.sources(book)])
    jobs[verdicts.PAGE] = verdicts.with_records(jobs[verdicts.PAGE], records)
    execute.run([jobs[verdicts.PAGE]])
    return records


def _table(records: list[verdicts.Record]) -> dict[str, str]:
    return {verdicts.TABLE: verdicts.table(records)}


def _python(book: Book, module: str, *arguments: str) -> None:
    environment = os.environ | book.environment()
    del environment["MPLBACKEND"]  # only a kernel can use that one, and it finds it by itself
    command = [sys.executable, "-m", module, *arguments]
    if subprocess.run(command, cwd=book.root, env=environment).returncode:
        raise BuildError(f"{module} failed")
