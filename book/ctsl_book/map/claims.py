"""Our own findings on where each strategy wins."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ctsl.analysis.stats import Estimate
from ctsl.engine.agents import Agent
from ctsl.running.sweeps import sweep
from ctsl_book.audit import claims, margins
from ctsl_book.audit.verdicts import Finding
from ctsl_book.map import landscape

DEFAULTS: dict[str, Any] = {
    "sizes": [4, 8, 16, 32],
    "runs": 40,
    "visits": 4,
    "alpha": 1.0,
    "kinds": 4,
}
LEAST_SHARE = 0.75
LEAST_CORRELATION = 0.8
WEAK = 0.19  # the bits of a task in which a quarter of the contexts are crossed


def compare(found: pd.DataFrame, settings: Mapping[str, Any]) -> claims.Claims:
    """The findings, from a ``landscape.survey`` and the chapter's parameters."""
    measured = {"guide": _guide(found), "weaker": _weaker(found)}
    return claims.judge("map", measured).under(settings, DEFAULTS)


def at_seed(seed: int) -> claims.Claims:
    """The findings at the chapter's defaults and any seed."""
    tasks = landscape.family(DEFAULTS["sizes"])
    agents = {name: Agent(name) for name in ("independent", "joint")}
    table = sweep(tasks, agents, runs=DEFAULTS["runs"], seed=seed)
    found = landscape.survey(tasks, table, alpha=DEFAULTS["alpha"], kinds=DEFAULTS["kinds"])
    return compare(found, DEFAULTS)


def _guide(found: pd.DataFrame) -> Finding:
    named = landscape.named_rightly(found)
    steps = landscape.values(found["advantage"])
    if named.empty or min(steps.std(), found["predicted"].std()) == 0:
        return Finding(False, "there are no winners to predict")
    correlation = Estimate(steps.corr(found["predicted"]), 0)
    clear = [
        Estimate(named.mean() - np.nextafter(LEAST_SHARE, 0), 0),
        Estimate(correlation.value - LEAST_CORRELATION, 0),
    ]
    shown = f"{named.sum()} of {len(named)} winners; correlation {correlation.value:.2f}"
    return margins.finding(clear, shown, correlation)


def _weaker(found: pd.DataFrame) -> Finding:
    leads = found["advantage"].rename(lambda bits: round(bits, 2), level="bits").to_dict()
    if not {(8, WEAK), (32, WEAK)} <= leads.keys():
        return Finding(False, "the map lacks these tasks")
    short = leads[8, WEAK]
    long = leads[32, WEAK]
    shown = f"joint saves {short:.1f} steps per context with 8, and {long:.1f} with 32"
    reverse = margins.opposite(short)
    return margins.finding([margins.above(reverse), margins.above(long)], shown, long)
