"""The paper's numbers and claims for the diabolical rooms (Fig 4)."""

import math
from collections.abc import Mapping
from functools import partial
from itertools import pairwise, permutations

import pandas as pd

from ctsl.analysis import stats
from ctsl.paper.studies import study
from ctsl.running.results import Results
from ctsl.running.simulation import simulate
from ctsl_book.audit import claims, margins
from ctsl_book.audit.claims import Claims
from ctsl_book.audit.comparisons import RUNS, gap
from ctsl_book.audit.verdicts import Finding
from ctsl_book.rooms.diabolical import COSTS, Growth, build, costs, way_back
from ctsl_book.shared.contrasts import quiet_sweep, ratio
from ctsl_book.shared.words import listed

PAPER = {
    "runs": RUNS,
    "size": 6,
    "growth_runs": 100,  # the authors made 25, too few to tell the two laws of growth apart
    "largest": 12,
    "most_rooms": 27,
    "alpha": 1,
    "beta": 5,
    "gamma": 0.8,
}
RATIOS = {a: claims.rows("rooms")[f"ratio.{a}"]["printed"] for a in ("joint", "independent")}
LAWS = {"area": "exponential", "rooms": "linear"}
FITS = 10  # of the exponential law: five curves, in two units


def compare(race: Results, others: pd.DataFrame, growths: Mapping[str, Growth]) -> Claims:
    """The section's claims. Each is judged in door entries, and again in key presses.

    ``others`` is a sweep of the tasks "matched", "alternating" and "interleaved". ``growths`` has
    the keys "area", "rooms" and, for the independent agent in larger matched rooms, "matched".
    """
    entries, presses = (_races(race, others, cost) | _growth(growths, cost) for cost in COSTS)
    return claims.judge("rooms", entries | {"compounding": _compounding(race)}, presses)


def at_seed(seed: int) -> Claims:
    """The claims at the paper's settings and any seed."""
    rooms = study("rooms")
    two = {name: rooms.agents[name] for name in ("independent", "joint")}
    run = partial(quiet_sweep, seed=seed, max_steps=8000)
    race = simulate(
        rooms.task, rooms.agents, runs=RUNS, seed=seed, max_steps=8000, record_steps=False
    )
    others = [
        run({"interleaved": build("AAAAAA", "123123")}, two["joint"], runs=RUNS),
        run({"alternating": build("ABABAB")}, rooms.agents, runs=RUNS),
        run({"matched": build("AABBCC")}, two, runs=RUNS),
    ]
    larger = {side**2: study("rooms", size=side).task for side in range(3, 13)}
    longer = {count: study("rooms", rooms=count, size=5).task for count in range(3, 28, 3)}
    matched = {side**2: build("AABBCC", size=side) for side in (3, 8, 12)}
    growths = {
        "area": Growth(run(larger, two, runs=100)),
        "rooms": Growth(run(longer, two, runs=100)),
        "matched": Growth(run(matched, two["independent"], runs=25)),
    }
    return compare(race, pd.concat(others), growths)


def _races(race: Results, others: pd.DataFrame, cost: str) -> claims.Measured:
    papers = costs(race.runs, cost)
    found: claims.Measured = {}
    other = {name: costs(runs, cost) for name, runs in others.groupby("task")}
    for a, b in permutations(papers.columns, 2):
        found[f"faster.{a}_{b}"] = gap(papers, a, b)
        found[f"changing_door.{a}_{b}"] = gap(other["alternating"], a, b)
    return found | {
        **{f"ratio.{agent}": (ratio(papers, "flat", agent), len(papers)) for agent in RATIOS},
        "joint_can_win": gap(other["matched"], "joint", "independent"),
        "order": stats.difference(papers["joint"], other["interleaved"]["joint"], paired=True),
    }


def _growth(growths: Mapping[str, Growth], cost: str) -> claims.Measured:
    found: claims.Measured = {"any_strategy": _any_strategy(growths, cost)}
    for name, law in LAWS.items():
        growth = growths[name]
        found[f"{name}.faster"] = growth.faster(cost, law)
        for agent in growth.runs["agent"].unique():
            found[f"{name}.grows.{agent}"] = growth.fits[cost, agent, law].rate
            found[f"{name}.{law}.{agent}"] = _follows(growth, cost, agent, law)
    return found


def _follows(
    growth: Growth, cost: str, agent: str, law: str, level: float = claims.SIGNIFICANT
) -> Finding:
    """Whether a law fits better than the other, and the cost has risen by the middle task."""
    lead = growth.lead(cost, agent, law)
    points = growth.runs[growth.runs["agent"] == agent].pivot_table(cost, "run", "task")
    rise = stats.mean(points.iloc[:, points.shape[1] // 2] - points.iloc[:, 0])
    shown = f"lead: {claims.tested(lead)}; rise by the middle: {rise:.1f}"
    return margins.finding([margins.above(lead, level), rise], shown, lead)


def _compounding(race: Results) -> Finding:
    ways = way_back(race).reindex(columns=["flat"])["flat"].dropna()
    prices = [stats.mean(own) for _, own in ways.groupby("room") if len(own) > 1]
    rises = [stats.Estimate(b.value - a.value, math.hypot(a.se, b.se)) for a, b in pairwise(prices)]
    shown = f"{listed(round(price.value) for price in prices) or 'no'} key presses"
    every_room = len(prices) == len(race.task.contexts)
    return margins.finding(rises, shown) if every_room else Finding(False, shown)


def _any_strategy(growths: Mapping[str, Growth], cost: str) -> Finding:
    """Whether each agent has at least one curve that follows the exponential law."""
    best = []
    wins = []
    for agent in ("independent", "joint"):
        curves = [
            _follows(growth, cost, agent, "exponential", claims.SIGNIFICANT / FITS)
            for growth in growths.values()
            if (cost, agent, "exponential") in growth.fits
        ]
        clearance = max(min(margin.t for margin in curve.margins) for curve in curves)
        best.append(stats.Estimate(clearance, 1))  # in standard errors
        wins.append(f"{agent} in {sum(curve.holds for curve in curves)} of {len(curves)}")
    return margins.finding(best, listed(wins))
