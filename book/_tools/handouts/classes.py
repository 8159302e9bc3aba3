"""What a teacher gets for the classes: slides, worksheets and a model project."""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

import nbformat

from .. import project
from ..project import Book, contents, digest
from ..running import claims, execute
from ..running.execute import Job
from .plans import Plan

ANSWERS = "book/course/*.ipynb"  # model answers, which are no pages of the site
HERE = Path(__file__).parent


def write(book: Book, jobs: Mapping[str, Job], folder: Path) -> None:
    """Write into ``folder``. The slides show the book's own figures, so their chapters must run."""
    names = {name for plan in _plans(book) for name in plan.chapters}
    names |= {*claims.sources(book)} if claims.PAGE in names else set()
    shown = {name: Job.at_hand(book, name, quick=False) for name in names}
    shown = {name: job if job.done else jobs.get(name, job) for name, job in shown.items()}
    answers = [Job(book, f.stem, nbformat.read(f, 4), {}) for f in book.root.glob(ANSWERS)]
    if claims.PAGE in shown:
        claims.judge(book, shown, shown.values())
    execute.run([*shown.values(), *answers])
    for file in files(book, shown):
        edition = "student" if file.stem.endswith("-worksheet") else "instructor"
        (folder / edition).mkdir(parents=True, exist_ok=True)
        shutil.copy(file, folder / edition)
    for answer in answers:
        project.write(folder / f"instructor/course/{answer.name}.ipynb", answer.result())


def files(book: Book, jobs: Mapping[str, Job]) -> Iterator[Path]:
    """Each plan's deck, worksheet and key, which are kept until something on them changes.

    A plan gets none while a chapter that it draws on has not run, or has a reader's own values.
    """
    maker = (book.config["title"], contents(HERE, sorted(HERE.glob("*.*"))))
    for plan in _plans(book):
        if any(not jobs[name].done or jobs[name].custom for name in plan.chapters):
            continue
        deck = plan.slides(jobs)
        name = plan.page.stem
        folder = book.build / "decks" / name / digest(deck, maker)
        if not (folder / f"{name}.pptx").exists():  # which is written last
            from . import slides, worksheets  # here, as they take a second to load

            shutil.rmtree(folder.parent, ignore_errors=True)
            for kind in ("worksheet", "key") if any(slide.exercises for slide in deck) else ():
                sheet = worksheets.sheet(deck, key=kind == "key")
                project.write(folder / f"{name}-{kind}.html", sheet)
            unfinished = folder.with_name(f"{name}.pptx")
            slides.write(deck, book.config["title"], unfinished)
            folder.mkdir(exist_ok=True)
            unfinished.rename(folder / unfinished.name)
        yield from folder.iterdir()


def _plans(book: Book) -> list[Plan]:
    return [Plan(book, page) for page in book.pages if page.parent.name == "course"]
