"""Run a command in the current Python environment: `python -m book._tools.cli book`."""

import contextlib
import inspect
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path

from . import classroom, commands, handover, serving, testing, verdicts
from .lock import locked
from .project import Book, BuildError

COMMANDS: dict[str, Callable[..., None]] = {
    "book": commands.build,
    "chapter": commands.chapter,
    "serve": serving.serve,
    "course": commands.course,
    "class": classroom.figures,
    "pdf": commands.print_book,
    "verify": verdicts.verify,
    "seeds": verdicts.seeds,
    "test": testing.test,
    "lint": testing.lint,
    "bench": testing.bench,
}
READ_ONLY = ("serve", "test", "lint", "bench")  # these may run beside a build


def dispatch(book: Book, command: str = "", *settings: str) -> None:
    """Run ``command`` with settings written as for make, NAME=value. An empty value is unset."""
    if command not in COMMANDS:
        raise BuildError(f"The command must be help, {', '.join(COMMANDS)}; not {command!r}")
    accepted = [name.upper() for name in inspect.signature(COMMANDS[command]).parameters][1:]
    options = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals or name not in accepted:
            listing = ", ".join(f"{name}=" for name in accepted) or "no settings"
            hint = " Parameters go in one chapter's PARAMS." if name.islower() else ""
            raise BuildError(f"{command} takes {listing}; not {setting!r}.{hint}")
        if value:
            options[name.lower()] = value
    with contextlib.nullcontext() if command in READ_ONLY else locked(book.build / "build.lock"):
        handover.rescue(book.build / "course", book.root / "course")
        COMMANDS[command](book, **options)


if __name__ == "__main__":
    try:
        dispatch(Book(Path.cwd()), *sys.argv[1:])
    except BuildError as error:
        sys.exit(re.sub(r"\x1b\[[\d;]*m", "", f"Error: {error}"))  # without colour codes
    except KeyboardInterrupt:
        print("\nInterrupted. The chapters that had finished are kept.", flush=True)
        os._exit(130)  # without waiting for running chapters; a kernel ends when its parent does
