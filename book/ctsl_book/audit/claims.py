"""The kinds of claim that the paper makes, each with its criterion.

Every constructor takes the claim's id, its place in the paper and the statement in our words.
``ours`` is our result under the authors' settings. ``text`` is the same result under the text's
settings; leave it out where the two are the same. ``note`` explains a verdict::

    Claims([
        mean("sim1.mean.flat", "Simulation 1", "The flat agent's mean total steps.",
             printed=(263.5, 17.4, 150), ours=published_steps, text=text_steps),
    ]).under({"alpha": alpha, "runs": runs}, paper={"alpha": 1, "runs": 150})
"""

import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ctsl.analysis import stats
from ctsl.analysis.stats import Estimate
from ctsl_book.audit.verdicts import Claim, Finding
from ctsl_book.audit.verdicts import Claims as Claims

T = TypeVar("T")
Gap = tuple[ArrayLike, ArrayLike] | Estimate  # (smaller, larger) samples, or larger minus smaller
Outcome = tuple[object, str]  # whether a criterion is met, and what was found in a few words
SIGNIFICANT = 0.05
WITHIN = f"within {stats.AGREEMENT} combined standard errors"


def mean(
    *about: str,
    printed: tuple[float, float, int],
    ours: ArrayLike,
    text: ArrayLike | None = None,
    note: str = "",
) -> Claim:
    """A mean, printed as (mean, SD, runs), against samples."""
    value, spread, runs = printed
    theirs = Estimate(value, spread / math.sqrt(runs))

    def judge(sample: ArrayLike) -> Finding:
        found = stats.mean(sample)
        return _finding(stats.agree(found, theirs), found, ".1f")

    shown = f"{value:.1f} (SD {spread:.1f})"
    return _claim("mean", about, shown, WITHIN, judge, ours, text, note, value)


def sd(
    *about: str,
    printed: tuple[float, int],
    ours: ArrayLike,
    text: ArrayLike | None = None,
    note: str = "",
) -> Claim:
    """An SD, printed as (SD, runs). The paper's sample is taken to have the shape of ours."""
    value, runs = printed

    def judge(sample: ArrayLike) -> Finding:
        found = stats.sd(sample)
        relative = found.se / found.value * math.sqrt(np.size(sample) / runs) if found.value else 0
        return _finding(stats.agree(found, Estimate(value, relative * value)), found, ".1f")

    return _claim("sd", about, f"{value:.1f}", WITHIN, judge, ours, text, note, value)


def ordering(
    *about: str, ours: Gap, text: Gap | None = None, printed: str = "a difference", note: str = ""
) -> Claim:
    """The first sample's mean is below the second's (Welch), or an estimate is above zero."""

    def judge(gap: Gap) -> Finding:
        found = _gap(gap)
        return _finding(found.value > 0 and found.p < SIGNIFICANT, found, tested=True)

    criterion = f"the difference is in the stated direction, with p < {SIGNIFICANT}"
    return _claim("ordering", about, printed, criterion, judge, ours, text, note)


def no_difference(
    *about: str, ours: Gap, text: Gap | None = None, printed: str = "no difference", note: str = ""
) -> Claim:
    """Two samples' means cannot be told apart, or an estimate cannot be told from zero."""

    def judge(gap: Gap) -> Finding:
        found = _gap(gap)
        return _finding(stats.agree(found, Estimate(0, 0)), found, tested=True)

    criterion = f"the difference is within {stats.AGREEMENT} standard errors of zero"
    return _claim("no difference", about, printed, criterion, judge, ours, text, note)


def p_below(
    *about: str, printed: float, ours: Gap, text: Gap | None = None, note: str = ""
) -> Claim:
    """A printed bound on the p-value of an `ordering`.

    A tiny p-value moves by many powers of ten between samples, so we compare t statistics,
    whose variance is about 1 + t² / (2 df).
    """

    def judge(gap: Gap) -> Finding:
        found = _gap(gap)
        needed = -float(special.stdtrit(found.df, printed / 2))
        ts = [Estimate(t, math.hypot(1, t / math.sqrt(2 * found.df))) for t in (found.t, needed)]
        near = found.p < printed or (found.p < SIGNIFICANT and stats.agree(*ts))
        return Finding(found.value > 0 and near, f"{stats.p_text(found.p)} (t = {found.t:.1f})")

    criterion = f"p is below the bound, or is below {SIGNIFICANT} with t {WITHIN} of the bound's"
    return _claim("p-value", about, f"p < {printed:g}", criterion, judge, ours, text, note)


def digits(
    *about: str, printed: str, ours: float, text: float | None = None, note: str = ""
) -> Claim:
    """A number that involves no chance, printed as text such as "0.71"."""
    places = _places(printed)

    def judge(value: float) -> Finding:
        holds = abs(value - float(printed)) <= 0.5 * 10**-places
        return Finding(bool(holds), f"{value:.{places + 1}f}", value)

    criterion = "equal to the printed digits"
    return _claim("number", about, printed, criterion, judge, ours, text, note, float(printed))


def estimate(
    *about: str,
    printed: str,
    printed_se: float,
    ours: Estimate,
    text: Estimate | None = None,
    note: str = "",
) -> Claim:
    """Any other estimate, printed as text such as "4.5".

    Where the paper gives no standard error, use ours times sqrt(our runs / the paper's runs).
    """
    places, theirs = _places(printed), Estimate(float(printed), printed_se)

    def judge(found: Estimate) -> Finding:
        holds = stats.agree(found, theirs, rounding=0.5 * 10**-places)
        return _finding(holds, found, f".{places + 1}f")

    return _claim("estimate", about, printed, WITHIN, judge, ours, text, note, theirs.value)


def condition(
    *about: str,
    printed: str,
    criterion: str,
    ours: Outcome,
    text: Outcome | None = None,
    note: str = "",
) -> Claim:
    """Anything else, with a criterion of its own."""

    def judge(result: Outcome) -> Finding:
        return Finding(bool(result[0]), result[1])

    return _claim("condition", about, printed, criterion, judge, ours, text, note)


def untestable(id: str, where: str, statement: str, *, printed: str, reason: str) -> Claim:
    """A claim that this book cannot test, with the reason."""
    return Claim(id, where, statement, printed, "", None, note=reason, kind="untestable")


def _claim(
    kind: str,
    about: tuple[str, ...],
    printed: str,
    criterion: str,
    judge: Callable[[T], Finding],
    ours: Any,
    text: Any,
    note: str,
    value: float | None = None,
) -> Claim:
    id, where, statement = about
    other = None if text is None else judge(text)
    return Claim(id, where, statement, printed, criterion, judge(ours), other, note, kind, value)


def _finding(holds: bool, found: Estimate, spec: str = "", *, tested: bool = False) -> Finding:
    spec = spec or (".1f" if abs(found.value) >= 10 or found.se >= 1 else ".3g")
    shown = f"{found:{spec}}" + (f", {stats.p_text(found.p)}" if tested else "")
    return Finding(bool(holds), shown, found.value, *found.interval)


def _gap(gap: Gap) -> Estimate:
    return gap if isinstance(gap, Estimate) else stats.difference(gap[1], gap[0])


def _places(printed: str) -> int:
    return max(0, -int(Decimal(printed).as_tuple().exponent))
