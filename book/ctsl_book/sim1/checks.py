"""Checks for the chapter on Simulation 1."""

from typing import Any

import numpy as np
import pandas as pd

from ctsl.analysis import stats
from ctsl_book.exercises import close, function

__all__ = ["first_visit", "paired_t"]


def first_visit(answer: Any) -> str:
    """``answer(trials, agent)`` is the share of an agent's steps that first visits take."""
    trials = pd.DataFrame(
        {
            "agent": ["joint"] * 4 + ["flat"] * 4,
            "run": 0,
            "trial": [0, 1, 2, 3] * 2,
            "context": [0, 0, 1, 1] * 2,
            "visit": [1, 2, 1, 2] * 2,
            "steps": [30, 12, 50, 8, 41, 25, 19, 15],
        }
    )
    for agent, own in trials.groupby("agent"):
        first, total = own.query("visit == 1")["steps"], own["steps"].sum()
        mistakes = {
            "Visits are numbered from 1.": 0,
            "That is only the run's first trial. Each context has a first visit.": (
                own["steps"].iloc[0] / total
            ),
            "That is the share of trials. Add up their steps.": len(first) / len(own),
            "That is a mean number of steps, not a share.": first.mean(),
            "Give a fraction from 0 to 1.": 100 * first.sum() / total,
            "That mixes the agents: keep only this agent's rows.": (
                trials.query("visit == 1")["steps"].sum() / trials["steps"].sum()
            ),
        }
        got, what = function(answer)(trials.copy(), agent), f"For a small table, {agent}'s share"
        close(got, first.sum() / total, what=what, mistakes=mistakes)
    return "First visits are only a quarter of the trials. Try it on published.trials."


def paired_t(answer: Any) -> str:
    """``answer(a, b)`` is the paired t statistic of ``a - b``."""
    a, b = np.array([250.0, 281, 236, 301, 262]), np.array([231.0, 255, 229, 270, 249])
    t = stats.difference(a, b, paired=True).t
    mistakes = {
        "That is the unpaired t. Subtract run by run first.": stats.difference(a, b).t,
        "Use the sample SD: std(ddof=1).": t * np.sqrt(a.size / (a.size - 1)),
        "Divide by the standard error: the SD over the root of n.": t / np.sqrt(a.size),
        "Subtract b from a.": -t,
    }
    close(function(answer)(a, b), t, what="For five pairs of runs, your t", mistakes=mistakes)
    return "Pairing cancels the luck that the two agents share."
