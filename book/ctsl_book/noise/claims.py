"""Fig 5 right: mappings that are misread, as the authors computed it and as the text describes it.

The text misreads each mapping with probability sigma, and scores every context. The authors'
program instead, for j = 1..n+1, gives the earliest j repeated mappings a fresh label each, plots
that at j / (n + 1), fits alpha, and averages the joint loss over the other contexts only.
"""

import numpy as np
import pandas as pd

from ctsl.analysis.information import conditional_entropy, mutual_information
from ctsl.analysis.prediction import sequence_loss
from ctsl.engine import checks
from ctsl_book.audit import claims
from ctsl_book.audit.verdicts import Basis, Verdict
from ctsl_book.information.dependence import family
from ctsl_book.shared.sequences import KINDS, TIE, aligned, crossover, loss_gap, shifted

PAPER = {"n": 20, "alpha": 1}
SIGMAS = np.linspace(0, 1, 201)
PAIRS = {"aligned": aligned, "shifted": shifted}
PROCEDURES = {  # each of the first four differs from the one before in one respect
    "published": "The authors' program",
    "all scored": "… scoring every context",
    "random": "… and misreading at random",
    "text": "… and fixing α: the text",
    "shared": "The text, with one shared label",
}
WHERE = "Noise in observation, Fig 5 right"
SCORING = Basis("scored as in the program", "scored as in the text", Verdict.MEASURE_ONLY)


def curves(procedure: str, *, n: int = 20, alpha: float = 1.0) -> pd.DataFrame:
    """Joint's loss minus independent's against noise, with a column for each pair of sequences.

    ``procedure`` is "published", "all scored", "random", "text" or "shared". The first three fit
    alpha; the last two use ``alpha``.
    """
    procedure, n = checks.choice("procedure", procedure, PROCEDURES), checks.whole("n", n, 2, 100)
    alpha = checks.number("alpha", alpha, 0, ends="()")
    pairs = {name: make(n) for name, make in PAIRS.items()}
    if procedure in ("published", "all scored"):
        gaps = {name: _counted(*pair, n, procedure == "all scored") for name, pair in pairs.items()}
        return pd.DataFrame(gaps, index=pd.Index(np.arange(1, n + 2) / (n + 1), name="noise"))
    setting = "best" if procedure == "random" else alpha
    misread = "shared" if procedure == "shared" else "fresh"
    gaps = {
        name: loss_gap(*pair, alpha=setting, noise=SIGMAS, misread=misread)
        for name, pair in pairs.items()
    }
    return pd.DataFrame(gaps, index=pd.Index(SIGMAS, name="noise"))


def crossovers(gaps: pd.DataFrame) -> pd.Series:
    """For each column, the noise above which independent clustering wins; NaN if it never does.

    The authors' curves have no point at zero noise and none between their steps, so for those
    this is the last step before independent clustering wins, as they printed it.
    """
    noise = checks.instance("gaps", gaps, pd.DataFrame).index.to_numpy()
    if noise[0] == 0:
        return gaps.apply(lambda gap: crossover(noise, gap))
    wins = gaps > TIE
    return (wins.idxmax() - noise[0]).where(wins.any())


def gap_map(n: int = 5, *, alpha: float = 1.0, misread: str = "fresh") -> pd.DataFrame:
    """The gap for Fig 5 left's sequences, with noise down the rows and information across."""
    goals, mappings = family(n)
    gaps = loss_gap(goals, mappings, alpha=alpha, noise=SIGMAS[:, None], misread=misread)
    table = pd.DataFrame(gaps, index=SIGMAS, columns=mutual_information(goals, mappings))
    return table.rename_axis(index="noise", columns="information")


def _counted(goals: str, mappings: str, n: int, score_all: bool) -> np.ndarray:
    """The authors' procedure. A context with a fresh label costs what a uniform guess does."""
    repeats = np.flatnonzero(pd.Series(list(mappings)).duplicated())
    kept_goals, kept_mappings = (
        [np.delete(list(sequence), repeats[:j]) for j in range(1, n + 2)]
        for sequence in (goals, mappings)
    )
    joint = sequence_loss(kept_goals, given=kept_mappings, kinds=KINDS, alpha="best")
    if score_all:
        kept = np.array([len(row) for row in kept_goals]) / len(goals)
        joint = kept * joint + (1 - kept) * np.log2(KINDS)
    return joint - sequence_loss(goals, kinds=KINDS, alpha="best")


def compare(n: int = 20, *, alpha: float = 1.0) -> claims.Claims:
    """The paper's claims about noise, with our verdicts."""
    readings = (curves(name, n=n, alpha=alpha) for name in ("published", "text", "shared"))
    found = _sequence_claims(n) + _curve_claims(*readings) + _wider_claims(alpha)
    return found.on(SCORING).under({"n": n, "alpha": alpha}, PAPER)


