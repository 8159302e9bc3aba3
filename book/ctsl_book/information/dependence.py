"""Fig 5 left: the two predictors as the dependence between goals and mappings grows.

The authors' program fits alpha for each predictor at each point, and uses K = 4. The text states
neither; our text reading keeps K and fixes alpha at 1, as in the paper's simulations.
"""

from collections.abc import Iterable

import pandas as pd

from ctsl.analysis.information import mutual_information
from ctsl.analysis.prediction import learning_curve, sequence_loss
from ctsl.engine import checks
from ctsl_book.shared import words
from ctsl_book.shared.sequences import KINDS, TIE, dependent


def family(n: int) -> tuple[str, list[list[str]]]:
    """The goals, and a batch of mapping sequences for m = 0..n."""
    n = checks.whole("n", n, 1, 100)
    return dependent(n, 0)[0], [list(dependent(n, m)[1]) for m in range(n + 1)]


def sweep(n: int = 5, *, alpha: float | str = 1.0, kinds: int = KINDS) -> pd.DataFrame:
    """For m = 0..n, in bits: the mutual information, both losses, and joint minus independent.

    ``alpha="best"`` fits alpha for each predictor at each m, as the authors did.
    """
    goals, mappings = family(n)
    table = pd.DataFrame({"information": mutual_information(goals, mappings)})
    table["independent"] = sequence_loss(goals, kinds=kinds, alpha=alpha)
    table["joint"] = sequence_loss(goals, given=mappings, kinds=kinds, alpha=alpha)
    return table.assign(gap=table.joint - table.independent).rename_axis("m")


def experience(
    n: int = 5, *, contexts: int, alpha: float = 1.0, kinds: int = KINDS
) -> pd.DataFrame:
    """Joint's expected loss minus independent's on the next context, with a column for each m.

    Contexts are drawn at random from the 4n. The index is the number already seen.
    """
    goals, mappings = family(n)
    joint = learning_curve(goals, given=mappings, kinds=kinds, contexts=contexts, alpha=alpha)
    gaps = joint - learning_curve(goals, kinds=kinds, contexts=contexts, alpha=alpha)
    return pd.DataFrame(gaps.T).rename_axis(index="contexts seen", columns="m")


def overtaking(gaps: pd.DataFrame) -> pd.Series:
    """For each column of `experience`, the contexts seen from which joint stays ahead, or NaN."""
    stays_ahead = (checks.instance("gaps", gaps, pd.DataFrame) < -1e-12)[::-1].cummin()[::-1]
    return stays_ahead.idxmax().where(stays_ahead.any())


def winners(table: pd.DataFrame) -> list[int]:
    """The values of m in a `sweep` at which independent clustering has the lower loss."""
    return [int(m) for m in table.index[table.gap > TIE]]


def listed(ms: Iterable[int]) -> str:
    """Values of m for a sentence: "m = 0, 1 and 2", or "no m"."""
    values = words.listed(ms)
    return f"m = {values}" if values else "no m"
