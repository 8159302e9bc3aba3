"""Putting computed results into sentences."""

from collections.abc import Iterable


def listed(values: Iterable[object], last: str = "and") -> str:
    """Values as prose lists them: "0.5, 1 and 2". No values give an empty text."""
    *others, final = [f"{v:g}" if isinstance(v, float) else str(v) for v in values] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final
