"""Explain an error, and find the reader's own lines behind it."""

import difflib
import re
import traceback
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

MOST_PLACES = 3
ASSIGNED = re.compile(r"\s*(?:def |class |self\.)?(\w+)")


class Place(NamedTuple):
    cell: int
    line: int


def file_of(cell: int) -> str:
    return f"<cell {cell + 1}>"


def explain(error: BaseException, replaced: Collection[str]) -> str:
    if isinstance(error, NameError) and error.name in replaced:
        return (
            f"NameError: {error.name} is set by a cell that was not run here. To use that value, "
            f"download the notebook. If {error.name} is a name of your own, choose another, "
            "because that cell would overwrite it there."
        )
    if isinstance(error, ModuleNotFoundError):
        return (
            f"ModuleNotFoundError: the page has no {error.name}. It has NumPy and most of the "
            "standard library; for anything else, download the notebook."
        )
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    return "".join(traceback.TracebackException.from_exception(error).format_exception_only())


def frames(error: BaseException, cells: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Where to look: the lines that the reader changed, and then the way to the error.

    A slip such as ``gamma = 0,75`` raises nothing itself. So a changed line is listed if it is on
    the way to the error, or sets a name that the error or its line mentions.
    """

    def line(place: Place) -> str:
        lines = cells[place.cell]["source"].split("\n")
        return lines[min(place.line, len(lines)) - 1].rstrip()

    def code(place: Place) -> str:
        return line(place).lstrip()

    def sets(place: Place, text: str) -> bool:
        name = ASSIGNED.match(code(place))
        return bool(name and name[1] in re.findall(r"\w+", text))

    way = _way_to(error, len(cells))
    changed = [place for place in _changed(cells) if code(place)[:1] not in ("", "#")]
    own = [place for place in way if place in changed]
    if not isinstance(error, SyntaxError):  # whose line is the whole story
        top_level = [place for place in changed if line(place) == code(place)]
        own += [place for place in top_level if way and sets(place, code(way[0]))]
        own += [place for place in changed if sets(place, str(error))]
    own = [*dict.fromkeys(own or changed)][:MOST_PLACES]
    ours = [place for place in dict.fromkeys([*way[:1], *way[-1:]]) if place not in own]
    return [{**p._asdict(), "code": code(p), "changed": p in own} for p in own + ours]


def _way_to(error: BaseException, cells: int) -> list[Place]:
    """The lines of the page's cells that led to an error, innermost first."""
    calls = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        calls.append((error.filename or "", error.lineno or 1))
    numbers = {file_of(cell): cell for cell in range(cells)}
    return [Place(numbers[file], line) for file, line in reversed(calls) if file in numbers]


def _changed(cells: Sequence[dict[str, Any]]) -> Iterator[Place]:
    """The lines that are not the book's, beginning with the lowest cell."""
    for number, cell in reversed([*enumerate(cells)]):
        lines = difflib.SequenceMatcher(None, cell["built"].split("\n"), cell["source"].split("\n"))
        for kind, _, _, first, last in lines.get_opcodes():
            if kind != "equal":
                yield from (Place(number, line + 1) for line in range(first, last))
