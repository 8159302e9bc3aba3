"""Does the meta-agent's Pr(joint) follow the mutual information that it has seen? (Eq 22)"""

import warnings
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from ctsl.analysis.information import entropy
from ctsl.analysis.stats import Estimate
from ctsl.engine.arrays import Floats
from ctsl.running.results import Results
from ctsl_book.meta.arbitration import SIMULATIONS, Outcomes

PADDED = 25  # the length of the authors' vector of goal counts
MEASURES = {"printed": "Eq 22 as printed", "authors": "As the authors computed it"}

Entropy = Callable[[Sequence[Hashable]], float]


class Regression(NamedTuple):
    """A logistic curve for Pr(joint). The slope is in log odds per bit."""

    intercept: float
    slope: Estimate

    def predict(self, bits: ArrayLike) -> Floats:
        return np.asarray(special.expit(self.intercept + self.slope.value * np.asarray(bits)))


def authors_entropy(goals: Sequence[Hashable]) -> float:
    """What the authors' notebook computes for H: the entropy of the *entries* of a count vector.

    Two goals seen twice each are the vector (2, 2, 0, ..., 0), in which 2 has frequency 2/25.
    """
    counts = list(Counter(goals).values())
    return float(entropy(counts + [0] * (PADDED - len(counts))))


def information(
    goals: Sequence[Hashable], mappings: Sequence[Hashable], *, measure: Entropy = entropy
) -> float:
    """Eq 22, in bits, for the contexts seen so far. The current one comes last."""
    alike = [g for g, mapping in zip(goals, mappings, strict=True) if mapping == mappings[-1]]
    return measure(list(goals)) - measure(alike)


def points(results: Results) -> pd.DataFrame:
    """The Bayesian meta-agent at the end of each first visit: ``p_joint``, and Eq 22 both ways."""
    first = results.trials.query("agent == 'meta' and visit == 1")
    pairs = {context.name: (context.goal, context.mapping) for context in results.task.contexts}

    bits = [
        _both_ways(*sorted(order[:i]), current)
        for order in first["context"].map(pairs.get).groupby(first["run"]).agg(list)
        for i, current in enumerate(order)
    ]
    table = pd.DataFrame(bits, first.index, ["printed", "authors"]).round(12)
    return first[["run", "p_joint"]].join(table)


@cache
def _both_ways(*seen: tuple[Hashable, str]) -> list[float]:
    goals, mappings = zip(*seen, strict=True)
    return [information(goals, mappings, measure=h) for h in (entropy, authors_entropy)]


def regression(bits: ArrayLike, p_joint: ArrayLike, *others: ArrayLike) -> Regression:
    """The authors' model: a binomial GLM with a logit link, which may allow for ``others``."""
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM
    from statsmodels.tools.sm_exceptions import PerfectSeparationWarning

    design = np.column_stack([np.ones(np.size(bits)), *map(np.asarray, (bits, *others))])
    # A Pr(joint) that never moves is fitted exactly, with a slope of zero. That is no fault.
    with warnings.catch_warnings(action="ignore", category=PerfectSeparationWarning):
        found = GLM(np.asarray(p_joint), design, family=Binomial()).fit()
    return Regression(float(found.params[0]), Estimate(float(found.params[1]), float(found.bse[1])))


def with_time(found: pd.DataFrame) -> tuple[float, Estimate]:
    """For `points`: Eq 22's correlation with the contexts met, and its slope at equal numbers."""
    met, bits = found.groupby("run").cumcount(), found["printed"]
    levels = pd.get_dummies(met, drop_first=True, dtype=float)  # an intercept for each number
    return bits.corr(met), regression(bits, found["p_joint"], levels).slope


def slopes(outcomes: Outcomes) -> pd.DataFrame:
    """The slope with its 95% interval, for each simulation and reading (a row), both ways."""
    rows = {}
    for (sim, reading), results in outcomes.items():
        found = points(results)
        rows[SIMULATIONS[sim], reading] = {
            name: f"{regression(found[measure], found['p_joint']).slope:z.1f}"
            for measure, name in MEASURES.items()
        }
    return pd.DataFrame(rows).T
