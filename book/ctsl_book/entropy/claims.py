"""S2 Text and S2 Fig: the CRP against a uniform guess, on sequences of falling entropy."""

import numpy as np
import pandas as pd

from ctsl.analysis.information import entropy
from ctsl.analysis.prediction import best_alpha, sequence_loss, symbol_losses
from ctsl.engine import checks
from ctsl_book.audit import claims
from ctsl_book.shared.sequences import KINDS, TIE, skewed

PAPER = {"longest": 100, "alpha": 1}


def sweep(longest: int = 100, *, alpha: float = 1.0) -> pd.DataFrame:
    """For n = 1..longest: the entropy, the gain at ``alpha`` and at the best, and the best alpha.

    A gain is a uniform guess's loss minus the CRP's, in bits per symbol.
    """
    longest = checks.whole("longest", longest, 1, 1000)
    alpha = checks.number("alpha", alpha, 0, ends="()")
    ns = pd.RangeIndex(1, longest + 1, name="n")
    batch = [list(skewed(n)) for n in ns]
    columns = {
        "entropy": entropy(batch),
        "gain": np.log2(KINDS) - sequence_loss(batch, kinds=KINDS, alpha=alpha),
        "best_gain": np.log2(KINDS) - sequence_loss(batch, kinds=KINDS, alpha="best"),
        "best_alpha": best_alpha(batch, kinds=KINDS),
    }
    return pd.DataFrame(columns, index=ns)


def losing(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of a `sweep` in which the CRP at the fixed alpha does worse than a uniform guess."""
    return table[table.gain < -TIE]


def compare(longest: int = 100, *, alpha: float = 1.0) -> claims.Claims:
    """The claims of S2 Text, with our verdicts."""
    table = sweep(longest, alpha=alpha)
    first, second = (
        symbol_losses(order, kinds=KINDS, alpha=alpha).mean() for order in ("ABCDABCD", "ADBCDBAC")
    )
    lost, flattest, gains = losing(table).entropy, table.best_gain.iloc[0], table.gain.iloc[[-1, 0]]
    span = f"from {lost.min():.2f} to {lost.max():.2f} bits" if len(lost) else "nowhere"
    both = "gains of {:+.2f} and {:+.2f} bits".format(*gains)
    rises = {"entropy": False, "best_gain": True, "gain": True, "best_alpha": False}
    found = {f"trend.{name}": _trend(table[name], up) for name, up in rises.items()} | {
        "example": entropy(skewed(3)),
        "exchangeable": (abs(first - second) < TIE, f"{first:.4f} and {second:.4f} bits"),
        "minimal": (flattest < 0.01, f"a gain of {flattest:z.2f} bits"),
        "worse_than_chance": (gains.iloc[0] > 0 > gains.iloc[1], both),
        "threshold": lost.min(),
        "direction": (table.index[-1] in lost.index, f"it loses {span}"),
    }
    judged = claims.judge(
        "entropy", found, reversed=lost.equals(table.entropy[table.entropy > 1.445])
    )
    return judged.under({"longest": longest, "alpha": alpha}, PAPER)


def at_seed(seed: int) -> claims.Claims:
    """The claims at the paper's settings. They involve no chance."""
    return compare()


def _trend(values: pd.Series, rises: bool) -> tuple[bool, str]:
    ordered = values.is_monotonic_increasing if rises else values.is_monotonic_decreasing
    span = "from {:z.2f} to {:z.2f}".format(*values.iloc[[0, -1]]).replace("inf", "∞")
    return ordered and values.nunique() > 1, span
