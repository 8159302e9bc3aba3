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
from ctsl_book.information.dependence import family
from ctsl_book.shared.sequences import KINDS, TIE, aligned, crossover, loss_gap, shifted

PAPER = {"n": 20, "alpha": 1}
SIGMAS = np.linspace(0, 1, 201)
SLIGHT = 0.05  # bits
PAIRS = {"aligned": aligned, "shifted": shifted}
PROCEDURES = {  # each of the first four differs from the one before in one respect
    "published": "The authors' program",
    "all scored": "… scoring every context",
    "random": "… and misreading at random",
    "text": "… and fixing α: the text",
    "shared": "The text, with one shared label",
}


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
    gaps = {name: curves(name, n=n, alpha=alpha) for name in PROCEDURES}
    left = [conditional_entropy(*make(n)) for make in PAIRS.values()]
    at = crossovers(gap_map(alpha=alpha))
    adds_up = at.is_monotonic_increasing and at.nunique() > 1
    ours = _measure(gaps["published"]) | {
        **{f"information.{name}": mutual_information(*make(n)) for name, make in PAIRS.items()},
        "residual": (left[0] == 0 < left[1], f"{left[0]:g} and {left[1]:.2f} bits"),
        "cumulative": (adds_up, f"from {at.iloc[0]:.2f} to {at.iloc[-1]:.2f}"),
    }
    facts = {
        "fresh": crossovers(gaps["text"]),
        "shared": crossovers(gaps["shared"]),
        "cautious": crossovers(curves("shared", n=n, alpha=2)),
    }
    found = claims.judge("noise", ours | _findings(gaps), _measure(gaps["text"]), **facts)
    return found.under({"n": n, "alpha": alpha}, PAPER)


def at_seed(seed: int) -> claims.Claims:
    """The claims at the paper's settings. They involve no chance."""
    return compare()


def _findings(gaps: dict[str, pd.DataFrame]) -> claims.Measured:
    """What the book itself says: where the crossover goes when the misread contexts count."""
    at = {name: crossovers(each) for name, each in gaps.items()}
    shown = {name: "{:.2f} and {:.2f}".format(*each) for name, each in at.items()}
    sooner = all((at[name] < at["published"]).all() for name in ("all scored", "text"))
    lead = gaps["shared"].max().max()
    return {
        "own.sooner": (
            sooner,
            f"{shown['text']} as the text has it, and {shown['all scored']} if only the scoring "
            f"changes, against {shown['published']}",
        ),
        "own.later": (
            (at["shared"] > at["published"]).all() and lead < SLIGHT,
            f"{shown['shared']}, against {shown['published']}; the lead peaks at {lead:.2f} bits",
        ),
    }


def _measure(gaps: pd.DataFrame) -> claims.Measured:
    first, last, at = gaps.iloc[0], gaps.iloc[-1], crossovers(gaps)
    falls, steps = int((gaps.diff() < -TIE).sum().sum()), gaps.diff().count().sum()
    against = "{0.shifted:.2f} shifted, against {0.aligned:.2f} aligned".format
    return {f"crossover.{name}": at[name] for name in PAIRS} | {
        "low": ((first < 0).all(), "gaps of {:+.2f} and {:+.2f} bits".format(*first)),
        "high": ((last > 0).all(), "gaps of {:+.2f} and {:+.2f} bits".format(*last)),
        "rising": (falls == 0, f"it falls at {falls} of {steps} steps"),
        "weaker": (first.shifted > first.aligned, against(first)),
        "earlier": (at.shifted < at.aligned, against(at)),
    }
