"""Our findings from the tournament."""

from typing import Any

import pandas as pd

from ctsl.analysis.stats import Estimate
from ctsl.engine.agents import Agent, MetaAgent
from ctsl.engine.loop import AgentLike
from ctsl_book.audit import claims, margins
from ctsl_book.audit.claims import Claims
from ctsl_book.hierarchy import tournament
from ctsl_book.hierarchy.priors import hierarchical
from ctsl_book.shared.words import listed

SIZE: dict[str, Any] = {"runs": 60, "worlds": 80, "sizes": [8], "map_runs": 40}
NEEDED = {"strength": 1, "sizes": SIZE["sizes"], "runs": SIZE["runs"], "world_runs": SIZE["worlds"]}
CLOSE = 10  # percent


def compare(regrets: pd.DataFrame) -> Claims:
    """From `tournament.regrets`."""
    worst = {agent: _largest(regrets[agent]) for agent in regrets}
    beyond = regrets.map(lambda e: margins.above(Estimate(e.value - CLOSE, e.se, e.df)))
    far = [_largest(beyond[agent]) for agent in beyond]
    shown = listed(f"{e.value:.0f}% for {agent}" for agent, e in worst.items())
    meta = tournament.in_random_grids(regrets)["meta"]
    near = [Estimate(CLOSE - e.value, e.se) for e in meta]
    found = {
        "no_winner": margins.finding(far, f"at worst, {shown}", worst["hierarchical"]),
        "meta_hedges": margins.finding(near, f"at worst, {_largest(meta):.1f}%", _largest(meta)),
    }
    return claims.judge("hierarchy", found)


def at_seed(seed: int) -> Claims:
    """The findings at the chapter's size and any seed."""
    return compare(tournament.regrets(tournament.play(_entrants, seed=seed, **SIZE)))


def _entrants(**settings: Any) -> dict[str, AgentLike]:
    return {
        "independent": Agent("independent", **settings),
        "joint": Agent("joint", **settings),
        "meta": MetaAgent(**settings),
        "hierarchical": Agent(hierarchical, **settings),
    }


def _largest(estimates: pd.Series) -> Estimate:
    return max(estimates, key=lambda estimate: estimate.value)
