"""Learning curves, run by run, so that intervals and paired tests can be taken over runs.

Each table has a column per agent. Its index is the curve's x value and then the run, so
``at(steps_by_visit(results), 1)`` holds the first visits, with a row per run.
"""

import numpy as np
import pandas as pd

from ctsl.engine import checks
from ctsl.running.results import Results

LAST_STEP = 40  # of a context, in the mapping's curve: as far as Figs 2C and 3C go
MET_BEFORE = ("Neither", "Goal only", "Mapping only", "Both, apart", "Both, together")


def total_steps(results: Results) -> pd.DataFrame:
    """The steps of a whole run. The index is the run alone."""
    runs = _checked(results).runs
    return runs.pivot(index="run", columns="agent", values="steps")[runs["agent"].unique()]


def steps_by_visit(results: Results) -> pd.DataFrame:
    """Steps in a trial, by its visit."""
    return pool(_checked(results).trials, "steps", by="visit")


def cumulative_steps(results: Results) -> pd.DataFrame:
    """Steps taken so far, by the number of trials done."""
    trials = _checked(results).trials
    so_far = trials.groupby(["agent", "run"])["steps"].cumsum()
    return pool(trials.assign(steps=so_far, done=trials["trial"] + 1), "steps", by="done")


def first_visits(results: Results) -> pd.DataFrame:
    """Steps in a first visit, by whether the context's goal and mapping had been met before."""
    first = _checked(results).trials.query("visit == 1")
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


def kl_reward(results: Results) -> pd.DataFrame:
    """The reward estimate's divergence in bits, over all the steps of each visit."""
    trial = ["agent", "run", "trial"]
    steps = _steps(results, *trial, "kl_reward").merge(results.trials[[*trial, "visit"]], on=trial)
    return pool(steps, "kl_reward", by="visit")


def kl_mapping(results: Results) -> pd.DataFrame:
    """The mapping estimate's divergence in bits, by the steps already taken in the context."""
    steps = _steps(results, "agent", "run", "context", "kl_mapping")
    steps["step"] = steps.groupby(["agent", "run", "context"]).cumcount()
    return pool(steps[steps["step"] <= LAST_STEP], "kl_mapping", by="step")


def overall(curve: pd.DataFrame) -> pd.DataFrame:
    """A curve's mean height in each run. A point that a run never reached counts as the mean."""
    means = curve.groupby(level=0).mean()
    return curve.sub(means, level=0).groupby("run").sum() / means.count() + means.mean()


def at(curve: pd.DataFrame, x: int) -> pd.DataFrame:
    """One point of a curve, with a row per run."""
    return curve.loc[[x]].droplevel(0)


def _checked(results: Results) -> Results:
    return checks.instance("results", results, Results)


def _steps(results: Results, *columns: str) -> pd.DataFrame:
    """Some columns of the steps, without the agents that have no value for them."""
    if not hasattr(_checked(results), "steps"):
        raise ValueError("results must be from simulate with record_steps=True")
    return results.steps.reindex(columns=list(columns)).dropna()


def pool(rows: pd.DataFrame, value: str, *, by: str) -> pd.DataFrame:
    """The mean of ``value`` over all rows, split into one number per run.

    If every run has as many rows, that is the run's own mean. If not, its distance from the pooled
    mean is scaled by its number of rows. The numbers then still average to the pooled mean, and
    their standard error is that of a ratio, by the delta method.
    """
    runs = rows.groupby([by, "run", "agent"])[value].agg(["sum", "count"])
    typical = runs.groupby([by, "agent"]).transform("mean")
    pooled = typical["sum"] / typical["count"]
    values = pooled + (runs["sum"] - pooled * runs["count"]) / typical["count"]
    return values.unstack("agent").reindex(columns=rows["agent"].unique())
