"""The package's learning curves, and the other run-by-run tables that the chapters need."""

import numpy as np
import pandas as pd

from ctsl.analysis.curves import cumulative_steps, kl_mapping, kl_reward, pool, steps_by_visit
from ctsl.running.results import Results

__all__ = ["cumulative_steps", "kl_mapping", "kl_reward", "pool", "steps_by_visit"]

MET_BEFORE = ("Neither", "Goal only", "Mapping only", "Both, apart", "Both, together")


def total_steps(results: Results) -> pd.DataFrame:
    """The steps of a whole run. The index is the run alone."""
    runs = results.runs
    return runs.pivot(index="run", columns="agent", values="steps")[runs["agent"].unique()]


def first_visits(results: Results) -> pd.DataFrame:
    """Steps in a first visit, by whether the context's goal and mapping had been met before."""
    first = results.trials.query("visit == 1")
    contexts = {context.name: context for context in results.task.contexts}
    first = first.assign(
        goal=first["context"].map(lambda name: contexts[name].goal),
        mapping=first["context"].map(lambda name: contexts[name].mapping),
    )
    goal, mapping, pair = (
        first.duplicated(["agent", "run", *parts]).astype(int)
        for parts in (["goal"], ["mapping"], ["goal", "mapping"])
    )
    met = np.take(MET_BEFORE, goal + 2 * mapping + pair)
    return pool(first.assign(met=met), "steps", by="met").reindex(MET_BEFORE, level=0)


def overall(curve: pd.DataFrame) -> pd.DataFrame:
    """A curve's mean height in each run. A point that a run never reached counts as the mean."""
    means = curve.groupby(level=0).mean()
    return curve.sub(means, level=0).groupby("run").sum() / means.count() + means.mean()


def at(curve: pd.DataFrame, x: int) -> pd.DataFrame:
    """One point of a curve, with a row per run."""
    return curve.loc[[x]].droplevel(0)
