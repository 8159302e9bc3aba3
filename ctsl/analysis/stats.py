"""Estimates with standard errors: means, SDs and differences, their intervals and tests.

Everything is an `Estimate`. Its 95% interval and its test against zero use Student's t, so the
test of a `difference` is Welch's t test, or the paired t test.
"""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from ctsl.engine import checks
from ctsl.tables.frames import aligned

__all__ = ["Estimate", "difference", "mean", "sd"]


@dataclass(frozen=True)
class Estimate:
    """A ``value`` with its standard error, ``se``, and degrees of freedom, ``df``.

    ``f"{estimate:.1f}"`` gives the value and its 95% interval, as ``205.2 [201.9, 208.5]``.
    It takes more decimals if an end of the interval would otherwise pass for zero.
    """

    value: float
    se: float
    df: float = math.inf

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% confidence interval."""
        half = float(special.stdtrit(self.df, 0.975)) * self.se
        return self.value - half, self.value + half

    @property
    def t(self) -> float:
        """The value in standard errors."""
        if self.se == 0:
            return math.copysign(math.inf, self.value) if self.value else 0.0
        return self.value / self.se

    @property
    def p(self) -> float:
        """The two-sided p-value of the hypothesis that the true value is zero."""
        return float(2 * special.stdtr(self.df, -abs(self.t)))

    def __format__(self, spec: str) -> str:
        spec = spec or ".3g"
        low, high = self.interval
        for places in range(13):
            if all(abs(x) < 1e-12 or re.search("[1-9]", format(x, spec)) for x in (low, high)):
                break
            spec = re.sub(r"(\.\d+)?(?=[fF%]$)", f".{places}", spec, count=1)
        return f"{self.value:{spec}} [{low:{spec}}, {high:{spec}}]"


class Spread(Estimate):
    """An estimate of something that cannot be negative."""

    @property
    def interval(self) -> tuple[float, float]:
        low, high = super().interval
        return max(low, 0.0), high


def mean(sample: ArrayLike) -> Estimate:
    """The mean of two or more numbers, as an :class:`Estimate`."""
    x = sample_of("sample", sample)
    return Estimate(float(x.mean()), float(x.std(ddof=1)) / math.sqrt(x.size), x.size - 1)


def sd(sample: ArrayLike) -> Estimate:
    """The standard deviation. Its error uses the fourth moment, so long tails widen it.

    Its interval stops at zero. It is a large-sample one, and too narrow for a handful of numbers.
    """
    x = sample_of("sample", sample)
    n, variance = x.size, float(x.var(ddof=1))
    if variance == 0:
        return Estimate(0.0, 0.0, n - 1)
    spread = (np.mean((x - x.mean()) ** 4) - variance**2 * (n - 3) / (n - 1)) / n
    return Spread(math.sqrt(variance), math.sqrt(spread / (4 * variance)), n - 1)


def difference(a: ArrayLike, b: ArrayLike, *, paired: bool = False) -> Estimate:
    """The mean of ``a`` minus the mean of ``b``: Welch's comparison, or run by run if paired.

    Two Series are paired by their index. If their labels differ, it is by position, with a warning.
    """
    if checks.flag("paired", paired):
        b = aligned(b, a, ("b", "a"))
    x, y = sample_of("a", a), sample_of("b", b)
    if paired:
        if x.size != y.size:
            raise checks.refusal("b", f"as long as a ({x.size}) to be paired with it", y.size)
        return mean(x - y)
    first, second = mean(x), mean(y)
    se = math.hypot(first.se, second.se)
    df = 1 / sum((e.se / se) ** 4 / e.df for e in (first, second)) if se else math.inf
    return Estimate(first.value - second.value, se, df)


def sample_of(name: str, values: Any) -> NDArray[np.float64]:
    accepted = "a sequence of two or more finite numbers"
    try:
        x = np.array([*checks.items(name, values, accepted)]).astype(float, casting="same_kind")
    except (TypeError, ValueError):
        raise checks.refusal(name, accepted, values, TypeError) from None
    if x.ndim != 1 or x.size < 2 or not np.isfinite(x).all():
        raise checks.refusal(name, accepted, values)
    return x
