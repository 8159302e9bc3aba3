"""Run a live cell, in the browser's Python. It imports nothing of the build.

Every run starts from an empty namespace, so what a reader sees depends only on the code that is in
the page, and never on the order in which cells were run.
"""

import ast
import builtins
import io
import json
import linecache
import os
import symtable
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, NamedTuple

from ctsl_book.exercises import Feedback

MOST_CHARACTERS = 10_000
CHART_CHARACTERS = 1_000  # what a chart counts as
MOST_FRAMES = 4


class Cell(NamedTuple):
    source: str
    answer: bool = False


class Output(io.TextIOBase):
    """Sends what a cell prints or displays, until the cap is reached."""

    def __init__(self, send: Callable[..., None]) -> None:
        self.send, self.room = send, MOST_CHARACTERS

    def write(self, text: str) -> int:
        if text and self.room >= 0:
            self.send("text", text=text[: self.room])
            self._spend(len(text))
        return len(text)

    def display(self, value: Any) -> None:
        if isinstance(value, Feedback) and self.room >= 0:
            text = repr(value)[:MOST_CHARACTERS]
            self.send("check", status=value.status, text=text)
            self._spend(len(text))
        elif hasattr(type(value), "_repr_live_") and self.room >= 0:
            self.send("chart", **value._repr_live_())
            self._spend(CHART_CHARACTERS)
        else:
            self.write(f"{value!r}\n")

    def _spend(self, characters: int) -> None:
        self.room -= characters
        if self.room < 0:
            self.send("text", text=f"\n[Output stops here, at {MOST_CHARACTERS:,} characters.]\n")


def run(request: str, post: Callable[[str], None]) -> None:
    """Run the last of the request's cells after those that it needs. Both ways, it is JSON."""

    def send(kind: str, **more: Any) -> None:
        post(json.dumps({"kind": kind, **more}))

    asked = json.loads(request)
    cells = [Cell(**cell) for cell in asked["cells"]]
    os.environ["CTSL_GAME"] = asked.get("game") or ""  # the reader's own, for `hunt.my_game`
    files = [f"<cell {number + 1}>" for number in range(len(cells))]
    names = {"__name__": "__main__"}
    try:
        exec(asked["imports"], names)
        for number in needed(cells):
            send("running", cell=number)
            output = Output(send if number == len(cells) - 1 else lambda *_, **__: None)
            _execute(cells[number].source, files[number], names, output)
    except BaseException as error:  # exit() too
        send("error", text=_explain(error)[:MOST_CHARACTERS], frames=_frames(error, files))


def needed(cells: Sequence[Cell]) -> list[int]:
    """The cells to run, in order, for the sake of the last.

    Those of the lesson all run, unless they only show something. From the first exercise on, a
    cell runs only if it supplies a name. An answer never replaces a name of the lesson's, so a
    wrong one spoils no other exercise.
    """
    *earlier, last = cells
    lesson = next((number for number, cell in enumerate(earlier) if cell.answer), len(earlier))
    taught = {name for cell in earlier[:lesson] for name in uses(cell)[0]}
    chosen, wanted = [len(earlier)], uses(last)[1]
    for number, cell in reversed([*enumerate(earlier)]):
        gives, takes = uses(cell)
        if number < lesson:
            runs = not _only_shows(cell)
        else:
            runs = bool(wanted & (gives - taught if cell.answer else gives))
        if runs:
            chosen.insert(0, number)
            wanted = (wanted - gives) | takes
    return chosen


def uses(cell: Cell) -> tuple[set[str], set[str]]:
    """The global names that a cell defines, and the others that it uses."""
    try:
        tables = [symtable.symtable(cell.source, "<cell>", "exec")]
    except (SyntaxError, ValueError):
        return set(), set()
    gives = {s.get_name() for s in tables[0].get_symbols() if s.is_assigned() or s.is_imported()}
    for table in tables:
        tables.extend(table.get_children())
    used = {s.get_name() for table in tables for s in table.get_symbols() if s.is_global()}
    return gives, used - gives


def _only_shows(cell: Cell) -> bool:
    """Whether a cell is nothing but plain calls, such as ``print(x)`` or ``race(...)``."""
    try:
        body = ast.parse(cell.source).body
    except (SyntaxError, ValueError):
        return False  # running it reports the error
    calls = [line.value for line in body if isinstance(line, ast.Expr)]
    plain = [call for call in calls if isinstance(getattr(call, "func", None), ast.Name)]
    return len(plain) == len(body)


def _execute(source: str, file: str, names: dict[str, Any], output: Output) -> None:
    """Run a cell as a notebook would, displaying the value of its last line."""
    linecache.cache[file] = (len(source), None, [f"{line}\n" for line in source.split("\n")], file)
    vars(builtins)["display"] = output.display
    with redirect_stdout(output), redirect_stderr(output):
        tree = ast.parse(source, file)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, file, "exec"), names)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), file, "eval"), names)
            if value is not None:
                output.display(value)


def _explain(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return (
            f"ModuleNotFoundError: the page has no {error.name}. It has NumPy and most of the "
            "standard library; for anything else, download the notebook."
        )
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    return "".join(traceback.TracebackException.from_exception(error).format_exception_only())


def _frames(error: BaseException, files: list[str]) -> list[dict[str, Any]]:
    """The reader's own lines on the way to the error, innermost first."""
    places = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 1))
    own = [place for place in dict.fromkeys(reversed(places)) if place[0] in files]
    return [
        {"cell": files.index(file), "line": line, "code": linecache.getline(file, line).strip()}
        for file, line in own[:MOST_FRAMES]
    ]
