"""Run a live cell, in the browser's Python. It imports nothing of the build.

A run starts from an empty namespace, and runs the cells above in order. So what a reader sees
depends only on the code that is in the page, and never on what was run before.
"""

import ast
import builtins
import io
import json
import linecache
import os
import random
import symtable
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from types import ModuleType
from typing import Any, NoReturn

import numpy as np
import numpy.random  # NumPy would load it only on demand, and too late for `restored`

from ctsl_book import exercises

MOST_CHARACTERS = 10_000
MOST_RESULTS = 20  # verdicts and charts, which no amount of printing crowds out
MOST_FRAMES = 4


class Output(io.TextIOBase):
    """Sends what a cell prints or displays, until the caps are reached."""

    def __init__(self, send: Callable[..., None], files: list[str]) -> None:
        self.send, self.files, self.room, self.results = send, files, MOST_CHARACTERS, 0

    def write(self, text: str) -> int:
        if text and self.room >= 0:
            self.send("text", text=text[: self.room])
            self.room -= len(text)
            if self.room < 0:
                self.send(
                    "text", text=f"\n[Output stops here, at {MOST_CHARACTERS:,} characters.]\n"
                )
        return len(text)

    def display(self, value: Any) -> None:
        if hasattr(type(value), "_repr_live_"):
            self._result("chart", **value._repr_live_())
        elif not isinstance(value, exercises.Feedback):  # which has been announced already
            self.write(f"{value!r}\n")

    def announce(self, feedback: exercises.Feedback) -> None:
        frames = _frames(feedback.error, self.files) if feedback.error else []
        text = repr(feedback)[:MOST_CHARACTERS]
        self._result("check", name=feedback.name, status=feedback.status, text=text, frames=frames)

    def _result(self, kind: str, **more: Any) -> None:
        self.results += 1
        if self.results <= MOST_RESULTS:
            self.send(kind, **more)


def run(request: str, post: Callable[[str], None]) -> None:
    """Run one of a page's cells after those above it, except any that only show a result."""

    def send(kind: str, **more: Any) -> None:
        post(json.dumps({"kind": kind, **more}))

    asked = json.loads(request)
    sources, last = [cell["source"] for cell in asked["cells"]], asked["run"]
    files = [f"<cell {number + 1}>" for number in range(len(sources))]
    names = {"__name__": "__main__", "input": _no_input}
    os.environ["CTSL_GAME"] = asked.get("game") or ""  # the reader's own, for `judging.my_game`
    try:
        with restored():
            exec(asked["imports"], names)
            vars(builtins)["progress"] = lambda text: send("working", text=text)
            for number in range(last + 1):
                if number == last or not asked["cells"][number]["shows"]:
                    send("running", cell=number)
                    output = Output(send if number == last else lambda *_, **__: None, files)
                    _execute(sources[number], files[number], names, output)
        if asked["parameters"]:
            send("summary", text=in_use(sources[last], sources[last + 1 :]))
    except BaseException as error:  # exit() too
        text = _explain(error, asked["elsewhere"])[:MOST_CHARACTERS]
        send("error", text=text, frames=_frames(error, files))


@contextmanager
def restored() -> Iterator[None]:
    """Undo what the code does to the modules that runs share, as in ``np.random.seed = 0``."""
    before = {name: dict(vars(m)) for name, m in sys.modules.items() if isinstance(m, ModuleType)}
    random.seed()
    np.random.seed()  # noqa: NPY002 (a reader may use it)
    try:
        with np.printoptions(), np.errstate():
            yield
    finally:
        for name, module in [*sys.modules.items()]:
            if name in before:
                now, then = vars(module), before[name]
                for added in now.keys() - then.keys():
                    if not isinstance(now[added], ModuleType):
                        del now[added]
                now.update(then)
            elif name in sys.stdlib_module_names and not hasattr(module, "__path__"):
                del sys.modules[name]  # so that it is imported afresh


def in_use(parameters: str, below: list[str]) -> str:
    """Which of the parameters the live cells below read, in words."""
    read = set()
    for source in below:
        with suppress(SyntaxError, ValueError):
            tables = [symtable.symtable(source, "<cell>", "exec")]
            for table in tables:
                tables.extend(table.get_children())
                symbols = table.get_symbols()
                read |= {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}
    symbols = symtable.symtable(parameters, "<cell>", "exec").get_symbols()
    used, idle = (
        ", ".join(
            s.get_name() for s in symbols if s.is_assigned() and (s.get_name() in read) == wanted
        )
        for wanted in (True, False)
    )
    text = f"Live cells below use {used}. " * bool(used)
    text += f"No live cell uses {idle}: to change that, download the notebook. " * bool(idle)
    return text + "The figures stay as they were built."


def _no_input(prompt: str = "") -> NoReturn:
    raise OSError("the page cannot ask for input. Put the value in the code instead.")


def _execute(source: str, file: str, names: dict[str, Any], output: Output) -> None:
    """Run a cell as a notebook would, displaying the value of its last line."""
    linecache.cache[file] = (len(source), None, [f"{line}\n" for line in source.split("\n")], file)
    vars(builtins).update(display=output.display, announce=output.announce)
    with redirect_stdout(output), redirect_stderr(output):
        tree = ast.parse(source, file)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, file, "exec"), names)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), file, "eval"), names)
            if value is not None:
                output.display(value)


def _explain(error: BaseException, elsewhere: list[str]) -> str:
    if isinstance(error, NameError) and error.name in elsewhere:
        return (
            f"NameError: {error.name} comes from a cell that has no Run button, and so does not "
            "run in the page. To use it, download the notebook."
        )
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
