"""Whose goal a new context reuses, in Simulations 1 and 2."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, partial
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ctsl.engine.grid import LETTERS, MOVES
from ctsl.engine.task import Task
from ctsl.plots import style
from ctsl.plots.results import draw_curves
from ctsl.running.results import Results
from ctsl_book.shared import curves

EARLY = 12  # how many steps of a first visit `borrowing` follows
CLUSTERING = ("independent", "joint")
LETTER = dict(zip(MOVES, LETTERS, strict=True))


def borrowing(results: Results) -> dict[str, pd.DataFrame]:
    """How often a new context shares a reward cluster with the "right" goal, or only a "wrong" one.

    The curves are percentages of first visits, against the steps taken in them. A run's first
    context has nothing to reuse and is left out. A visit that has ended keeps its last value.
    """
    trial = ["agent", "run", "trial"]
    first = results.trials.query("visit == 1 and trial > 0 and agent != 'flat'")[trial]
    steps = results.steps[[*trial, "context", "reward_cluster"]].merge(first)
    steps["step"] = steps.groupby(trial).cumcount()
    wanted = first.merge(pd.Series(range(EARLY + 1), name="step"), how="cross")
    steps = wanted.merge(steps, how="left").ffill()
    supplied = cache(partial(_supplied, results.task))
    reused = pd.Series(map(supplied, steps["context"], steps["reward_cluster"]))
    return {
        goal: curves.pool(steps.assign(share=100 * (reused == goal)), "share", by="step")
        for goal in ("right", "wrong")
    }


def _supplied(task: Task, context: float, cluster: str) -> str:
    """What goal the rest of a context's cluster, such as "0+2", supplies."""
    others = {task.goals[int(other)] for other in cluster.split("+") if int(other) != context}
    return "right" if task.goals[int(context)] in others else "wrong" if others else "none"


def borrowed_goals(results: Results, shares: Mapping[str, pd.DataFrame]) -> Figure:
    """The curves of :func:`borrowing`, side by side."""
    figure, axes = style.figure(1, 2, height=3)
    titles = {"right": "Reusing the right goal", "wrong": "Reusing a wrong goal"}
    for ax, (goal, title) in zip(axes, titles.items(), strict=True):
        draw_curves(results, shares[goal], ax, xlabel="Steps taken in a new context")
        ax.set(title=title, ylabel="Share of new contexts (%)", ylim=(-3, 100))
    return figure


def agreement(results: Results, model: Callable[..., Collection[Any]]) -> pd.DataFrame:
    """On what share of first visits' steps a simplified model names the goal that an agent reuses.

    ``model(met, presses, empty, joint=...)`` gives its best guesses. None, or no guess at all,
    stands for reusing nothing. There is a row for each agent, and a column for each model.
    """
    rows, model = {}, cache(model)
    for agent in CLUSTERING:
        moments = Counter(_moments(results, agent))
        rows[f"The {agent} agent of ctsl"] = {
            f"Simplified {kind} model": sum(
                count
                for (*known, reused), count in moments.items()
                if not reused.isdisjoint(model(*known, joint=kind == "joint") or [None])
            )
            / moments.total()
            for kind in CLUSTERING
        }
    return pd.DataFrame(rows).T


def _moments(results: Results, agent: str) -> Iterator[tuple[Any, ...]]:
    """Before each step in a new context: the contexts met, the clues, and the goals reused."""
    contexts = results.task.contexts
    goals = {context.goal for context in contexts}
    reused = cache(partial(_reused, results.task))
    for run in _first_visits(results, agent):
        for place, (context, steps) in list(enumerate(run.items()))[1:]:
            met = tuple(sorted((contexts[c].goal, contexts[c].mapping) for c in [*run][:place]))
            presses: frozenset[tuple[int, str]] = frozenset()
            empty: frozenset[Any] = frozenset()
            for cluster, key, move, x, y in steps:
                yield met, presses, empty, reused(context, cluster)
                if (key, LETTER[move]) not in presses:
                    presses |= {(key, LETTER[move])}
                if (x, y) in goals:
                    empty |= {(x, y)}


def _first_visits(results: Results, agent: str) -> Iterator[dict[int, list[Any]]]:
    """For each run, the steps of the first visit to each context, in the order of arrival."""
    trial = ["agent", "run", "trial"]
    first = results.trials.loc[(results.trials["visit"] == 1) & (results.trials["agent"] == agent)]
    wanted = ["context", "reward_cluster", "key", "move", "next_x", "next_y"]
    for _, steps in results.steps[[*trial, *wanted]].merge(first[trial]).groupby("run")[wanted]:
        visits: dict[int, list[Any]] = {}
        for context, *step in steps.to_numpy().tolist():
            visits.setdefault(context, []).append(step)
        yield visits


def _reused(task: Task, context: int, cluster: str) -> frozenset[Any]:
    """The goals of the other contexts in a cluster, such as "0+2". None stands for no other."""
    others = {int(other) for other in cluster.split("+")} - {context}
    goals: list[Any] = [task.contexts[other].goal for other in others]
    return frozenset(goals or [None])
