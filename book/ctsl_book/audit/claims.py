"""The kinds of claim that the paper makes, each with its criterion.

What a chapter's claims *say* is data, in the ``claims.toml`` of its folder. Its ``claims.py`` only
measures: it gives `judge` a dict from each claim's name to a sample, an estimate or an outcome.
"""

import math
import tomllib
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ctsl.analysis import stats
from ctsl.analysis.stats import Estimate
from ctsl_book.audit import margins
from ctsl_book.audit.margins import AGREEMENT
from ctsl_book.audit.margins import SIGNIFICANT as SIGNIFICANT
from ctsl_book.audit.verdicts import BASES, Claim, Finding, Verdict
from ctsl_book.audit.verdicts import Claims as Claims
from ctsl_book.shared.words import p_text

Measured = dict[str, Any]  # by the claims' names, which are their ids without the chapter

RUNS = 150  # behind every printed mean
WITHIN = f"within {AGREEMENT} combined standard errors"
#: Each kind's criterion. A "condition" states its own, and an "untestable" claim has none.
CRITERIA = {
    "mean": WITHIN,
    "sd": WITHIN,
    "estimate": WITHIN,
    "number": "equal to the printed digits",
    "ordering": f"the difference is in the stated direction, with p < {SIGNIFICANT}",
    "not above": f"a paired test does not find the gap above zero with p < {SIGNIFICANT}",
    "no difference": f"a t test finds no difference at p < {SIGNIFICANT}",
    "p-value": "the difference is in the stated direction, with p below the printed bound",
}
TESTS: dict[str, list[Callable[[Estimate], Estimate]]] = {
    "ordering": [margins.above],
    "not above": [margins.not_above],
    "no difference": [margins.not_above, margins.not_below],
}


@cache
def rows(chapter: str) -> dict[str, dict[str, Any]]:
    """A chapter's statements, by name."""
    file = tomllib.loads((Path(__file__).parents[1] / chapter / "claims.toml").read_text("utf-8"))
    defaults = {field: value for field, value in file.items() if not isinstance(value, dict)}
    return {name: defaults | row for name, row in file.items() if name not in defaults}


def printed(chapter: str, prefix: str = "mean.") -> dict[str, tuple[float, float]]:
    """The printed means whose names have a prefix, with their SDs."""
    means = {name: row for name, row in rows(chapter).items() if name.startswith(prefix)}
    return {name.removeprefix(prefix): (float(r["printed"]), r["sd"]) for name, r in means.items()}


def judge(chapter: str, ours: Measured, text: Measured | None = None, **facts: Any) -> Claims:
    """The claims that were measured, as the authors' program has them and as their text has."""
    return Claims(
        claim(f"{chapter}.{name}", ours.get(name), (text or {}).get(name), facts, **row)
        for name, row in rows(chapter).items()
        if name in ours or row["kind"] == "untestable"
    )


def claim(
    id: str,
    ours: Any,
    text: Any,
    facts: Mapping[str, Any],
    *,
    kind: str,
    printed: str = "",
    measure: str = "",
    sd: float = 0.0,
    se: float | None = None,
    basis: str = "settings",
    excuse: str = "",
    when: str = "",
    note: str = "",
    **about: Any,
) -> Claim:
    """One claim, from what was measured and from its row of data.

    Args:
        kind: One of `CRITERIA`, "condition" or "untestable".
        printed: What the paper prints, with its own digits. A finding of our ``own`` has none.
        measure: What our number is, if ``printed`` does not say.
        sd: The SD that is printed with a mean.
        se: The standard error of a printed estimate, for ``ours``. Otherwise it is taken from our
            own, so an estimate is measured as a pair, with its number of runs.
        basis: Which of `BASES` sets ``ours`` apart from ``text``.
        excuse: The name of a milder `Verdict` for a failure. It applies ``when`` the fact of that
            name is true or, without one, if the difference has the stated sign.
        note: More for the reader. It may quote ``facts`` by name, in braces.
        about: Other fields of a `Claim`: where, statement, criterion, identity, repeats, always
            and own.
    """
    failure = Verdict.NOT_REPRODUCED
    if excuse and (facts[when] if when else ours.value > 0):
        failure = Verdict[excuse]
    elif kind == "p-value" and margins.above(ours).value > 0:
        failure = Verdict.WEAKER
    return Claim(
        id,
        kind=kind,
        printed=f"{printed} (SD {sd})" if sd else printed,
        printed_value=float(printed) if kind in ("mean", "sd", "estimate", "number") else None,
        ours=None if ours is None else finding(ours, kind, printed, measure, sd, se),
        text=None if text is None else finding(text, kind, printed, measure, sd),
        note=note.format_map(facts),
        basis=BASES[basis],
        failure=failure,
        criterion=about.pop("criterion", CRITERIA.get(kind, "")),
        **about,
    )


def finding(
    found: Any, kind: str, printed: str, measure: str = "", sd: float = 0, se: float | None = None
) -> Finding:
    """Hold a measurement to its kind's criterion."""
    if kind == "condition":  # a finding already, or whether it holds and a few words
        return found if isinstance(found, Finding) else Finding(bool(found[0]), found[1])
    if kind == "p-value":
        margin = margins.above(found, float(printed.removeprefix("p < ")))
        return margins.finding([margin], p_text(found.p), found)
    if kind in TESTS:
        shown = f"{measure}: " * bool(measure) + tested(found)
        return margins.finding((test(found) for test in TESTS[kind]), shown, found)
    value, places = float(printed), max(0, -int(Decimal(printed).as_tuple().exponent))
    rounding = 0.5 * 10**-places
    if kind == "number":  # it involves no chance
        return Finding(bool(abs(found - value) <= rounding), f"{found:.{places + 1}f}", found)
    if kind == "estimate":
        estimate, runs = found
        se, places = se or estimate.se * math.sqrt(runs / RUNS), places + 1
    elif kind == "mean":
        estimate, se, rounding = stats.mean(found), sd / math.sqrt(RUNS), 0
    else:  # an SD. The paper's sample is taken to have the shape of ours.
        estimate, rounding = stats.sd(found), 0
        se = value * estimate.se / (estimate.value or 1) * math.sqrt(np.size(found) / RUNS)
    agreeing = margins.agreeing(estimate, Estimate(value, se), rounding)
    return margins.finding(agreeing, f"{estimate:.{places}f}", estimate)


def tested(found: Estimate) -> str:
    """A difference with its interval and its p-value."""
    spec = ".1f" if abs(found.value) >= 10 or found.se >= 1 else ".3g"
    return f"{found:{spec}}, {p_text(found.p)}"
