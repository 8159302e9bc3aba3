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
    contexts, trial = results.task.contexts, ["agent", "run", "trial"]
    first = results.trials.loc[(results.trials["visit"] == 1) & (results.trials["agent"] == agent)]
    visits: dict[int, dict[int, list[Any]]] = {}
    wanted = [*trial, "context", "reward_cluster", "key", "move", "next_x", "next_y"]
    for step in results.steps[wanted].merge(first[trial]).itertuples():
        visits.setdefault(step.run, {}).setdefault(step.context, []).append(step)  # type: ignore[arg-type]
    goals = {context.goal for context in contexts}
    for run in visits.values():
        for place, (context, steps) in list(enumerate(run.items()))[1:]:
            met = tuple(sorted((contexts[c].goal, contexts[c].mapping) for c in [*run][:place]))
            presses: frozenset[tuple[int, str]] = frozenset()
            empty: frozenset[Any] = frozenset()
            for step in steps:
                others = {int(c) for c in step.reward_cluster.split("+")} - {context}
                reused: list[Any] = [contexts[c].goal for c in others]
                yield met, presses, empty, frozenset(reused or [None])
                presses |= {(step.key, LETTER[step.move])}
                empty |= {(step.next_x, step.next_y)} & goals
