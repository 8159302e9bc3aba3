"""Linear against exponential growth of a cost, when some runs were cut short.

The two laws differ in one thing only. Each is free to choose the mean cost at the smallest and at
the largest x. The linear law joins the two with a straight line, and the exponential law joins
their logarithms. Costs scatter log-normally about that mean, with a spread that is also free at
both ends. So each law has four parameters and scores the same data: their likelihoods compare.

A run that was cut short is *censored*: it contributes the probability of a cost at least as high
as the one it had reached.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import optimize, special

from ctsl.analysis import stats
from ctsl.engine import checks
from ctsl.engine.arrays import Floats

LAWS = ("linear", "exponential")
BOUNDS = [(-20, 20)] * 2 + [(-4, 1)] * 2  # keep the fit finite if no run ends, or none differ


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted law. Runs with one number share their random numbers, so errors are over runs."""

    law: str
    span: tuple[float, float]  #: the smallest and the largest x
    log_ends: Floats  #: the logarithm of the mean cost at each
    log_likelihoods: Floats  #: one per run number
    rates: Floats  #: jackknife pseudo-values of the rate, one per run number

    @property
    def rate(self) -> stats.Estimate:
        """The growth of the mean cost, or if exponential of its logarithm, per unit of x."""
        return stats.mean(self.rates)

    def mean(self, x: ArrayLike) -> Floats:
        """The mean cost that the law predicts, for x within the span."""
        return np.exp(_log_mean(self.law, x, self.span, self.log_ends))

    def lead(self, other: "Fit") -> stats.Estimate:
        """This fit's log likelihood minus that of another law on the same runs (Vuong's test)."""
        runs = len(self.log_likelihoods)
        return stats.mean(runs * (self.log_likelihoods - other.log_likelihoods))


def fit(runs: pd.DataFrame, law: str, *, x: str, cost: str) -> Fit:
    """Fit ``law`` to the columns ``x`` and ``cost`` of a table with ``run`` and ``finished``."""
    checks.choice("law", law, LAWS)
    checks.instance("runs", runs, pd.DataFrame)
    for name, column in {"x": x, "cost": cost}.items():
        checks.choice(name, column, list(runs))
    if not {"run", "finished"} <= set(runs):
        raise checks.refusal("runs", "a table with the columns run and finished", list(runs))
    checks.number(f"the least of {cost}", runs[cost].min(skipna=False), 0, ends="(]")
    place, log_cost = runs[x].to_numpy(float), np.log(runs[cost].to_numpy(float))
    finished, (number, numbers) = runs["finished"].to_numpy(bool), pd.factorize(runs["run"])
    checks.whole(f"the number of different values of {x}", len(set(place)), 3)
    checks.whole("the number of runs", len(numbers), 2)
    span = place.min(), place.max()

    def log_likelihoods(theta: Floats) -> Floats:
        log_spread = np.interp(place, span, theta[2:])
        spread = np.exp(log_spread)
        z = (log_cost - _log_mean(law, place, span, theta[:2])) / spread + spread / 2
        density = -(z**2 + np.log(2 * np.pi)) / 2 - log_spread
        each = np.where(finished, density, special.log_ndtr(-z))
        return np.bincount(number, each).astype(float)

    def rate(theta: Floats) -> float:
        first, last = np.exp(theta[:2]) if law == "linear" else theta[:2]
        return float((last - first) / (span[1] - span[0]))

    start = [*(log_cost[place == end].mean() for end in span), -1, -1]
    best = optimize.minimize(lambda theta: -log_likelihoods(theta).mean(), start, bounds=BOUNDS).x
    rates = rate(best) + _influence(log_likelihoods, best) @ optimize.approx_fprime(best, rate)
    return Fit(law, span, best[:2], log_likelihoods(best), rates)


def _log_mean(law: str, x: ArrayLike, span: tuple[float, float], log_ends: Floats) -> Floats:
    at = np.asarray(x, dtype=float)
    if law == "linear":
        return np.log(np.interp(at, span, np.exp(log_ends)))
    return np.interp(at, span, log_ends)


def _influence(log_likelihoods: Callable[[Floats], Floats], best: Floats) -> Floats:
    """How far each run pulls each parameter: a jackknife to first order, with no refitting."""

    def scores(theta: Floats) -> Floats:
        return optimize.approx_fprime(theta, log_likelihoods, 1e-6)

    curvature = optimize.approx_fprime(best, lambda theta: scores(theta).mean(axis=0), 1e-4)
    pulls = scores(best) @ np.linalg.pinv(-curvature)
    return pulls - pulls.mean(axis=0)
