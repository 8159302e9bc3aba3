"""Learning curves, run by run, so that intervals and paired tests can be taken over runs.

Each table has a column per agent. Its index is the curve's x value and then the run, so
``steps_by_visit(results).loc[1]`` holds the first visits, with a row per run.
"""

import pandas as pd

from ctsl.engine import checks
from ctsl.running.results import Results

LAST_STEP = 40  # of a context, in the mapping's curve: as far as Figs 2C and 3C go


def total_steps(results: Results) -> pd.DataFrame:
    """The steps of a whole run. The index is the run alone."""
    return _by_agent(_checked(results).runs, "steps")


def steps_by_visit(results: Results) -> pd.DataFrame:
    """Steps in a trial by its visit, averaged over a run's contexts."""
    return _by_agent(_checked(results).trials, "steps", "visit")


def cumulative_steps(results: Results) -> pd.DataFrame:
    """Steps taken so far, by the number of trials done."""
    trials = _checked(results).trials
    so_far = trials.groupby(["agent", "run"])["steps"].cumsum()
    return _by_agent(trials.assign(steps=so_far, done=trials["trial"] + 1), "steps", "done")


def kl_reward(results: Results) -> pd.DataFrame:
    """The reward estimate's divergence in bits, averaged over a run's steps in each visit."""
    trial = ["agent", "run", "trial"]
    steps = _steps(results, *trial, "kl_reward").merge(results.trials[[*trial, "visit"]], on=trial)
    return _by_agent(steps, "kl_reward", "visit")


def kl_mapping(results: Results) -> pd.DataFrame:
    """The mapping estimate's divergence in bits, by the steps already taken in the context."""
    steps = _steps(results, "agent", "run", "context", "kl_mapping")
    steps["step"] = steps.groupby(["agent", "run", "context"]).cumcount()
    return _by_agent(steps[steps["step"] <= LAST_STEP], "kl_mapping", "step")


def _checked(results: Results) -> Results:
    return checks.instance("results", results, Results)


def _steps(results: Results, *columns: str) -> pd.DataFrame:
    """Some columns of the steps, without the agents that have no value for them."""
    return _checked(results).steps.reindex(columns=list(columns)).dropna()


def _by_agent(rows: pd.DataFrame, value: str, *x: str) -> pd.DataFrame:
    means = rows.groupby([*x, "run", "agent"])[value].mean().unstack("agent")
    return means.reindex(columns=rows["agent"].unique())
