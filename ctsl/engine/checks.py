"""Argument checks. Each returns the clean value, or raises an error that names the argument."""

import math
import re
import reprlib
import unicodedata
from collections.abc import Collection, Mapping, Set
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from ctsl.engine.arrays import Floats

T = TypeVar("T")


def refusal(name: str, accepted: str, value: object, kind: type = ValueError) -> Exception:
    """The error for an argument that is not what is accepted."""
    value = value.item() if isinstance(value, np.generic) else value
    shown = reprlib.repr(value)
    if not isinstance(value, Real | str | list | tuple | dict) and re.search(r"\n|\.\.\.", shown):
        shown = f"this {type(value).__name__}"  # a clipped table would say nothing
    return kind(f"{name} must be {accepted}, not {shown}")


def _as_float(value: Real) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf


def number(
    name: str, value: Any, low: float = -math.inf, high: float = math.inf, *, ends: str = "[]"
) -> float:
    """A finite number between ``low`` and ``high``; ``ends="(]"`` leaves ``low`` out."""
    if type(value) is float and low < value < high:  # as for each of thousands of runs
        return value
    limits = [f"{'above' if ends[0] == '(' else 'at least'} {low:g}"] * (low > -math.inf)
    limits += [f"{'below' if ends[1] == ')' else 'at most'} {high:g}"] * (high < math.inf)
    accepted = ", ".join(["a finite number", *limits])
    if isinstance(value, bool) or not isinstance(value, Real):
        raise refusal(name, accepted, value, TypeError)
    x = _as_float(value)
    on_open_end = (x, ends[0]) == (low, "(") or (x, ends[1]) == (high, ")")
    if not (math.isfinite(x) and low <= x <= high) or on_open_end:
        raise refusal(name, accepted, value)
    return x


def whole(name: str, value: Any, low: int = 0, high: float = math.inf) -> int:
    """A whole number from ``low`` to ``high``. 4.0 counts as one."""
    span = f"from {low} to {high:,}" if high < math.inf else f"of {low} or more"
    if isinstance(value, bool) or not isinstance(value, Real):
        raise refusal(name, f"a whole number {span}", value, TypeError)
    x = _as_float(value)
    if not (x.is_integer() and low <= x <= high):
        raise refusal(name, f"a whole number {span}", value)
    return int(value)  # type: ignore[call-overload]


def numbers(value: Any) -> Floats:
    """What a reader's function returned, as an array. It has no axes if that cannot be done."""
    try:
        return np.array(value, dtype=float)
    except (TypeError, ValueError):
        return np.empty(())


def choice(name: str, value: Any, options: Collection[T]) -> T:
    """One of a few named options."""
    for option in options:
        if isinstance(value, type(option)) and value == option:
            return option
    raise refusal(name, "one of " + ", ".join(map(repr, options)), value)


def flag(name: str, value: Any) -> bool:
    """True or False."""
    if not isinstance(value, bool | np.bool_):
        raise refusal(name, "True or False", value, TypeError)
    return bool(value)


def text(name: str, value: Any) -> str:
    """Text that is not blank."""
    if not isinstance(value, str) or not value.strip():
        raise refusal(name, "some text", value)
    return str(value)


def instance(name: str, value: Any, *kinds: type[T]) -> T:
    """An object of one of the given classes."""
    if not isinstance(value, kinds):
        raise refusal(name, " or ".join(f"a {k.__name__}" for k in kinds), value, TypeError)
    return value


def named(name: str, given: Any, *kinds: type) -> dict[Any, Any]:
    """A dict, not empty, whose values are all of the given classes."""
    if not isinstance(given, Mapping) or not given:
        accepted = f"one {kinds[0].__name__}, or a dict of them by name that is not empty"
        raise refusal(name, accepted, given)
    return {key: instance(f"{name}[{key!r}]", value, *kinds) for key, value in given.items()}


def items(name: str, value: Any, accepted: str, *, least: int = 1) -> tuple[Any, ...]:
    """A list, tuple, range or array with at least ``least`` entries, as a tuple."""
    is_table = hasattr(value, "columns")  # a DataFrame would be read as its column names
    if is_table or isinstance(value, str | bytes | Mapping | Set) or not np.iterable(value):
        raise refusal(name, accepted, value, TypeError)
    entries = tuple(value)
    if len(entries) < least:
        raise refusal(name, accepted, value)
    return entries


def settle(frozen: object, **values: object) -> None:
    """Store checked values on a frozen dataclass, from its ``__post_init__``."""
    for name, value in values.items():
        object.__setattr__(frozen, name, value)


def plain(name: object) -> str:
    """A name as it is compared with others: letter case and spacing do not count."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())
