"""The paper's claims about mutual information (Eqs 12-15, Fig 5 left and the Discussion)."""

import numpy as np
import pandas as pd

from ctsl.analysis.information import conditional_entropy, entropy, mutual_information
from ctsl.analysis.prediction import learning_curve
from ctsl_book.audit import claims
from ctsl_book.information import identities
from ctsl_book.information.dependence import experience, family, listed, overtaking, sweep, winners
from ctsl_book.shared.sequences import KINDS, TIE, crossover, dependent

PAPER = {"n": 5, "alpha": 1, "kinds": KINDS}
LONG_RUN, NEAR = 1000, 0.01  # a limit counts as met within NEAR bits after LONG_RUN contexts


def compare(n: int = 5, *, alpha: float = 1.0, kinds: int = KINDS) -> claims.Claims:
    """The paper's claims about mutual information, with our verdicts."""
    fitted, fixed = sweep(n, alpha="best", kinds=kinds), sweep(n, alpha=alpha, kinds=kinds)
    either = _sequences(n, fixed.information) | _limits(n, alpha, kinds) | identities.measure(alpha)
    found = claims.judge("information", _sweep(fitted) | either, _sweep(fixed))
    return found.under({"n": n, "alpha": alpha, "kinds": kinds}, PAPER)


def at_seed(seed: int) -> claims.Claims:
    """The claims at the paper's settings. They involve no chance."""
    return compare()


def _sequences(n: int, information: pd.Series) -> claims.Measured:
    goals, mappings = family(n)
    left, examples = conditional_entropy(goals, mappings), [dependent(2, 0), dependent(2, 2)]
    as_printed = examples == [("AAAABBBB", "11222211"), ("AAAABBBB", "11112222")]
    rises = information[0] == 0 and (np.diff(information) > 0).all() and (np.diff(left) < 0).all()
    span = f"from {information[0]:g} to {information.iloc[-1]:g} bit"
    return {
        "examples": (as_printed, " and ".join(example[1] for example in examples)),
        "rises": (rises and np.ptp(entropy(mappings)) < TIE, span),
    }


def _sweep(table: pd.DataFrame) -> claims.Measured:
    most = table.information[[0, *winners(table)]].max()
    span = "from {:+.2f} to {:+.2f} bits".format(*table.gap.iloc[[0, -1]])
    return {
        "low_m": (winners(table) == [0, 1, 2], listed(winners(table))),
        "trend": ((np.diff(table.gap) < 0).all(), span),
        "weak": (most > 0, f"wins at up to {most:.3f} bits"),
        "crossover": crossover(table.information, -table.gap),
    }


def _limits(n: int, alpha: float, kinds: int) -> claims.Measured:
    goals, mappings = family(n)
    gaps = experience(n, contexts=LONG_RUN + 1, alpha=alpha, kinds=kinds)
    information, ahead = mutual_information(goals, mappings), overtaking(gaps)
    last, unrelated = gaps.iloc[-1], gaps[0][1:]
    curve = learning_curve(goals, kinds=kinds, contexts=LONG_RUN + 1, alpha=alpha)
    independent = curve[-1] - entropy(goals)
    joint = curve[-1] + last - conditional_entropy(goals, mappings)
    extra, overtaken = (gaps[1:] + information).to_numpy().min(), (gaps > TIE).any() & ahead.notna()

    def near(errors: np.ndarray) -> tuple[bool, str]:
        return np.abs(errors).max() < NEAR, f"off by {np.abs(errors).max():.4f} bits at most"

    return {
        "converges": near(np.append(joint, independent)),
        "asymptote": (ahead[1:].notna().all(), f"ahead after {ahead.max():.0f} contexts at most"),
        "tradeoff": (overtaken.any(), listed(np.flatnonzero(overtaken))),
        "slower": ((unrelated > 0).all(), f"higher by up to {unrelated.max():.2f} bits"),
        "bias": near(last + information),
        "variance": (extra > 0, f"nearer by {extra:.4f} bits or more"),
    }
