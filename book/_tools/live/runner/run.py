"""Run a live cell, in the browser's Python.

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
import sys
import tokenize
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import ModuleType
from typing import Any, NoReturn

import numpy as np
import numpy.random  # NumPy would load it only on demand, and too late for `restored`

from ctsl_book import exercises

from .errors import explain, file_of, frames
from .names import bound, in_use

MOST_CHARACTERS = 10_000
MOST_RESULTS = 20  # verdicts and charts, which no amount of printing crowds out
OLDEST_PYTHON = (3, 11)  # that may run the download


class Output(io.TextIOBase):
    """Sends what a cell prints or displays, until the caps are reached.

    Of a cell on the way to the one that was asked for, it sends only the verdicts.
    """

    def __init__(self, send: Callable[..., None], cells: list[dict[str, Any]], shown: bool) -> None:
        self.send = send
        self.cells = cells
        self.shown = shown
        self.room = MOST_CHARACTERS
        self.results = 0

    def write(self, text: str) -> int:
        if text and self.shown and self.room >= 0:
            self.send("text", text=text[: self.room])
            self.room -= len(text)
            if self.room < 0:
                self.send(
                    "text", text=f"\n[Output stops here, at {MOST_CHARACTERS:,} characters.]\n"
                )
        return len(text)

    def display(self, value: Any) -> None:
        if not self.shown:
            return
        if hasattr(type(value), "_repr_live_"):
            self._result("chart", **value._repr_live_())
        elif not isinstance(value, exercises.Feedback):  # which has been announced already
            self.write(f"{value!r}\n")

    def announce(self, feedback: exercises.Feedback) -> None:
        places = frames(feedback.error, self.cells) if feedback.error else []
        text = repr(feedback)[:MOST_CHARACTERS]
        self._result("check", name=feedback.name, status=feedback.status, text=text, frames=places)

    def _result(self, kind: str, **more: Any) -> None:
        self.results += 1
        if self.results <= MOST_RESULTS:
            self.send(kind, **more)


def run(request: str, post: Callable[[str], None]) -> None:
    """Run one of a page's cells after those above it, except any that only show a result."""

    def send(kind: str, **more: Any) -> None:
        post(json.dumps({"kind": kind, **more}))

    asked = json.loads(request)
    last = asked["run"]
    cells = asked["cells"][: last + 1]
    ours = {name for cell in cells if not cell["shows"] for name in bound(cell["built"])}
    names = {"__name__": "__main__", "input": _no_input}
    replaced: set[str] = set()

    def forget(others: list[str]) -> None:
        """The notebook's other cells set these, so no answer may rest on its own value for one."""
        for name in {*others} - ours:
            names.pop(name, None)
            replaced.add(name)

    os.environ["CTSL_GAME"] = asked.get("game") or ""  # the reader's own, for `judging.my_game`
    number = 0
    try:
        with restored():
            vars(builtins)["progress"] = lambda text: send("working", text=text)
            for number, cell in enumerate(cells):
                forget(cell["replaced"])
                exec(cell["imports"], names)
                if number < last and cell["shows"] and cell["source"] == cell["built"]:
                    forget(bound(cell["source"]))
                    continue
                send("running", cell=number)
                output = Output(send, cells[: number + 1], shown=number == last)
                _execute(cell["source"], file_of(number), names, output)
        if cells[last]["parameters"]:
            below = [cell["source"] for cell in asked["cells"][last + 1 :]]
            send("summary", text=in_use(cells[last]["source"], below))
    except BaseException as error:  # exit() too
        text = explain(error, replaced)[:MOST_CHARACTERS]
        send("error", text=text, cell=number, frames=frames(error, cells[: number + 1]))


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


def _no_input(prompt: str = "") -> NoReturn:
    raise OSError("the page cannot ask for input. Put the value in the code instead.")


def _execute(source: str, file: str, names: dict[str, Any], output: Output) -> None:
    """Run a cell as a notebook would, displaying the value of its last line."""
    linecache.cache[file] = (len(source), None, [f"{line}\n" for line in source.split("\n")], file)
    vars(builtins).update(display=output.display, announce=output.announce)
    with redirect_stdout(output), redirect_stderr(output):
        tree = _parse(source, file)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, file, "exec"), names)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), file, "eval"), names)
            if value is not None:
                output.display(value)


def _parse(source: str, file: str) -> ast.Module:
    """Refuse what only the page's newer Python can read, as it would get no mark."""
    tree = ast.parse(source, file, feature_version=OLDEST_PYTHON)
    around: list[str] = []  # the quotes of the f-strings that are open
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        kind = tokenize.tok_name[token.type]
        if kind in ("STRING", "FSTRING_START") and any(q in token.string for q in around):
            advice = "inside an f-string use the other kind of quotes, as Python 3.11 requires"
            raise SyntaxError(advice, (file, token.start[0], 1, token.line))
        if kind == "FSTRING_START":
            around.append(token.string.lstrip("fFrR"))
        elif kind == "FSTRING_END":
            around.pop()
    return tree
