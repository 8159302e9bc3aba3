"""From the settings in the environment to a site whose chapters have been executed.

PROFILE and SOLUTIONS are as for make. `make chapter` also sets CTSL_NAME and CTSL_PARAMS.
"""

import os
from concurrent.futures import ThreadPoolExecutor

from ..live import runtime
from ..live.cells import is_live
from ..project import Book, chosen
from ..running import claims
from ..running.execute import Job
from .site import Site

CLASS_COPY = ".class-copy"  # this file is outside _build, so that deleting that does not forget it


def executed(book: Book) -> Site:
    """If one chapter is named, the others show results that exist already, or else none."""
    quick = chosen("PROFILE", os.environ.get("PROFILE", "")) == "quick"
    solutions = has_solutions(book, chosen("SOLUTIONS", os.environ.get("SOLUTIONS", "")))
    only = os.environ.get("CTSL_NAME", "")
    jobs = {n: (Job.at_hand if only else Job.plan)(book, n, quick=quick) for n in book.chapters}
    if only:
        jobs[only] = Job.plan(book, only, quick=quick, text=os.environ.get("CTSL_PARAMS", ""))
    has_live_cells = any(is_live(cell) for job in jobs.values() for cell in job.source.cells)
    downloads = ThreadPoolExecutor(1)  # which waits for the network while the chapters run
    python = downloads.submit(lambda: runtime.fetch(book) if has_live_cells else None)
    asked = claims.sources(book) if only == claims.PAGE else [only] if only else jobs
    records = claims.judge(book, jobs, [jobs[name] for name in asked])
    downloads.shutdown()
    if not (quick or only) and (changes := claims.differences(book, records)):
        print(f"These verdicts differ from {claims.COMMITTED}:\n{changes}")
    return Site(book, jobs, records, python.result(), quick, solutions, only)


def has_solutions(book: Book, asked: str) -> bool:
    """A site that was built without solutions stays so, until they are asked for."""
    marker = book.root / CLASS_COPY
    is_serving_a_class = any(book.build.glob("html/_sources/*.whl"))  # no other copy has the wheel
    if asked == "yes":
        marker.unlink(missing_ok=True)
    elif asked == "no" or is_serving_a_class:
        marker.write_text("While this file is here, the site is built without solutions.\n")
    return not marker.exists()
