"""The paper's claims about mutual information (Eqs 12-15, Fig 5 left and the Discussion)."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ctsl.analysis.information import conditional_entropy, entropy, mutual_information
from ctsl.analysis.prediction import learning_curve
from ctsl_book.audit import claims
from ctsl_book.audit.verdicts import Basis
from ctsl_book.information import identities
from ctsl_book.information.dependence import experience, family, listed, overtaking, sweep, winners
from ctsl_book.shared.sequences import KINDS, TIE, crossover, dependent

PAPER = {"n": 5, "alpha": 1, "kinds": KINDS}
LONG_RUN, NEAR = 1000, 0.01  # a limit counts as met within NEAR bits after LONG_RUN contexts
THEORY, FIGURE = "Independent vs joint clustering", "Mutual information, Fig 5 left"
ALPHAS = Basis("with α fitted, as in the program", "with α fixed")
THEOREMS = ("information.converges", "information.bias")


def compare(n: int = 5, *, alpha: float = 1.0, kinds: int = KINDS) -> claims.Claims:
    """The paper's claims about mutual information, with our verdicts."""
    found = _sweep_claims(n, alpha, kinds) + _limit_claims(n, alpha, kinds)
    used = {"n": n, "alpha": alpha, "kinds": kinds}
    marked = claims.Claims(replace(claim, identity=claim.id in THEOREMS) for claim in found)
    return marked.on(ALPHAS).under(used, PAPER) + identities.compare(alpha)


def at_seed(seed: int) -> claims.Claims:
    """The claims at the paper's settings. They involve no chance."""
    return compare()


def _sweep_claims(n: int, alpha: float, kinds: int) -> claims.Claims:
    fitted, fixed = sweep(n, alpha="best", kinds=kinds), sweep(n, alpha=alpha, kinds=kinds)
    information, (goals, mappings) = fixed.information, family(n)
    left, spread = conditional_entropy(goals, mappings), np.ptp(entropy(mappings))
    examples = [dependent(2, 0), dependent(2, 2)]

    def low_m(table: pd.DataFrame) -> claims.Outcome:
        return winners(table) == [0, 1, 2], listed(winners(table))

    def weak(table: pd.DataFrame) -> claims.Outcome:
        most = information[[0, *winners(table)]].max()
        return most > 0, f"wins at up to {most:.3f} bits"

    def falling(table: pd.DataFrame) -> claims.Outcome:
        first, last = table.gap.iloc[[0, -1]]
        return (np.diff(table.gap) < 0).all(), f"from {first:+.2f} to {last:+.2f} bits"

    return claims.Claims(
        [
            claims.condition(
                "information.examples",
                FIGURE,
                "At n = 2, m = 0 and m = 2 give the example sequences.",
                printed="11222211 and 11112222",
                criterion="the sequences are identical",
                ours=(
                    examples == [("AAAABBBB", "11222211"), ("AAAABBBB", "11112222")],
                    " and ".join(example[1] for example in examples),
                ),
            ),
            claims.condition(
                "information.rises",
                FIGURE,
                "Mutual information is zero only at m = 0 and rises with m, as H(R|T) falls.",
                printed="monotonic",
                criterion="true at every step of m, with H(T) constant",
                ours=(
                    information[0] == 0
                    and spread < TIE
                    and (np.diff(information) > 0).all()
                    and (np.diff(left) < 0).all(),
                    f"from {information[0]:g} to {information.iloc[-1]:g} bit",
                ),
            ),
            claims.condition(
                "information.low_m",
                FIGURE,
                "Independent clustering wins for low values of m.",
                printed="m ≤ 2",
                criterion="its loss is lower at exactly those values",
                ours=low_m(fitted),
                text=low_m(fixed),
            ),
            claims.condition(
                "information.trend",
                FIGURE,
                "Independent clustering's advantage shrinks as mutual information grows.",
                printed="a falling curve",
                criterion="the gap falls at every step of m",
                ours=falling(fitted),
                text=falling(fixed),
            ),
            claims.condition(
                "information.weak",
                FIGURE,
                "Independent clustering can win although mutual information is above zero.",
                printed="in some cases",
                criterion="it wins at some m above 0",
                ours=weak(fitted),
                text=weak(fixed),
            ),
            claims.digits(
                "information.crossover",
                FIGURE,
                "The mutual information, in bits, up to which independent clustering wins.",
                printed="0.2",
                ours=crossover(information, -fitted.gap),
                text=crossover(information, -fixed.gap),
                note="We read the crossing off the straight line between neighbouring values of m.",
            ),
        ]
    )


def _limit_claims(n: int, alpha: float, kinds: int) -> claims.Claims:
    goals, mappings = family(n)
    gaps = experience(n, contexts=LONG_RUN + 1, alpha=alpha, kinds=kinds)
    information, ahead = mutual_information(goals, mappings), overtaking(gaps)
    last, unrelated = gaps.iloc[-1], gaps[0][1:]
    curve = learning_curve(goals, kinds=kinds, contexts=LONG_RUN + 1, alpha=alpha)
    independent = curve[-1] - entropy(goals)
    joint = curve[-1] + last - conditional_entropy(goals, mappings)
    extra = (gaps[1:] + information).to_numpy().min()

    def near(errors: np.ndarray) -> claims.Outcome:
        return np.abs(errors).max() < NEAR, f"off by {np.abs(errors).max():.4f} bits at most"

    close = f"within {NEAR} bits after {LONG_RUN} contexts, for every m"
    return claims.Claims(
        [
            claims.condition(
                "information.converges",
                THEORY,
                "The joint predictor converges on Pr(R|T), and the independent one on Pr(R).",
                printed="in the limit",
                criterion=f"the losses equal H(R|T) and H(R) to {close}",
                ours=near(np.append(joint, independent)),
            ),
            claims.condition(
                "information.asymptote",
                THEORY,
                "With enough experience joint has the lower loss.",
                printed="in the limit",
                criterion=f"for every m above 0, by {LONG_RUN} contexts",
                ours=(ahead[1:].notna().all(), f"ahead after {ahead.max():.0f} contexts at most"),
                note="With no mutual information the two only become equal.",
            ),
            claims.condition(
                "information.tradeoff",
                THEORY,
                "Independent can be better with little experience where joint is better with much.",
                printed="a trade-off",
                criterion="for some m, independent leads and is overtaken",
                ours=(
                    (both := (gaps > TIE).any() & ahead.notna()).any(),
                    listed(np.flatnonzero(both)),
                ),
            ),
            claims.condition(
                "information.slower",
                THEORY,
                "Assuming a dependence that is not there slows learning.",
                printed="slower",
                criterion="at m = 0, joint's loss is higher after any experience",
                ours=((unrelated > 0).all(), f"higher by up to {unrelated.max():.2f} bits"),
            ),
            claims.condition(
                "information.bias",
                "Discussion",
                "Independent clustering's long-run handicap equals the mutual information.",
                printed="I(R;T)",
                criterion=close,
                ours=near(last + information),
            ),
            claims.condition(
                "information.variance",
                "Discussion",
                "In exchange, independent clustering has the easier estimation problem.",
                printed="lower variance",
                criterion="its loss is always nearer its own limit than joint's is, for every m",
                ours=(extra > 0, f"nearer by {extra:.4f} bits or more"),
            ),
            claims.untestable(
                "information.classifiers",
                "Discussion",
                "With little data, misclassification is more sensitive to variance than to bias.",
                printed="often",
                reason="The paper cites this general result; it does not derive it.",
            ),
        ]
    )
