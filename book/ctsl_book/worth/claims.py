"""Our findings on what clustering is worth."""

import pandas as pd

from ctsl.analysis import stats
from ctsl.engine.agents import Agent
from ctsl.paper.studies import study
from ctsl.running.sweeps import sweep
from ctsl_book.audit import claims, margins
from ctsl_book.audit.claims import Claims
from ctsl_book.audit.verdicts import Finding
from ctsl_book.shared import contrasts
from ctsl_book.shared.words import listed
from ctsl_book.worth import savings, worlds

SIZE = {"runs": 150, "world_runs": 80}  # one run in each world of a kind


def compare(table: pd.DataFrame, totals: pd.DataFrame) -> Claims:
    """From the runs in random worlds, and in the two simulations, with and without ``one_goal``."""
    saved = savings.in_worlds(table)
    steps = contrasts.by_run(table, ["one_goal", "kind"]).sort_index()
    novel = contrasts.by_run(table.query("one_goal and kind == 'novel'"), [])
    gap = steps["joint"] - steps["independent"]
    found = {
        "saves.searching": _right_agents_save(saved, False, 100 / 3),
        "saves.stopping": _right_agents_save(saved, True, 100 / 4),
        "unequal": stats.difference(gap[False, "parts"], -gap[False, "packages"]),
        "novel": contrasts.percent_more(novel, "independent", "flat"),
        "needless": _needless(totals),
    }
    return claims.judge("worth", found)


def at_seed(seed: int) -> Claims:
    """The findings at the chapter's size and any seed."""
    agents = {kind: Agent(kind) for kind in ("flat", "independent", "joint")}
    habits = {"one_goal": [False, True]}
    table = worlds.race(worlds.draw(SIZE["world_runs"], seed), agents, habits, seed=seed)
    tasks = {f"Simulation {n}": study(f"sim{n}").task for n in (1, 2)}
    del agents["joint"]
    return compare(table, sweep(tasks, agents, habits, runs=SIZE["runs"], seed=seed))


def _right_agents_save(saved: pd.DataFrame, one_goal: bool, least: float) -> Finding:
    right = [saved[agent][one_goal, kind] for kind, agent in savings.RIGHT.items()]
    shown = "{:.0f}% in worlds of packages, and {:.0f}% in worlds of parts".format(*right)
    beyond = [margins.above(stats.Estimate(e.value - least, e.se, e.df)) for e in right]
    return margins.finding(beyond, shown, right[0])


def _needless(totals: pd.DataFrame) -> Finding:
    steps = contrasts.by_run(totals, ["one_goal", "task"]).sort_index()
    lead = steps["flat"] - steps["independent"]
    beyond_half = contrasts.estimates(lead[False] / 2 - lead[True])
    means = lead.groupby(["task", "one_goal"]).mean().unstack()
    shown = listed(f"from {on:z.0f} steps to {stop:z.0f}" for on, stop in means.to_numpy())
    return margins.finding(map(margins.above, beyond_half), shown, beyond_half.iloc[0])
