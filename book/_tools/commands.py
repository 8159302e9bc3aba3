"""The commands that build. A function's keyword arguments are its command's settings."""

import tempfile
from pathlib import Path

from . import address, editions, execute, handover, installing, verdicts, website
from . import course as teaching
from .execute import Job
from .project import Book, BuildError
from .staging import Site


def build(book: Book, *, profile: str = "full", solutions: str = "yes") -> None:
    quick, shown = _is_quick(profile), _is_yes("SOLUTIONS", solutions)
    jobs = {name: Job.plan(book, name, quick=quick) for name in book.chapters}
    others = [job for job in jobs.values() if job.name != verdicts.PAGE]
    execute.run(others, then=lambda: _verdict_page(book, jobs))
    records = _run_verdicts(book, jobs)
    site = website.build(
        Site(book, [*jobs.values()], verdicts.downloads(book, records, shown), quick, shown)
    )
    if not quick and (changes := verdicts.differences(book, records)):
        print(f"These verdicts differ from {verdicts.COMMITTED}:\n{changes}")
    print(f"Read the book with `make serve`, or at {(site / 'index.html').as_uri()}")


def chapter(
    book: Book, *, name: str = "", params: str = "", profile: str = "full", solutions: str = "yes"
) -> None:
    """Run one chapter. The other pages show results that exist already, or else none."""
    quick, shown = _is_quick(profile), _is_yes("SOLUTIONS", solutions)
    chosen = Job.plan(book, name, quick=quick, text=params)
    jobs = {n: Job.at_hand(book, n, quick=quick) for n in book.chapters} | {name: chosen}
    claimants = [jobs[source] for source in verdicts.sources(book)]
    execute.run(claimants if name == verdicts.PAGE else [chosen])
    records = _run_verdicts(book, jobs) if all(job.done for job in claimants) else []
    site = website.build(
        Site(book, [*jobs.values()], verdicts.downloads(book, records, shown), quick, shown)
    )
    print(f"Read it at {(site / book.chapters[name].with_suffix('.html')).as_uri()}")


def print_book(
    book: Book, *, profile: str = "full", solutions: str = "yes", parts: str = "all"
) -> None:
    from . import pdf  # here, as no other command needs Playwright

    lessons = _chosen("PARTS", parts, "all", "lessons") == "lessons"
    program, file = pdf.chromium(), book.build / ("ctsl-lessons.pdf" if lessons else "ctsl.pdf")
    build(book, profile=profile, solutions=solutions)
    print("Printing the book", flush=True)
    pdf.write(book.build / "html", file, program, lessons=lessons)
    print(f"The PDF is {file}")


def course(book: Book, *, profile: str = "full") -> None:
    """The verdict chapter is left out: it has no exercises, and needs the others' results."""
    quick = _is_quick(profile)
    jobs = [Job.plan(book, name, quick=quick) for name in book.chapters if name != verdicts.PAGE]
    folder, where = book.root / "course", address.find(book.root)
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".unfinished-") as workshop:
        fresh = Path(workshop)
        editions.write_edition(book, jobs, "student", where, fresh / "student")
        editions.write_edition(book, jobs, "instructor", where, fresh / "instructor")
        teaching.write(book, {job.name: job for job in jobs}, fresh, where)
        for edition in ("student", "instructor"):
            installing.supply(book, fresh / edition)
        teaching.grading.keep_settings(*(f / "grading/nbgrader_config.py" for f in (folder, fresh)))
        for kept in handover.renew(folder, fresh):
            print(f"Your edited copy is now {kept}")
    print(f"Students' notebooks: {folder / 'student'}\nWith solutions: {folder / 'instructor'}")


def _is_quick(profile: str) -> bool:
    return _chosen("PROFILE", profile, "full", "quick") == "quick"


def _is_yes(name: str, value: str) -> bool:
    return _chosen(name, value, "yes", "no") == "yes"


def _chosen(name: str, value: str, *choices: str) -> str:
    if value not in choices:
        raise BuildError(f"{name} must be {' or '.join(choices)}; not {value!r}")
    return value


def _verdict_page(book: Book, jobs: dict[str, Job]) -> Job | None:
    """The verdict chapter, if all the chapters that make claims have been executed."""
    claimants = [jobs[name] for name in verdicts.sources(book)]
    if not all(job.done for job in claimants):
        return None
    return verdicts.with_records(jobs[verdicts.PAGE], verdicts.gather(claimants))


def _run_verdicts(book: Book, jobs: dict[str, Job]) -> list[verdicts.Record]:
    """Gather the claims of ``jobs``, and put the verdict chapter for them among the ``jobs``."""
    records = verdicts.gather([jobs[name] for name in verdicts.sources(book)])
    jobs[verdicts.PAGE] = verdicts.with_records(jobs[verdicts.PAGE], records)
    execute.run([jobs[verdicts.PAGE]])
    return records