def at_seed(seed: int) -> claims.Claims:
    """The claims at the paper's settings. They involve no chance."""
    return compare()


def _sequence_claims(n: int) -> claims.Claims:
    left = [conditional_entropy(*make(n)) for make in PAIRS.values()]
    informations = [
        claims.digits(
            f"noise.information.{name}",
            WHERE,
            f"The mutual information of the {name} sequences, in bits.",
            printed=printed,
            ours=mutual_information(*PAIRS[name](n)),
        )
        for name, printed in {"aligned": "0.77", "shifted": "0.52"}.items()
    ]
    residual = claims.condition(
        "noise.residual",
        WHERE,
        "The mapping settles the goal in the aligned sequences, but not in the shifted ones.",
        printed="H(R|T) = 0, and > 0",
        criterion="both hold",
        ours=(left[0] == 0 < left[1], f"{left[0]:g} and {left[1]:.2f} bits"),
    )
    return claims.Claims([*informations, residual])


def _curve_claims(
    published: pd.DataFrame, text: pd.DataFrame, shared: pd.DataFrame
) -> claims.Claims:
    def low(gaps: pd.DataFrame) -> claims.Outcome:
        return (gaps.iloc[0] < 0).all(), "gaps of {:+.2f} and {:+.2f} bits".format(*gaps.iloc[0])

    def high(gaps: pd.DataFrame) -> claims.Outcome:
        return (gaps.iloc[-1] > 0).all(), "gaps of {:+.2f} and {:+.2f} bits".format(*gaps.iloc[-1])

    def rising(gaps: pd.DataFrame) -> claims.Outcome:
        falls = int((gaps.diff() < -TIE).sum().sum())
        return falls == 0, f"it falls at {falls} of {gaps.diff().count().sum()} steps"

    def weaker(gaps: pd.DataFrame) -> claims.Outcome:
        first = gaps.iloc[0]
        return first.shifted > first.aligned, "{shifted:.2f} against {aligned:.2f}".format(**first)

    def earlier(gaps: pd.DataFrame) -> claims.Outcome:
        at = crossovers(gaps)
        return at.shifted < at.aligned, f"{at.shifted:.2f} against {at.aligned:.2f}"

    shapes = {
        low: ("With little or no noise joint wins.", "joint wins", "both curves start below zero"),
        high: ("With much noise independent wins.", "independent wins", "both end above zero"),
        rising: ("Noise adds to independent's advantage.", "rising curves", "neither ever falls"),
        weaker: (
            "Shifting the mappings reduces the benefit of joint clustering.",
            "a smaller benefit",
            "the gap, in bits, starts higher on the shifted sequences",
        ),
        earlier: (
            "With less mutual information, less noise is enough for independent to win.",
            "a lower crossover",
            "the shifted sequences cross first",
        ),
    }
    numbers = [
        claims.digits(
            f"noise.crossover.{name}",
            WHERE,
            f"The noise above which independent clustering wins on the {name} sequences.",
            printed=printed,
            ours=crossovers(published)[name],
            text=crossovers(text)[name],
            note="The authors' program leaves the misread contexts out of the joint loss. "
            f"The text also allows one shared label, which gives {crossovers(shared)[name]:.2f}.",
        )
        for name, printed in {"aligned": "0.71", "shifted": "0.33"}.items()
    ]
    comparisons = [
        claims.condition(
            f"noise.{test.__name__}",
            WHERE,
            statement,
            printed=printed,
            criterion=criterion,
            ours=test(published),
            text=test(text),
        )
        for test, (statement, printed, criterion) in shapes.items()
    ]
    return claims.Claims(numbers + comparisons)


def _wider_claims(alpha: float) -> claims.Claims:
    at = crossovers(gap_map(alpha=alpha))
    cumulative = claims.condition(
        "noise.cumulative",
        WHERE,
        "The effects of noise and of weak mutual information add up.",
        printed="cumulative",
        criterion="over Fig 5 left's sequences, the crossover only rises with mutual information",
        ours=(
            at.is_monotonic_increasing and at.nunique() > 1,
            f"from {at.iloc[0]:.2f} to {at.iloc[-1]:.2f}",
        ),
        note="The paper shows two levels of mutual information. For six we follow the text.",
    )
    ecological = claims.untestable(
        "noise.ecological",
        WHERE,
        "In noisy everyday settings with weak dependence, independent clustering predicts better.",
        printed="likely",
        reason="It needs the statistics of natural tasks, which the paper says are unknown.",
    )
    return claims.Claims([cumulative, ecological])
