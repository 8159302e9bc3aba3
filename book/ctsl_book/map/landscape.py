"""A map of tasks, by their number of contexts and their mutual information.

Everything is per context, so that tasks of different lengths can share a scale.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from ctsl.analysis import stats
from ctsl.analysis.prediction import sequence_loss
from ctsl.engine.task import Context, Task
from ctsl.paper.studies import PAIRS
from ctsl_book.shared import contrasts
from ctsl_book.shared.words import listed

FIXED = ["independent", "joint"]


def family(sizes: Iterable[int]) -> dict[tuple[int, int], Task]:
    """The tasks that the map's chapter builds, by their contexts and how many are crossed."""
    a1, b1, a2, b2 = PAIRS["sim1"]
    lists = {
        (n, crossed): [a1, b2] * ((n - crossed) // 2) + [b1, a2] * (crossed // 2)
        for n in sizes
        for crossed in (0, n // 8, n // 4, n // 2)
        if crossed % 2 == 0
    }
    return {k: Task([Context(i, *pair) for i, pair in enumerate(v)]) for k, v in lists.items()}


def predicted(task: Task, *, alpha: float, kinds: int) -> float:
    """The bits per context that the joint predictor saves over the independent one (Eq 12).

    The CRP is exchangeable, so this is the same in whatever order a run meets the contexts.
    """
    goals, mappings = task.goals.tolist(), [context.mapping for context in task.contexts]
    independent = sequence_loss(goals, kinds=kinds, alpha=alpha)
    return float(independent - sequence_loss(goals, given=mappings, kinds=kinds, alpha=alpha))


def survey(
    tasks: Mapping[Any, Task], table: pd.DataFrame, *, alpha: float, kinds: int
) -> pd.DataFrame:
    """A row for each task of a sweep, indexed by its ``contexts`` and ``bits`` of information.

    The columns are joint's ``advantage`` in steps, its ``winner``, the `predicted` advantage in
    bits, and each agent's regret: its steps beyond those of the better fixed agent.
    """
    rows = {}
    for name, runs in table.groupby("task", sort=False):
        task = tasks[name]
        steps = contrasts.by_run(runs, []) / len(task.contexts)
        lead = stats.mean(steps["independent"] - steps["joint"])
        better = steps[steps[FIXED].mean().idxmin()]
        rows[len(task.contexts), round(task.mutual_information, 9)] = {
            "advantage": lead,
            "winner": contrasts.winner(lead),
            "predicted": predicted(task, alpha=alpha, kinds=kinds),
            **{agent: stats.mean(steps[agent] - better) for agent in steps},
        }
    if len(rows) < table["task"].nunique():
        raise ValueError("tasks must differ in their number of contexts or mutual information")
    found = pd.DataFrame.from_dict(rows, orient="index")
    return found.rename_axis(["contexts", "bits"]).sort_index()


def values(estimates: pd.Series) -> pd.Series:
    """A column of estimates without their errors."""
    return estimates.map(lambda estimate: estimate.value)


def named_rightly(found: pd.DataFrame) -> pd.Series:
    """For each task of a `survey` that has a clear winner, whether the theory names it."""
    clear = found[found["winner"] != "neither"]
    return (clear["predicted"] > 0) == (clear["winner"] == "joint")


def frontier(found: pd.DataFrame) -> str:
    """For each number of contexts in a `survey`, the least information at which joint wins."""
    parts = []
    for contexts, row in found["winner"].groupby("contexts"):
        wins = row[row == "joint"].index.get_level_values("bits")
        least = f"{wins.min():.2f} bits" if len(wins) else "out of reach"
        parts.append(f"{least} with {contexts} contexts")
    return f"The least information at which joint clearly wins here is {listed(parts)}."
