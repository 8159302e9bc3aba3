"""Checks for the book's coding exercises: ``check("crp.discounted", answer)``.

The check called "crp.discounted" is the function ``discounted`` in ``crp/checks.py``,
where a helper's name starts with "_". A check takes the answer, raises `Wrong` to say what is wrong
with it (`require` and `close` do so), and may return a sentence to show when the answer is right.

This file and the checks also run in the browser, which has NumPy and the standard library alone.
"""

import builtins
import importlib
import inspect
import linecache
import reprlib
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

__all__ = ["check"]

latest: dict[str, str] = {}  # the status of each exercise's last check, for the cell that marks it

_STATUSES = {
    "passed": ("✓ Correct.", "#009E73"),
    "failed": ("✗ Not yet.", "#D55E00"),
    "not attempted": ("Not attempted yet.", "#888888"),
}


class Wrong(Exception):
    """Raised by a check, with a sentence that tells the student what is wrong."""


class _Blank(Exception):
    """The answer is still the stub."""


@dataclass(frozen=True)
class Feedback:
    """The outcome of a check. ``status`` is "passed", "failed" or "not attempted"."""

    name: str
    status: str
    message: str
    error: BaseException | None = field(default=None, compare=False)  #: that the answer raised

    def __repr__(self) -> str:
        return f"{_STATUSES[self.status][0]} {self.message}".strip()

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        heading, colour = _STATUSES[self.status]
        html = (
            f'<div class="ctsl-check" style="border-left:4px solid {colour};padding:.3em .7em">'
            f"<b>{heading}</b> {escape(self.message)}</div>"
        )
        record = {"name": self.name, "status": self.status, "message": self.message}
        return {"text/html": html, "text/plain": repr(self)}, {"ctsl": {"check": record}}


def check(name: str, answer: Any) -> Feedback:
    """Check your answer to the exercise ``name``, and say what is wrong with it, if anything."""
    feedback = _judged(name, answer)
    latest[name] = feedback.status
    vars(builtins).get("announce", id)(feedback)  # the page shows it, whatever line follows
    return feedback


def _judged(name: str, answer: Any) -> Feedback:
    judge = _find(name)
    blank = Feedback(name, "not attempted", "Replace each ... and run the cell again.")
    is_function = callable(answer) and not isinstance(answer, type)
    try:
        remark = judge(_guarded(answer) if is_function else filled(answer))
    except _Blank:
        return blank
    except Wrong as wrong:
        return Feedback(name, "failed", str(wrong), wrong.__cause__)
    except Exception as error:  # an answer of the wrong type can break a check in any way
        if _met_a_stub(error):
            return blank
        if isinstance(answer, type) and (method := _without_self(answer, error)):
            return Feedback(name, "failed", f"Give `{method}` a first parameter, `self`.", error)
        if isinstance(answer, type) and (where := _where(error, answer)):
            return Feedback(name, "failed", f"Your class raised {_told(error)}{where}", error)
        message = f"The answer is not in the form that the exercise asks for ({_told(error)})."
        return Feedback(name, "failed", message, error)
    return Feedback(name, "passed", remark or "")


def require(condition: object, message: str) -> None:
    """Reject the answer with ``message`` unless ``condition`` is true."""
    if not condition:
        raise Wrong(message)


def function(answer: Any) -> Callable[..., Any]:
    """The answer, which must be a function."""
    require(callable(answer), "Pass the function itself, without calling it.")
    return answer


def unaided(answer: Any) -> Callable[..., Any]:
    """The answer, which must be a function that does not hand its work to ctsl or SciPy."""

    def call(*args: Any, **kwargs: Any) -> Any:
        modules, before = set(), sys.getprofile()
        sys.setprofile(lambda frame, *_: modules.add(frame.f_globals.get("__name__", "")))
        try:
            value = function(answer)(*args, **kwargs)
        finally:
            sys.setprofile(before)
        helped = any(module.partition(".")[0] in ("ctsl", "scipy") for module in modules)
        require(not helped, "That calls a library to do the work. Write it with NumPy alone.")
        return value

    return call


