"""The stepper: one run of Simulation 1, step by step, for the joint and independent agents."""

from collections import defaultdict
from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure

from ctsl import paper
from ctsl.engine import checks
from ctsl.engine.arrays import Floats
from ctsl.engine.grid import MOVES
from ctsl.engine.task import Task
from ctsl.plots import style
from ctsl.plots.task import draw_grid
from ctsl.running.results import Results
from ctsl.running.simulation import simulate
from ctsl_book.clustering.telling import misled, narrate
from ctsl_book.clustering.watching import Moment, watch
from ctsl_book.shared.widget import Data, publish

BELIEFS = {"joint": ["both parts"], "independent": ["goal", "mapping"]}
LEADING = 3  # how many partitions are listed
RUNS = 20  # enough to say what is usual, beside the one run that is shown

Run = dict[str, list[list[Moment]]]  # by agent, then trial, then step


def stepper(*, alpha: float = 1.0, reading: str = "published", seed: int = 0) -> None:
    """Step through one run of Simulation 1, with the joint agent beside the independent one.

    The run is the one whose steps in its last new context are nearest to the two agents' means.
    It opens there, after the first step (if any) that leaves the joint agent misled.
    """
    study, alpha = paper.study("sim1", reading), checks.number("alpha", alpha, 0, ends="()")
    task, agents = study.task, {name: replace(study.agents[name], alpha=alpha) for name in BELIEFS}
    results = simulate(task, agents, runs=RUNS, seed=seed)
    scenes = last_new_context(results)
    usual = scenes.groupby("agent").mean()
    number = int((scenes.steps - usual.steps).abs().groupby("run").sum().argmin())
    trial, steps = int(scenes.trial["joint", number]), results.steps[results.steps.run == number]
    run = {name: watch(task, agents[name], steps[steps.agent == name]) for name in agents}
    step = next((t for t, now in enumerate(run["joint"][trial]) if t and misled(task, now)), 0)
    finding = (
        f"On first meeting its last context, joint takes {len(run['joint'][trial])} steps and "
        f"independent {len(run['independent'][trial])}. Of {RUNS} runs, we show the one nearest "
        f"to the means, which are {usual.steps['joint']:.0f} and {usual.steps['independent']:.0f}. "
        f"Either agent can be drawn to the wrong goal (joint in {usual.strayed['joint']:.0%} of "
        f"the runs, independent in {usual.strayed['independent']:.0%})."
    )
    data = _pack(results, run, number, agents["joint"].gamma)
    data |= {"opening": [trial, step], "note": finding}
    publish(
        "stepper",
        "One run, step by step",
        data,
        _still(task, run, trial, step),
        caption=f"**A new context, side by side.** {finding} Shading is the chance of "
        f"reward that each agent gives a cell before step {step + 1}. The line is its whole path, "
        "from the dot to the goal (star). A ring marks a cell rewarded in its cluster.",
        alt=f"The paths of the joint and the independent agent in a new context. {finding}",
    )


def last_new_context(results: Results) -> pd.DataFrame:
    """By agent and run, the first trial in the context that comes last.

    The columns are its ``trial`` number, its ``steps``, and whether the agent ``strayed`` onto
    another context's goal.
    """
    task, trial = results.task, ["agent", "run", "trial"]
    last = results.trials.query("visit == 1").groupby(["agent", "run"]).tail(1)
    steps = results.steps.merge(last[trial])
    on_a_goal = np.isin(task.grid.index(steps[["next_x", "next_y"]]), task.goals)
    steps["strayed"] = on_a_goal & (steps.reward == 0)
    found = steps.groupby(trial).agg(steps=("key", "size"), strayed=("strayed", "any"))
    return found.reset_index("trial")


def _pack(results: Results, run: Run, number: int, gamma: float) -> Data:
    """The run for the page. Most texts recur, so each is kept once and referred to by number."""
    task = results.task
    texts: dict[str, int] = defaultdict(count().__next__)

    def frames(trial: list[Moment], name: str) -> list[list[object]]:
        return [*map(frame, trial, narrate(task, trial, gamma, joint=name == "joint"))]

    def frame(moment: Moment, sentences: list[str]) -> list[object]:
        """The fields in the order in which stepper.js unpacks them."""
        words = [texts[each] for each in sentences]
        tables = texts[_percents(moment.rewards)], texts[_percents(moment.keys)]
        leading = ([*belief.items()][:LEADING] for belief in moment.partitions)
        ranked = [[[texts[p], round(100 * pr)] for p, pr in best] for best in leading]
        return [moment.cell, moment.key, moment.move, moment.paid, *tables, words, ranked]

    agents = [
        {
            "name": style.look(name).label,
            "colour": style.look(name).color,
            "beliefs": BELIEFS[name],
            "trials": [frames(trial, name) for trial in trials],
        }
        for name, trials in run.items()
    ]
    order = results.trials[(results.trials.agent == "joint") & (results.trials.run == number)]
    trials = [
        {"context": context, "visit": visit, "goal": int(task.goals[context])}
        for context, visit in zip(order.context.tolist(), order.visit.tolist(), strict=True)
    ]
    return {
        "size": task.size,
        "moves": MOVES,
        "trials": trials,
        "agents": agents,
        "texts": [*texts],
    }


def _percents(chances: Floats) -> str:
    return " ".join(f"{100 * chance:.0f}" for chance in chances.flat)


def _still(task: Task, run: Run, trial: int, step: int) -> Figure:
    figure, axes = style.figure(1, 2, height=3.4)
    for ax, (name, trials) in zip(axes, run.items(), strict=True):
        moments, look = trials[trial], style.look(name)
        now = moments[min(step, len(moments) - 1)]
        goal = task.goals[now.context]
        draw_grid(ax, task.grid)
        shades = LinearSegmentedColormap.from_list(name, [to_rgba(look.color, a) for a in (0, 0.5)])
        heat = now.rewards.reshape(task.size).T
        ax.imshow(heat, origin="lower", cmap=shades, vmin=0, vmax=1, zorder=1.5)
        path = task.grid.xy[[*(moment.cell for moment in moments), goal]]
        drift = np.linspace(-0.2, 0.2, len(path))[:, None]  # so that retraced steps stay apart
        ax.plot(*(path + drift).T, "o-", color=style.INK, linewidth=1.2, markevery=[0])
        ax.plot(*task.grid.xy[now.paid].T, "o", color=style.INK, markersize=24, fillstyle="none")
        ax.plot(*task.grid.xy[goal], "*", color="gold", markersize=18, markeredgecolor=style.INK)
        ax.set_title(f"{look.label}: {len(moments)} steps")
    return figure
