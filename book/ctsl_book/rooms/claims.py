"""The paper's numbers and claims for the diabolical rooms (Fig 4)."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import pairwise

import pandas as pd

from ctsl.analysis import stats
from ctsl.paper.studies import study
from ctsl.running.results import Results
from ctsl.running.simulation import simulate
from ctsl.running.sweeps import sweep
from ctsl_book.audit import claims, margins
from ctsl_book.audit.claims import Claim, Claims
from ctsl_book.audit.comparisons import RUNS, gap
from ctsl_book.audit.verdicts import Basis, Verdict
from ctsl_book.rooms.diabolical import COSTS, Growth, build, costs, ratio, way_back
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
RATIOS = {"joint": "1.9", "independent": "4.5"}  # the flat agent's cost over each agent's
WINS = [("independent", "joint"), ("independent", "flat"), ("joint", "flat")]
TEXT = "Simulation 3"
UNITS = Basis("in door entries, as plotted", "in key presses, as written", Verdict.MEASURE_ONLY)
LEAD = (
    "This is the stated law's log likelihood minus the other's, of linear and exponential. The "
    "paper makes no such test, and the better of the two need not fit well."
)


def compare(race: Results, others: pd.DataFrame, growths: Mapping[str, Growth]) -> Claims:
    """The section's claims. Each is judged in door entries, and again in key presses.

    ``others`` is a sweep of the tasks "matched", "alternating" and "interleaved". ``growths`` has
    the keys "area", "rooms" and, for the independent agent in larger matched rooms, "matched".
    """
    return Claims(
        [
            *_race(race),
            _compounding(race),
            *_growth(growths["area"], "area", "a room's area", "exponential", "C"),
            *_growth(growths["rooms"], "rooms", "the number of rooms", "linear", "D"),
            *_other_rooms(race.runs, dict(list(others.groupby("task")))),
            _any_strategy(growths),
            claims.untestable(
                "rooms.options",
                f"Results, and {TEXT}",
                "Independent clustering can transfer faster than standard hierarchical methods.",
                printed="more rapid transfer",
                reason="The paper argues this for the options framework, but specifies no such "
                "agent to race. The flat and joint agents are its only rivals.",
            ),
        ]
    ).on(UNITS)


def at_seed(seed: int) -> Claims:
    """The claims at the paper's settings and any seed."""
    rooms = study("rooms")
    two = {name: rooms.agents[name] for name in ("independent", "joint")}
    run = partial(sweep, seed=seed, max_steps=8000)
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


def _above_zero(
    id: str,
    where: str,
    statement: str,
    *,
    found: Callable[[str], stats.Estimate],
    printed: str,
    note: str = "",
) -> Claim:
    """The claim that an estimate is above zero, for each of the two costs."""
    ours, text = map(found, COSTS)
    return claims.ordering(id, where, statement, ours=ours, text=text, printed=printed, note=note)


def _saving(runs: pd.DataFrame, better: str, worse: str) -> Callable[[str], stats.Estimate]:
    return lambda cost: gap(costs(runs, cost), better, worse)


def _race(race: Results) -> Iterator[Claim]:
    where = f"{TEXT}, Fig 4B"
    for better, worse in WINS:
        yield _above_zero(
            f"rooms.faster.{better}_{worse}",
            where,
            f"In six 6 × 6 rooms the {better} agent does better than the {worse} agent.",
            found=_saving(race.runs, better, worse),
            printed="fewer steps",
        )
    for agent, printed in RATIOS.items():
        ours, text = (ratio(costs(race.runs, cost), "flat", agent) for cost in COSTS)
        yield claims.estimate(
            f"rooms.ratio.{agent}",
            where,
            f"The flat agent's cost is {printed} times the {agent} agent's.",
            printed=printed,
            printed_se=ours.se * math.sqrt((ours.df + 1) / RUNS),
            ours=ours,
            text=text,
            note="A ratio of means: of door entries as the authors computed it, and of key "
            "presses as the text describes it.",
        )


