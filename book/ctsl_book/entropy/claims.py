"""S2 Text and S2 Fig: the CRP against a uniform guess, on sequences of falling entropy."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ctsl.analysis.information import entropy
from ctsl.analysis.prediction import best_alpha, sequence_loss, symbol_losses
from ctsl.engine import checks
from ctsl_book.audit import claims
from ctsl_book.audit.verdicts import Verdict
from ctsl_book.shared.sequences import KINDS, TIE, skewed

PAPER = {"longest": 100, "alpha": 1}
WHERE = "S2 Text"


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
    found = _trend_claims(table) + _threshold_claims(table)
    return _general_claims(alpha) + found.under({"longest": longest, "alpha": alpha}, PAPER)


def at_seed(seed: int) -> claims.Claims:
    """The claims at the paper's settings. They involve no chance."""
    return compare()


def _general_claims(alpha: float) -> claims.Claims:
    first, second = (
        symbol_losses(order, kinds=KINDS, alpha=alpha).mean() for order in ("ABCDABCD", "ADBCDBAC")
    )
    example = claims.digits(
        "entropy.example",
        WHERE,
        "The entropy of AAABCD, in bits.",
        printed="1.79",
        ours=entropy(skewed(3)),
    )
    order = claims.condition(
        "entropy.exchangeable",
        WHERE,
        "The CRP has the same loss on ABCDABCD as on ADBCDBAC.",
        printed="the same",
        criterion="equal when scored symbol by symbol",
        ours=(abs(first - second) < TIE, f"{first:.4f} and {second:.4f} bits"),
    )
    return claims.Claims([example, replace(order, identity=True)])


def _trend_claims(table: pd.DataFrame) -> claims.Claims:
    def trend(column: str, statement: str, rises: bool) -> claims.Claim:
        values = table[column]
        ordered = values.is_monotonic_increasing if rises else values.is_monotonic_decreasing
        span = "from {:z.2f} to {:z.2f}".format(*values.iloc[[0, -1]]).replace("inf", "∞")
        return claims.condition(
            f"entropy.trend.{column}",
            "S2 Text, S2 Fig",
            statement,
            printed="rises" if rises else "falls",
            criterion="it changes with n, and never the other way",
            ours=(ordered and values.nunique() > 1, span),
        )

    flattest = table.best_gain.iloc[0]
    return claims.Claims(
        [
            trend("entropy", "Entropy falls towards zero as n grows.", rises=False),
            trend("best_gain", "At the best α, the CRP's gain grows as entropy falls.", rises=True),
            trend("gain", "At a fixed α too, the gain grows as entropy falls.", rises=True),
            trend("best_alpha", "The best α falls as entropy falls.", rises=False),
            claims.condition(
                "entropy.minimal",
                WHERE,
                "On very unstructured sequences the CRP's benefit is minimal.",
                printed="minimal",
                criterion="on ABCD, no α gains as much as 0.01 bits",
                ours=(flattest < 0.01, f"a gain of {flattest:z.2f} bits"),
            ),
        ]
    )


def _threshold_claims(table: pd.DataFrame) -> claims.Claims:
    lost = losing(table).entropy
    span = f"from {lost.min():.2f} to {lost.max():.2f} bits" if len(lost) else "nowhere"
    return claims.Claims(
        [
            claims.condition(
                "entropy.worse_than_chance",
                "Information theoretic analysis",
                "The CRP helps where goals are predictable, and can lose to chance where not.",
                printed="better, then worse",
                criterion="the gain is positive at the lowest entropy and negative at the highest",
                ours=(
                    table.gain.iloc[0] < 0 < table.gain.iloc[-1],
                    f"gains of {table.gain.iloc[-1]:+.2f} and {table.gain.iloc[0]:+.2f} bits",
                ),
            ),
            claims.digits(
                "entropy.threshold",
                WHERE,
                "The entropy, in bits, at which a fixed α starts to lose to a uniform guess.",
                printed="1.45",
                ours=lost.min(),
            ),
            claims.condition(
                "entropy.direction",
                WHERE,
                "With a fixed α, the CRP loses to a uniform guess at or below 1.45 bits.",
                printed="H(X) ≤ 1.45 bits",
                criterion="the CRP loses on the sequences with the lowest entropy",
                ours=(table.index[-1] in lost.index, f"it loses {span}"),
                note="The sign looks like a misprint for ≥: the same sentence calls these "
                "sequences highly unstructured, which is what we find.",
            ).excused(Verdict.MISPRINT, when=lost.equals(table.entropy[table.entropy > 1.445])),
        ]
    )
