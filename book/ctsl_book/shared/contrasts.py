"""Compare agents, or settings, run by run across a sweep.

A ``table`` here is what ``sweep`` or `one_at_a_time` returns, and ``by`` names the columns that
tell its conditions apart. Runs with the same number share their trials and dice, so every
comparison is paired.
"""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, product
from typing import Any

import pandas as pd

from ctsl.analysis import stats
from ctsl.engine.agents import MetaAgent
from ctsl.engine.loop import AnyAgent
from ctsl.engine.task import Task
from ctsl.running.sweeps import sweep
from ctsl_book.audit.claims import SIGNIFICANT

CLUSTERING = {"alpha", "inference", "likelihood", "prune_ratio"}  # nothing to the flat agent


def quiet_sweep(*arguments: Any, **options: Any) -> pd.DataFrame:
    """``sweep`` without its warning of runs cut short, for a chapter that counts them itself."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* runs were cut short", UserWarning)
        return sweep(*arguments, **options)


def one_at_a_time(
    tasks: Mapping[str, Task],
    agents: Mapping[str, AnyAgent],
    changes: Mapping[str, Mapping[str, Any]],
    *,
    runs: int,
    seed: int,
) -> pd.DataFrame:
    """Like ``sweep``, but for named changes to the agents' settings, each made on its own.

    The column ``change`` holds the name. An agent that a change leaves as it was is not run again.
    """
    wanted = {(c, name): _changed(agents[name], changes[c]) for c, name in product(changes, agents)}
    ids = {agent: str(i) for i, agent in enumerate(dict.fromkeys(wanted.values()))}
    table = sweep(tasks, {i: agent for agent, i in ids.items()}, runs=runs, seed=seed)
    done = dict(list(table.groupby(["task", "agent"])))
    parts = [
        done[task, ids[agent]].assign(change=change, agent=name)
        for task, ((change, name), agent) in product(tasks, wanted.items())
    ]
    return pd.concat(parts, ignore_index=True)


def by_run(
    table: pd.DataFrame, by: Sequence[str], across: str = "agent", *, cost: str = "steps"
) -> pd.DataFrame:
    """A cost, with a row for each condition and run, and a column for each value of ``across``."""
    return wide(table.groupby([*by, "run", across], sort=False)[cost].mean())


def wide(found: pd.Series) -> pd.DataFrame:
    """The last level of the index as columns. Rows and columns stay in the order first met."""
    index: Any = found.index
    return found.unstack().reindex(index=index.droplevel(-1).unique(), columns=index.unique(-1))


def estimates(values: pd.Series) -> pd.Series:
    """For a column of `by_run`, or a difference of two, the mean in each condition."""
    conditions = [level for level in values.index.names if level != "run"]
    return values.groupby(conditions, sort=False).agg(stats.mean)


def ratio(table: pd.DataFrame, agent: str, other: str) -> stats.Estimate:
    """One agent's mean cost over another's, with the delta method's error for paired runs."""
    value = table[agent].mean() / table[other].mean()
    return stats.mean(value + (table[agent] - value * table[other]) / table[other].mean())


def percent_more(table: pd.DataFrame, agent: str, other: str) -> stats.Estimate:
    """The same `ratio`, as the percentage by which it is above 1."""
    found = ratio(table, agent, other)
    return stats.Estimate(100 * (found.value - 1), 100 * found.se, found.df)


def advantage(table: pd.DataFrame, by: Sequence[str]) -> pd.Series:
    """The steps that the joint agent saves over the independent one, in each condition."""
    steps = by_run(table, by)
    return estimates(steps["independent"] - steps["joint"])


def effects(table: pd.DataFrame, baseline: str) -> pd.Series:
    """The steps that each change adds to the one called ``baseline``, by change, task and agent."""
    steps = by_run(table, ["task", "agent"], across="change")
    before = steps.pop(baseline)
    return pd.concat({name: estimates(steps[name] - before) for name in steps}, names=["change"])


def largest(added: pd.Series) -> str:
    """The largest in size of one change's `effects`, in words."""
    task, agent = max(added.index, key=lambda at: abs(added[at].value))
    if not any(effect.value or effect.se for effect in added):
        return "0, as every run takes as many steps as before"
    return f"{added[task, agent]:+z.1f}, for the {agent} agent in {task}"


def winner(lead: stats.Estimate) -> str:
    """Who wins, given joint's `advantage`: "joint", "independent" or, if in doubt, "neither"."""
    if lead.p >= SIGNIFICANT:
        return "neither"
    return "joint" if lead.value > 0 else "independent"


def rankings(table: pd.DataFrame, by: Sequence[str]) -> pd.Series:
    """The agents from fewest steps to most in each condition, as in "joint < flat ≈ independent".

    "≈" joins neighbours that a paired test cannot tell apart, and "=" those equal in every run.
    """

    def ranked(steps: pd.DataFrame) -> str:
        order = steps.mean().sort_values(kind="stable").index
        gaps = [stats.mean(steps[b] - steps[a]) for a, b in pairwise(order)]
        signs = ["", *(" < " if g.p < SIGNIFICANT else " ≈ " if g.se else " = " for g in gaps)]
        return "".join(sign + agent for sign, agent in zip(signs, order, strict=True))

    return by_run(table, by).groupby(list(by), sort=False).apply(ranked)


def caveat(*tables: pd.DataFrame) -> str:
    """A sentence on whether any run met the step limit, or the cap on partitions."""
    runs = pd.concat(tables)
    cut, capped = (~runs["finished"]).sum(), runs["capped"].sum()
    if not cut and not capped:
        return "Every run finished, and none met the cap on the number of partitions."
    return (
        f"Of {len(runs):,} runs, {cut:,} were stopped at the step limit and count with the steps "
        f"that they had taken, and {capped:,} met the cap on the number of partitions."
    )


def _changed(agent: AnyAgent, settings: Mapping[str, Any]) -> AnyAgent:
    """The agent with those of the settings that can make a difference to it."""
    if isinstance(agent, MetaAgent):
        idle = {"update"} if agent.rule == "bayes" else set()
    else:
        idle = CLUSTERING if agent.clustering == "flat" else set()
    return replace(agent, **{name: value for name, value in settings.items() if name not in idle})
