"""What a teacher gets for the classes: slides, worksheets and a model project."""

from collections.abc import Mapping
from pathlib import Path

import nbformat

from .. import project
from ..project import Book
from ..running import execute
from ..running.execute import Job
from . import plans, slides, worksheets

ANSWERS = "book/course/*.ipynb"  # model answers, which are no pages of the site


def write(book: Book, jobs: Mapping[str, Job], folder: Path) -> None:
    """Write into ``folder``. The slides show the book's own figures, so their chapters must run."""
    classes = [plans.Plan(book, page) for page in book.pages if page.parent.name == "course"]
    names = {name for plan in classes for name in plan.chapters}
    shown = {name: Job.at_hand(book, name, quick=False) for name in names}
    shown = {name: job if job.done else jobs[name] for name, job in shown.items()}
    answers = [Job(book, f.stem, nbformat.read(f, 4), {}) for f in book.root.glob(ANSWERS)]
    execute.run([*shown.values(), *answers])
    for plan in classes:
        deck = plan.slides(shown)
        slides.write(deck, book.config["title"], folder / f"instructor/{plan.page.stem}.pptx")
        for edition, kind in (("student", "worksheet"), ("instructor", "key")):
            sheet = worksheets.sheet(deck, key=kind == "key")
            project.write(folder / edition / f"{plan.page.stem}-{kind}.html", sheet)
    for answer in answers:
        project.write(folder / f"instructor/course/{answer.name}.ipynb", answer.result())
