"""Run a command in the current Python environment: `python -m book._tools.cli book`."""

import inspect
import pkgutil
import sys
from pathlib import Path

from .handouts import handover
from .project import Book, BuildError, chosen, explained

# Each is imported only when it is asked for, since only then are its requirements installed.
COMMANDS = {
    "book": "building:build",
    "chapter": "building:chapter",
    "serve": "serving:serve",
    "course": "teaching:course",
    "class": "classroom:figures",
    "pdf": "building:print_book",
    "verify": "verifying:verify",
    "seeds": "verifying:seeds",
    "test": "testing:test",
    "lint": "testing:lint",
    "bench": "testing:bench",
}


def dispatch(book: Book, command: str = "", *settings: str) -> None:
    """Run ``command`` with settings written as for make, NAME=value. An empty value is unset."""
    if command not in COMMANDS:
        raise BuildError(f"The command must be help, {', '.join(COMMANDS)}; not {command!r}")
    function = pkgutil.resolve_name(f"{__package__}.commands.{COMMANDS[command]}")
    accepted = [name.upper() for name in inspect.signature(function).parameters][1:]
    options = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals or name not in accepted:
            listing = ", ".join(f"{name}=" for name in accepted) or "no settings"
            hint = " Parameters go in one chapter's PARAMS." if name.islower() else ""
            raise BuildError(f"{command} takes {listing}; not {setting!r}.{hint}")
        if chosen(name, value):
            options[name.lower()] = value
    handover.rescue(book)
    function(book, **options)


if __name__ == "__main__":
    with explained():
        dispatch(Book(Path.cwd()), *sys.argv[1:])
