"""By how much a result clears a threshold. A margin is an estimate, above zero if it does."""

from collections.abc import Iterable

from scipy import special

from ctsl.analysis.stats import Estimate
from ctsl_book.audit.verdicts import Finding

SIGNIFICANT = 0.05
AGREEMENT = 3  # combined standard errors; chance alone exceeds it about once in 370 comparisons


def opposite(found: Estimate) -> Estimate:
    """The same difference, taken the other way round."""
    return Estimate(-found.value, found.se, found.df)


def above(found: Estimate, level: float = SIGNIFICANT) -> Estimate:
    """The margin for being above zero, with a two-sided p-value below ``level``."""
    return Estimate(found.value + float(special.stdtrit(found.df, level / 2)) * found.se, found.se)


def not_above(found: Estimate) -> Estimate:
    """The margin for not being significantly above zero."""
    return Estimate(-above(found).value, found.se)


def not_below(found: Estimate) -> Estimate:
    """The margin for not being significantly below zero."""
    return not_above(opposite(found))


def between(found: Estimate, low: float, high: float) -> list[Estimate]:
    """The two margins for lying between two values."""
    return [Estimate(found.value - low, found.se), Estimate(high - found.value, found.se)]


def agreeing(found: Estimate, printed: Estimate, rounding: float = 0.0) -> list[Estimate]:
    """The margins for lying within 3 combined standard errors of a printed value."""
    room = AGREEMENT * (found.se**2 + printed.se**2) ** 0.5 + rounding
    return between(found, printed.value - room, printed.value + room)


def finding(margins: Iterable[Estimate], shown: str, found: Estimate | None = None) -> Finding:
    """A finding that holds if all its margins are above zero."""
    margins = tuple(margins)
    holds = all(margin.value > 0 for margin in margins)
    value, low, high = (found.value, *found.interval) if found else (None, None, None)
    return Finding(holds, shown, value, low, high, margins)
