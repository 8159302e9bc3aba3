"""`make course`: notebooks, slides, worksheets and assignments, in the folder `course`."""

import tempfile
from pathlib import Path

from ..handouts import address, classes, editions, grading, handover, installing
from ..project import Book
from ..running.claims import standalone


def course(book: Book, *, profile: str = "") -> None:
    jobs = standalone(book, quick=profile == "quick")
    folder = book.root / "course"
    where = address.find(book.root)
    folder.mkdir(exist_ok=True)
    with book.lock(), tempfile.TemporaryDirectory(dir=folder, prefix=".unfinished-") as workshop:
        fresh = Path(workshop)
        for edition in ("student", "instructor"):
            editions.write_edition(book, jobs.values(), edition, where, fresh / edition)
            installing.supply(book, fresh / edition)
        classes.write(book, jobs, fresh)
        grading.write(jobs.values(), where, fresh / "grading")
        grading.keep_settings(*(f / "grading/nbgrader_config.py" for f in (folder, fresh)))
        for kept in handover.renew(folder, fresh):
            print(f"Your edited copy is now {kept}")
    print(f"Students' notebooks: {folder / 'student'}\nWith solutions: {folder / 'instructor'}")
