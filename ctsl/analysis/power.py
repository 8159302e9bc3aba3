"""How many participants an experiment needs, judged from simulated ones."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from scipy import special

from ctsl.analysis.stats import sample_of
from ctsl.engine import checks
from ctsl.engine.arrays import Floats, Ints

__all__ = ["power_curve"]

CERTAIN = 100  # an effect of this many SDs, or standard errors, stands in for any larger one
NO_SPREAD = 1e-20  # the least variance, so that equal contrasts give a limit and not 0 / 0


def power_curve(
    contrasts: Iterable[float],
    sizes: Sequence[int],
    *,
    against: Iterable[float] | None = None,
    level: float = 0.05,
) -> pd.DataFrame:
    """The chance that a two-sided t test finds an effect, by the number of participants.

    The effect's size comes from a finite simulation, so the power has an interval, which more
    simulated participants make narrower.

    Args:
        contrasts: One number per simulated participant, such as the difference between two
            conditions that each of them meets. The test is whether its mean is zero.
        sizes: The numbers of participants to consider, in each group if there are two.
        against: The contrasts of a second group. The test is then whether the groups differ.
        level: The test's significance level, which is also its power when there is no effect.

    Returns:
        The columns ``participants``, ``power``, and ``low`` and ``high`` for its 95% interval.
    """
    groups = [sample_of("contrasts", contrasts)]
    if against is not None:
        groups.append(-sample_of("against", against))
    given = checks.items("sizes", sizes, "a list of one or more numbers of participants")
    n = np.array([checks.whole("each of sizes", size, 2, 1_000_000) for size in given])
    level = checks.number("level", level, 1e-6, 1, ends="[)")
    effect, se = effect_size(groups)
    margin = special.ndtri(0.975) * se
    effects = {"power": effect, "low": max(effect - margin, 0), "high": effect + margin}
    df = len(groups) * (n - 1)
    return pd.DataFrame(
        {"participants": n} | {name: rejected(d**2 * n, df, level) for name, d in effects.items()}
    )


def effect_size(groups: Sequence[Floats]) -> tuple[float, float]:
    """The sum of the groups' means, in SDs of one participant from each; and its standard error."""
    n = np.array([len(group) for group in groups])
    variances = np.maximum([group.var(ddof=1) for group in groups], NO_SPREAD)
    effect = min(abs(sum(group.mean() for group in groups)) / np.sqrt(variances.sum()), CERTAIN)
    share = variances / variances.sum()
    return effect, np.sqrt(np.sum((share + (effect * share) ** 2 / 2) / n))


def rejected(noncentrality: Floats, df: Ints, level: float) -> Floats:
    """The power for a known effect. The square of t has a noncentral F distribution."""
    critical = special.stdtrit(df, level / 2) ** 2
    missed = special.ncfdtr(1, df, np.minimum(noncentrality, CERTAIN**2), critical)
    # SciPy gives NaN for some chances of a miss that are too small for it, all below 1e-170.
    return np.asarray(np.maximum(1 - np.nan_to_num(missed), level))
