"""Checks for the book's coding exercises: ``check("sim1.first_visit", answer)``.

The check called "sim1.first_visit" is the function ``first_visit`` in ``sim1/checks.py``,
which lists it in ``__all__``. It takes the answer, raises `Wrong` to say what is wrong with it
(`require` and `close` do so), and may return a sentence to show when the answer is right.
"""

import importlib
import reprlib
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

__all__ = ["check"]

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

    def __repr__(self) -> str:
        return f"{_STATUSES[self.status][0]} {self.message}".strip()

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        heading, colour = _STATUSES[self.status]
        html = (
            f'<div class="ctsl-check" style="border-left:4px solid {colour};padding:.3em .7em">'
            f"<b>{heading}</b> {escape(self.message)}</div>"
        )
        return {"text/html": html, "text/plain": repr(self)}, {"ctsl": {"check": asdict(self)}}


def check(name: str, answer: Any) -> Feedback:
    """Check your answer to the exercise ``name``, and say what is wrong with it, if anything."""
    judge = _find(name)
    try:
        remark = judge(_guarded(answer) if callable(answer) else _filled(answer))
    except _Blank:
        return Feedback(name, "not attempted", "Replace each ... and run the cell again.")
    except Wrong as wrong:
        return Feedback(name, "failed", str(wrong))
    except Exception as error:  # an answer of the wrong type can break a check in any way
        message = f"The answer is not in the form that the exercise asks for ({_told(error)})."
        return Feedback(name, "failed", message)
    return Feedback(name, "passed", remark or "")


def require(condition: object, message: str) -> None:
    """Reject the answer with ``message`` unless ``condition`` is true."""
    if not condition:
        raise Wrong(message)


def function(answer: Any) -> Callable[..., Any]:
    """The answer, which must be a function."""
    require(callable(answer), "Pass the function itself, without calling it.")
    return answer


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
    if exercise not in module.__all__:
        raise ValueError(f"the exercise in name must be one of {module.__all__}, not {exercise!r}")
    return getattr(module, exercise)


def _filled(value: Any) -> Any:
    parts = list(value.values()) if isinstance(value, dict) else value
    if value is None or value is ...:
        raise _Blank
    if isinstance(parts, list | tuple) and any(part is ... for part in parts):
        raise _Blank
    return value


def _guarded(answer: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            value = answer(*args, **kwargs)
        except Exception as error:
            if "ellipsis" in str(error).lower():  # it computed with a `...` that is still there
                raise _Blank from None
            raise Wrong(f"Your function raised {_told(error)}") from None
        require(value is not None, "Your function gives None. Does it end with `return`?")
        return _filled(value)

    return call


def _told(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"
