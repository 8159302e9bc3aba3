"""The sequences of Fig 5 and S2 Text. Letters are goals (R) and digits are mappings (T)."""

import numpy as np
from numpy.typing import ArrayLike

from ctsl.analysis.prediction import sequence_loss
from ctsl.engine import checks

KINDS = 4  # the authors' predictor spreads alpha over four symbols throughout
TIE = 1e-6  # bits: losses that differ by less are equal


def dependent(n: int, m: int) -> tuple[str, str]:
    """Fig 5 left: 4n goals and mappings, independent at m = 0 and matched at m = n."""
    n = checks.whole("n", n, 1, 1000)
    m = checks.whole("m", m, 0, n)
    return "A" * 2 * n + "B" * 2 * n, "1" * (n + m) + "2" * 2 * n + "1" * (n - m)


def skewed(n: int) -> str:
    """S2 Text: n As, then BCD. The entropy falls as n grows."""
    return "A" * checks.whole("n", n, 1, 1000) + "BCD"


def aligned(n: int = 20) -> tuple[str, str]:
    """Fig 5 right: goals and mappings that correspond perfectly."""
    goals = skewed(n)
    return goals, goals.translate(str.maketrans("ABCD", "1234"))


def shifted(n: int = 20) -> tuple[str, str]:
    """Fig 5 right: the `aligned` sequences with the first mapping moved to the end."""
    goals, mappings = aligned(n)
    return goals, mappings[1:] + mappings[0]


def loss_gap(
    goals: ArrayLike,
    mappings: ArrayLike,
    *,
    alpha: ArrayLike = 1.0,
    noise: ArrayLike = 0.0,
    misread: str = "fresh",
) -> np.ndarray:
    """Joint clustering's loss minus independent's, in bits. Above zero, independent wins."""
    independent = sequence_loss(goals, kinds=KINDS, alpha=alpha)
    joint = sequence_loss(
        goals, given=mappings, kinds=KINDS, alpha=alpha, noise=noise, misread=misread
    )
    return joint - independent


def crossover(x: ArrayLike, y: ArrayLike) -> float:
    """Where the line through the points first rises above zero; NaN if it never does."""
    xs, ys = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    if not (ys > TIE).any():
        return np.nan
    first = int(np.argmax(ys > TIE))
    between = slice(max(first - 1, 0), first + 1)
    return float(np.interp(0, ys[between], xs[between]))
