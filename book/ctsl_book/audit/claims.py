"""The kinds of claim that the paper makes, each with its criterion.

Every constructor takes the claim's id, its place in the paper and the statement in our words.
``ours`` is our result as the authors' program has it. ``text`` is the same result as their text
has it; leave it out where the two are the same. ``note`` explains a verdict::

    Claims([
        mean("sim1.mean.flat", "Simulation 1", "The flat agent's mean total steps.",
             printed=(263.5, 17.4, 150), ours=published_steps, text=text_steps),
    ]).under({"alpha": alpha, "runs": runs}, paper={"alpha": 1, "runs": 150})
"""

import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ctsl.analysis import stats
from ctsl.analysis.stats import Estimate
from ctsl_book.audit import margins
from ctsl_book.audit.margins import SIGNIFICANT as SIGNIFICANT
from ctsl_book.audit.verdicts import Claim, Finding, Verdict
from ctsl_book.audit.verdicts import Claims as Claims

Gap = tuple[ArrayLike, ArrayLike] | Estimate  # (smaller, larger) samples, or larger minus smaller
Outcome = tuple[object, str]  # whether a criterion is met, and what was found in a few words
WITHIN = f"within {stats.AGREEMENT} combined standard errors"


def mean(
    id: str,
    where: str,
    statement: str,
    *,
    printed: tuple[float, float, int],
    ours: ArrayLike,
    text: ArrayLike | None = None,
    note: str = "",
) -> Claim:
    """A mean, printed as (mean, SD, runs), against samples."""
    value, spread, runs = printed

    def judge(sample: ArrayLike) -> Finding:
        return _agreement(stats.mean(sample), Estimate(value, spread / math.sqrt(runs)))

    shown = f"{value:.1f} (SD {spread:.1f})"
    return Claim(
        id, where, statement, shown, WITHIN, *_both(judge, ours, text), note, "mean", value
    )


def sd(
    id: str,
    where: str,
    statement: str,
    *,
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
        return _agreement(found, Estimate(value, relative * value))

    shown = f"{value:.1f}"
    return Claim(id, where, statement, shown, WITHIN, *_both(judge, ours, text), note, "sd", value)


def estimate(
    id: str,
    where: str,
    statement: str,
    *,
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
    found = _both(lambda x: _agreement(x, theirs, places + 1, 0.5 * 10**-places), ours, text)
    return Claim(id, where, statement, printed, WITHIN, *found, note, "estimate", theirs.value)


def ordering(
    id: str,
    where: str,
    statement: str,
    *,
    ours: Gap,
    text: Gap | None = None,
    printed: str = "a difference",
    note: str = "",
) -> Claim:
    """The first sample's mean is below the second's (Welch), or an estimate is above zero."""
    found = _both(lambda gap: tested(gap, margins.above), ours, text)
    criterion = f"the difference is in the stated direction, with p < {SIGNIFICANT}"
    return Claim(id, where, statement, printed, criterion, *found, note, "ordering")


def no_difference(
    id: str,
    where: str,
    statement: str,
    *,
    ours: Gap,
    text: Gap | None = None,
    printed: str = "no difference",
    note: str = "",
) -> Claim:
    """Two samples' means cannot be told apart, or an estimate cannot be told from zero."""
    found = _both(lambda gap: tested(gap, margins.not_above, margins.not_below), ours, text)
    criterion = f"a t test finds no difference at p < {SIGNIFICANT}"
    return Claim(id, where, statement, printed, criterion, *found, note, "no difference")


def p_below(
    id: str,
    where: str,
    statement: str,
    *,
    printed: float,
    ours: Gap,
    text: Gap | None = None,
    note: str = "",
) -> Claim:
    """A printed bound on the p-value of an `ordering`. Missing only the bound is "weaker"."""
    found = _both(lambda gap: tested(gap, lambda x: margins.above(x, printed)), ours, text)
    criterion = "the difference is in the stated direction, with p below the printed bound"
    claim = Claim(id, where, statement, f"p < {printed:g}", criterion, *found, note, "p-value")
    return claim.excused(Verdict.WEAKER, when=tested(ours, margins.above).holds)


def digits(
    id: str,
    where: str,
    statement: str,
    *,
    printed: str,
    ours: float,
    text: float | None = None,
    note: str = "",
) -> Claim:
    """A number that involves no chance, printed as text such as "0.71"."""
    places, theirs = _places(printed), float(printed)

    def judge(value: float) -> Finding:
        holds = abs(value - theirs) <= 0.5 * 10**-places
        return Finding(bool(holds), f"{value:.{places + 1}f}", value)

    criterion, found = "equal to the printed digits", _both(judge, ours, text)
    return Claim(id, where, statement, printed, criterion, *found, note, "number", theirs)


def condition(
    id: str,
    where: str,
    statement: str,
    *,
    printed: str,
    criterion: str,
    ours: Outcome | Finding,
    text: Outcome | Finding | None = None,
    note: str = "",
) -> Claim:
    """Anything else, with a criterion of its own. If chance comes in, give a `margins.finding`."""
    found = _both(lambda x: x if isinstance(x, Finding) else Finding(bool(x[0]), x[1]), ours, text)
    return Claim(id, where, statement, printed, criterion, *found, note)


def untestable(id: str, where: str, statement: str, *, printed: str, reason: str) -> Claim:
    """A claim that this book cannot test, with the reason."""
    return Claim(id, where, statement, printed, "", None, note=reason, kind="untestable")


def tested(gap: Gap, *tests: Callable[[Estimate], Estimate]) -> Finding:
    """A difference with its p-value. It holds if each of the ``tests`` gives a positive margin."""
    found = gap if isinstance(gap, Estimate) else stats.difference(gap[1], gap[0])
    spec = ".1f" if abs(found.value) >= 10 or found.se >= 1 else ".3g"
    shown = f"{found:{spec}}, {stats.p_text(found.p)}"
    return margins.finding((test(found) for test in tests), shown, found)


def _agreement(found: Estimate, printed: Estimate, places: int = 1, rounding: float = 0) -> Finding:
    return margins.finding(margins.agreeing(found, printed, rounding), f"{found:.{places}f}", found)


def _both(judge: Callable[[Any], Finding], ours: Any, text: Any) -> tuple[Finding, Finding | None]:
    return judge(ours), None if text is None else judge(text)


def _places(printed: str) -> int:
    return max(0, -int(Decimal(printed).as_tuple().exponent))
