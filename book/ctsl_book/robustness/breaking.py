"""The two places where the model breaks: keys that slip, and a large alpha."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from ctsl.analysis.stats import Estimate
from ctsl.engine.agents import Agent
from ctsl.engine.grid import LETTERS, MOVES
from ctsl.engine.task import Task
from ctsl.running.results import Results
from ctsl_book.shared import contrasts
from ctsl_book.worth import worlds

LIKELIHOODS = ["plug-in", "marginal"]
WINNERS = {"Simulation 1": "independent", "Simulation 2": "joint"}
CLUSTERING = {"independent": Agent("independent"), "joint": Agent("joint")}
MAX_STEPS = 2000  # about four times a usual run


def slipping(tasks: Mapping[str, Task], slips: Iterable[float]) -> dict[tuple[str, float], Task]:
    return {(name, slip): replace(tasks[name], slip=slip) for name in tasks for slip in slips}


def both_ways(
    tasks: Mapping[Any, Task], grid: Mapping[str, list[float]], *, runs: int, seed: int
) -> pd.DataFrame:
    """A sweep of the three agents under each likelihood. The flat agent is run only once."""
    options = {"runs": runs, "seed": seed, "max_steps": MAX_STEPS}
    table = contrasts.quiet_sweep(tasks, CLUSTERING, {"likelihood": LIKELIHOODS, **grid}, **options)
    flat = contrasts.quiet_sweep(tasks, Agent("flat"), **options)
    settings = table[["likelihood", *grid]].drop_duplicates()
    return pd.concat([flat.merge(settings, how="cross"), table], ignore_index=True)


def over_slips(
    tasks: Mapping[str, Task], slips: Iterable[float], *, runs: int, seed: int
) -> pd.DataFrame:
    """`both_ways` in each task at each ``slip``, which becomes a column."""
    table = both_ways(slipping(tasks, slips), {}, runs=runs, seed=seed)
    table[["task", "slip"]] = table["task"].tolist()
    return table.astype({"slip": float})


def in_packages(count: int, seed: int) -> pd.DataFrame:
    """The two clustering agents in random worlds of packages, with one slip in ten."""
    drawn = worlds.draw(count, seed, ["packages"], slip=0.1)
    grid = {"likelihood": LIKELIHOODS}
    return worlds.race(drawn, CLUSTERING, grid, seed=seed, max_steps=MAX_STEPS)


def lead_kept(by_alpha: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """The share of its lead over the flat agent at alpha = 1 that each winner keeps.

    It compares medians, since a rare run that never finishes would decide a mean.
    """
    steps = by_alpha.pivot_table("steps", "alpha", ["task", "agent", "likelihood"], "median")
    leads = {task: steps[task]["flat"] - steps[task][agent] for task, agent in WINNERS.items()}
    return pd.DataFrame({task: lead.loc[alpha] / lead.loc[1.0] for task, lead in leads.items()})


def joints_lead(by_slip: pd.DataFrame, likelihood: str, slip: float) -> Estimate:
    """The steps that the joint agent saves over the independent one in Simulation 2."""
    leads = contrasts.advantage(by_slip, ["task", "likelihood", "slip"]).to_dict()
    return leads["Simulation 2", likelihood, slip]


def clusters_used(results: Results, column: str) -> pd.Series:
    """How many clusters each agent is using on its last visits to the contexts, on average."""
    last = results.steps.groupby(["agent", "run", "context"])[column].last()
    share = 1 / (last.str.count(r"\+") + 1)  # of its cluster, for each context
    return share.groupby(["agent", "run"]).sum().groupby("agent").mean()


def trapped(results: Results) -> pd.Series:
    """For each unfinished run, whether a move's own key is untried, and only others have made it.

    That is judged in the context in which the run was stopped.
    """
    stopped = results.steps.merge(results.runs.query("not finished")[["agent", "run"]])
    mappings = {context.name: context.mapping for context in results.task.contexts}
    names = dict(zip(LETTERS, MOVES, strict=True))

    def is_trapped(steps: pd.DataFrame) -> bool:
        context = steps["context"].iloc[-1]
        here = steps[steps["context"] == context]
        with_own_key = {names[mappings[context][key]] for key in here["key"]}
        return bool(set(here["move"]) - with_own_key)

    return pd.Series([is_trapped(steps) for _, steps in stopped.groupby("run")], dtype=bool)
