"""One tournament for any agents, on the kinds of task that the book has met.

A *league* is a setting in which contests are held: hidden goals with agents that search on, hidden
goals with agents that stop, or the rooms.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ctsl.engine.loop import AgentLike
from ctsl.engine.task import Context, Task
from ctsl.paper.studies import ROOMS, study
from ctsl_book.map import landscape
from ctsl_book.map.landscape import FIXED
from ctsl_book.rooms import diabolical
from ctsl_book.shared import contrasts
from ctsl_book.worth import worlds as random

RANDOM = {kind: f"Random: {kind}" for kind in random.KINDS}
IN_ROOMS = "The rooms"

Entrants = Callable[..., Mapping[str, AgentLike]]  # makes the agents, given their settings


def play(
    entrants: Entrants, *, runs: int, worlds: int, sizes: Iterable[int], map_runs: int, seed: int
) -> pd.DataFrame:
    """A row for each ``league``, ``contest``, ``agent`` and ``run``."""

    def on_tasks(tasks: Mapping[str, Task], agents: object, count: int) -> pd.DataFrame:
        table = contrasts.quiet_sweep(tasks, agents, runs=count, seed=seed)
        return table.assign(contest=table["task"])

    def in_worlds(drawn: random.Worlds, agents: Mapping[str, AgentLike]) -> pd.DataFrame:
        table = random.race(drawn, agents, seed=seed)
        return table.assign(contest=table["kind"].map(RANDOM))

    simulations = {f"Simulation {n}": study(f"sim{n}").task for n in (1, 2)}
    between = {
        f"{crossed} of {contexts} crossed": task
        for (contexts, crossed), task in landscape.family(sizes).items()
        if 0 < crossed < contexts / 2
    }
    drawn = random.draw(worlds, seed)
    tables = []
    for stops, league in random.HABITS.items():
        agents = entrants(one_goal=stops)
        tables.append(on_tasks(simulations, agents, runs).assign(league=league))
        if between:
            tables.append(on_tasks(between, agents, map_runs).assign(league=league))
        tables.append(in_worlds(drawn, agents).assign(league=league))
    agents = entrants(**ROOMS)
    rooms = {"The paper's": study("rooms").task, "Matched": diabolical.build("AABBCC")}
    tables.append(on_tasks(rooms, agents, runs).assign(league=IN_ROOMS))
    tables.append(in_worlds(random_rooms(worlds, seed), agents).assign(league=IN_ROOMS))
    return pd.concat(tables, ignore_index=True)


def random_rooms(count: int, seed: int) -> random.Worlds:
    """Rows of six rooms, of packages and of parts. A new cluster's goal is any of the doors."""
    rng = np.random.default_rng([seed, 1])
    usual = study("rooms").task

    def row(kind: str) -> Task:
        seats = random.clusters(kind, rng, 6)
        doors = rng.choice(usual.labels, 6).tolist()
        keys = random.mappings(rng, 6)
        rooms = [Context(i, doors[g], keys[m]) for i, (g, m) in enumerate(seats)]
        return replace(usual, contexts=rooms)

    return {(kind, i): row(kind) for i in range(count) for kind in ("packages", "parts")}


def regrets(table: pd.DataFrame) -> pd.DataFrame:
    """Each agent's (a column) steps beyond the better fixed agent's, in percent, as estimates."""

    def contest(steps: pd.DataFrame) -> pd.Series:
        better = str(steps[FIXED].mean().idxmin())
        return pd.Series(
            {agent: contrasts.percent_more(steps, agent, better) for agent in steps.columns}
        )

    where = ["league", "contest"]
    return pd.DataFrame(contrasts.by_run(table, where).groupby(where, sort=False).apply(contest))


def in_random_grids(found: pd.DataFrame) -> pd.DataFrame:
    """The rows of `regrets` for the random worlds with hidden goals."""
    return found.query("league != @IN_ROOMS and contest.str.startswith('Random')")
