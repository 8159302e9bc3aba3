"""Checks for the chapter on where each strategy wins."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ctsl.engine.task import Task
from ctsl_book.exercises import close, function, require

__all__ = ["halfway", "worst_regret"]


def halfway(answer: Any) -> str:
    """A task of six contexts in which each of three mappings rules out one of three goals."""
    require(isinstance(answer, Task), "Pass a Task: wrap your list of contexts in Task(...).")
    contexts = answer.contexts
    require(len(contexts) == 6, f"The task has {len(contexts)} contexts, and should have 6.")
    for part in ("goal", "mapping"):
        uses = sorted(Counter(getattr(context, part) for context in contexts).values())
        require(uses == [2, 2, 2], f"Use three {part}s twice each. Yours are used {uses} times.")
    close(
        answer.mutual_information,
        np.log2(3) - 1,
        what="The mutual information",
        mistakes={"Each mapping settles the goal. It should leave two open.": np.log2(3)},
    )
    return "Three goals are log2(3) = 1.58 bits, and the mapping leaves 1 bit of that open."


def worst_regret(answer: Any) -> str:
    """``answer(means)`` is each agent's largest regret, from mean steps by task and agent."""
    means = pd.DataFrame(
        {"independent": [200.0, 420, 90], "joint": [260.0, 370, 100], "meta": [210.0, 366, 104]}
    )
    regret = means.sub(means[["independent", "joint"]].min(axis=1), axis=0)
    mistakes = {
        "That is the mean regret. Take the largest.": regret.mean(),
        "That is one number for each task. Take the largest for each agent.": regret.max(axis=1),
        "Compare agents within each task, and not an agent with itself.": means.max() - means.min(),
        "Measure from the better fixed agent, even where meta beats it.": (
            means.sub(means.min(axis=1), axis=0).max()
        ),
    }
    what = "For three small tasks, your result"
    close(function(answer)(means.copy()), regret.max(), what=what, mistakes=mistakes)
    return "The agent with the smallest of these is the minimax choice."