def filled(value: Any) -> Any:
    """The value, unless it is still a stub. A check calls this on what a class's methods give."""
    parts = list(value.values()) if isinstance(value, dict) else value
    require(value is not None, "Your code gives None. Is a `return` missing?")
    if value is ... or (isinstance(parts, list | tuple) and any(part is ... for part in parts)):
        raise _Blank
    return value


def close(
    got: Any,
    expected: ArrayLike,
    *,
    what: str = "The answer",
    tolerance: ArrayLike = 1e-6,
    mistakes: Mapping[str, ArrayLike] | None = None,
) -> None:
    """Reject a number or array that is further than ``tolerance`` from ``expected``.

    ``mistakes`` maps advice to the value that a plausible mistake gives.
    """
    target = np.asarray(expected, dtype=float)
    form = f"an array of shape {target.shape}" if target.ndim else "one number"
    try:
        value = np.asarray(got, dtype=float)
    except (TypeError, ValueError):
        raise Wrong(f"{what} should be {form}, not {reprlib.repr(got)}.") from None
    shown = np.array2string(value, precision=4, threshold=8, separator=", ").rstrip(".")

    def matches(other: ArrayLike) -> bool:
        same_shape = value.shape == np.shape(other)
        return same_shape and np.allclose(value, other, rtol=0, atol=np.asarray(tolerance))

    if matches(target):
        return
    for advice, mistaken in (mistakes or {}).items():
        require(not matches(mistaken), f"{what} is {shown}. {advice}")
    require(value.shape == target.shape, f"{what} should be {form}, not {shown}.")
    require(not np.isnan(value).any(), f"{what} is {shown}: look for a 0/0 or a 0 × log 0.")
    if target.ndim:
        raise Wrong(f"{what} is {shown}, which has the right shape but not the right values.")
    raise Wrong(f"{what} is {shown}, which is too {'high' if value > target else 'low'}.")


def _find(name: str) -> Callable[[Any], str | None]:
    chapter, _, exercise = str(name).partition(".")
    chapters = sorted(file.parent.name for file in Path(__file__).parent.glob("*/checks.py"))
    if chapter not in chapters:
        raise ValueError(f"the chapter in name must be one of {chapters}, not {chapter!r}")
    module = importlib.import_module(f"ctsl_book.{chapter}.checks")
    functions = inspect.getmembers(module, inspect.isfunction)
    checks = [n for n, f in functions if f.__module__ == module.__name__ and not n.startswith("_")]
    if exercise not in checks:
        raise ValueError(f"the exercise in name must be one of {checks}, not {exercise!r}")
    return getattr(module, exercise)


def _guarded(answer: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            value = answer(*args, **kwargs)
        except Exception as error:
            if _met_a_stub(error):
                raise _Blank from None
            raise Wrong(f"Your function raised {_told(error)}{_where(error, answer)}") from error
        require(value is not None, "Your function gives None. Does it end with `return`?")
        return filled(value)

    return call


def _told(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _met_a_stub(error: Exception) -> bool:
    """Whether the code computed with a `...` that is still there."""
    return "ellipsis" in str(error).lower()


def _without_self(answer: type, error: Exception) -> str | None:
    """The method that an error is about, if its first parameter is not ``self``."""
    for name, method in vars(answer).items():
        is_meant = inspect.isfunction(method) and f"{name}()" in str(error)
        if is_meant and [*inspect.signature(method).parameters][:1] != ["self"]:
            return name
    return None


def _where(error: Exception, answer: Any) -> str:
    """The last line of the reader's own that ran before the error, if there was one."""
    lines = [
        linecache.getline(frame.f_code.co_filename, number).strip()
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == getattr(answer, "__module__", "")
    ]
    return f", in the line `{lines[-1]}`" if lines and lines[-1] else ""
