"""Putting computed results into sentences."""

from collections.abc import Iterable


def listed(values: Iterable[object], last: str = "and") -> str:
    """Values as prose lists them: "0.5, 1 and 2". No values give an empty text."""
    *others, final = [f"{v:g}" if isinstance(v, float) else str(v) for v in values] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def chance(probability: float, digits: int = 2) -> str:
    """A probability that is never 0 or 1, and is not rounded to either: "0.14", "<0.01"."""
    least = 10.0**-digits
    if probability < least / 2:
        return f"<{least:.{digits}f}"
    if probability >= 1 - least / 2:
        return f">{1 - least:.{digits}f}"
    return f"{probability:.{digits}f}"


def p_text(p: float) -> str:
    """A p-value as prose prints it: ``p = 0.075`` or ``p = 5e-76``."""
    if p < 1e-300:
        return "p < 1e-300"
    return f"p = {p:.2g}" if p >= 0.001 else f"p = {p:.0e}"
