"""`make book`, `make chapter` and `make pdf`, which leave the work to `jupyter-book build .`."""

import os
import signal
import subprocess
import sys

from ..project import Book
from ..running.execute import Job

JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"


def build(book: Book, *, profile: str = "", solutions: str = "") -> None:
    _jupyter_book(book, PROFILE=profile, SOLUTIONS=solutions)


def chapter(
    book: Book, *, name: str = "", params: str = "", profile: str = "", solutions: str = ""
) -> None:
    Job.plan(book, name, text=params)  # which refuses a wrong name or value at once
    _jupyter_book(book, PROFILE=profile, SOLUTIONS=solutions, CTSL_NAME=name, CTSL_PARAMS=params)


def print_book(book: Book, *, profile: str = "", solutions: str = "", parts: str = "") -> None:
    from ..handouts import pdf  # here, as no other command needs Playwright

    program = pdf.chromium()
    file = book.build / ("ctsl-lessons.pdf" if parts == "lessons" else "ctsl.pdf")
    build(book, profile=profile, solutions=solutions)
    print("Printing the book", flush=True)
    with book.lock():
        pdf.write(book.build / "html", file, program, lessons=parts == "lessons")
    print(f"The PDF is {file}")


def _jupyter_book(book: Book, **settings: str) -> None:
    command = [sys.executable, "-P", "-c", JUPYTER_BOOK, "build", ".", "--quiet"]
    process = subprocess.Popen(command, cwd=book.root, env=os.environ | settings)
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    try:
        failed = process.wait()
    except KeyboardInterrupt:  # which has reached the build too, and that answers
        failed = process.wait()
    if failed:
        sys.exit(failed)