def _compounding(race: Results) -> Claim:
    ways = way_back(race).reindex(columns=["flat"])["flat"].dropna()
    prices = [stats.mean(own) for _, own in ways.groupby("room") if len(own) > 1]
    rises = [stats.Estimate(b.value - a.value, math.hypot(a.se, b.se)) for a, b in pairwise(prices)]
    shown = f"{listed(round(price.value) for price in prices) or 'no'} key presses"
    every_room = len(prices) == len(race.task.contexts)
    return claims.condition(
        "rooms.compounding",
        TEXT,
        "Trying a door costs more in each room than in the one before.",
        printed="increases with each room",
        criterion="the mean way back from a wrong door is longer in every later room",
        ours=margins.finding(rises, shown) if every_room else (False, shown),
        note="For the flat agent, which tries doors in every room.",
    )


def _growth(growth: Growth, name: str, x: str, law: str, panel: str) -> Iterator[Claim]:
    where = f"{TEXT}, Fig 4{panel}"

    def rate(cost: str, agent: str) -> stats.Estimate:
        return growth.fits[cost, agent, law].rate

    for agent in ("independent", "joint"):
        yield _above_zero(
            f"rooms.{name}.grows.{agent}",
            where,
            f"The {agent} agent's cost grows with {x}.",
            found=partial(rate, agent=agent),
            printed="increased costs",
            note=f"The rate of the {law} law.",
        )
        yield _above_zero(
            f"rooms.{name}.{law}.{agent}",
            where,
            f"The {agent} agent's growth with {x} is {law}.",
            found=partial(growth.lead, agent=agent, law=law),
            printed=law,
            note=LEAD,
        )
    yield _above_zero(
        f"rooms.{name}.faster",
        where,
        f"The joint agent's cost grows faster with {x} than the independent agent's.",
        found=partial(growth.faster, law=law),
        printed=f"a faster {law} rate",
        note=f"The gap between the two rates of the {law} law.",
    )


def _any_strategy(growths: Mapping[str, Growth]) -> Claim:
    tests = [
        (agent, growth.lead(cost, agent, law))
        for growth in growths.values()
        for cost, agent, law in growth.fits
        if law == "exponential"
    ]
    best, wins = [], []
    for agent in ("independent", "joint"):
        level = claims.SIGNIFICANT / len(tests)
        own = [margins.above(lead, level) for whose, lead in tests if whose == agent]
        best.append(stats.Estimate(max(margin.t for margin in own), 1))  # in standard errors
        wins.append(f"{agent} in {sum(margin.value > 0 for margin in own)} of {len(own)}")
    return claims.condition(
        "rooms.any_strategy",
        TEXT,
        "Either fixed strategy can face costs that grow exponentially.",
        printed="asserted",
        criterion="for each agent, the exponential law leads in at least one of this chapter's "
        f"fits, with p < {claims.SIGNIFICANT} / {len(tests)}",
        ours=margins.finding(best, listed(wins)),
        note="Door entries and key presses both count, since one example is enough.",
    )


def _other_rooms(race: pd.DataFrame, others: Mapping[object, pd.DataFrame]) -> Iterator[Claim]:
    yield _above_zero(
        "rooms.joint_can_win",
        TEXT,
        "If each mapping predicts its door, the joint agent does better than the independent one.",
        found=_saving(others["matched"], "joint", "independent"),
        printed="asserted",
        note="Doors AABBCC.",
    )
    for better, worse in WINS:
        yield _above_zero(
            f"rooms.changing_door.{better}_{worse}",
            TEXT,
            f"If the door changes between rooms, the {better} agent still beats the {worse} agent.",
            found=_saving(others["alternating"], better, worse),
            printed="the same conclusions apply",
            note="The paper names no such rooms. We use doors ABABAB, which, like the paper's, "
            "are unrelated to the mappings. That is hard on the joint agent, as Simulation 1 is.",
        )

    def saved(cost: str) -> stats.Estimate:
        before, after = (costs(runs, cost)["joint"] for runs in (race, others["interleaved"]))
        return stats.difference(before, after, paired=True)

    yield _above_zero(
        "rooms.order",
        TEXT,
        "The order of the rooms affects the cost.",
        found=saved,
        printed="asserted",
        note="What the joint agent saves when the mappings come as 123123, not 112233.",
    )
