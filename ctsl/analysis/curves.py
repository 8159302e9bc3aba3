"""Learning curves, run by run, so that intervals and paired tests can be taken over runs.

Each table has a column per agent. Its index is the curve's x value and then the run.
"""

import pandas as pd

from ctsl.engine import checks
from ctsl.running.results import Results

LAST_STEP = 40  # of a context, in the mapping's curve: as far as Figs 2C and 3C go


def steps_by_visit(results: Results) -> pd.DataFrame:
    """Steps in a trial, by its visit."""
    return pool(checks.instance("results", results, Results).trials, "steps", by="visit")


def cumulative_steps(results: Results) -> pd.DataFrame:
    """Steps taken so far, by the number of trials done."""
    trials = checks.instance("results", results, Results).trials
    so_far = trials.groupby(["agent", "run"])["steps"].cumsum()
    return pool(trials.assign(steps=so_far, done=trials["trial"] + 1), "steps", by="done")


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


def _steps(results: Results, *columns: str) -> pd.DataFrame:
    """Some columns of the steps, without the agents that have no value for them."""
    if not hasattr(checks.instance("results", results, Results), "steps"):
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
