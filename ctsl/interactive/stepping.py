"""The stepper: one run of Simulation 1, step by step, for the joint and independent agents."""

from collections import defaultdict
from dataclasses import replace
from itertools import count

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure

from ctsl import paper
from ctsl.engine import checks
from ctsl.engine.arrays import Floats
from ctsl.engine.grid import MOVES
from ctsl.engine.task import Task
from ctsl.interactive.watching import Moment, describe, first_misled, watch
from ctsl.interactive.widget import Data, publish
from ctsl.plots import style
from ctsl.plots.task import draw_grid
from ctsl.running.results import Results
from ctsl.running.simulation import simulate

BELIEFS = {"joint": ["goals and keys"], "independent": ["goals", "keys"]}
RUNS = 20  # enough to say what is usual, beside the one run that is shown
SEARCHED = 5  # how many of them are searched for the opening scene

Run = dict[str, list[list[Moment]]]  # by agent, then trial, then step


def stepper(*, alpha: float = 1.0, reading: str = "published", seed: int = 0) -> None:
    """Step through one run of Simulation 1, with the joint agent beside the independent one.

    It opens in the last new context of the first run in which the joint agent is misled there,
    by taking a wrong goal along with the right keys. Failing that, it opens in run 0.
    """
    study, alpha = paper.study("sim1", reading), checks.number("alpha", alpha, 0, ends="()")
    task, agents = study.task, {name: replace(study.agents[name], alpha=alpha) for name in BELIEFS}
    results = simulate(task, agents, runs=RUNS, seed=seed)
    last_new = results.trials.query("visit == 1").groupby(["agent", "run"]).last()

    def replayed(name: str, run: int) -> list[list[Moment]]:
        steps = results.steps
        return watch(task, agents[name], steps[(steps.agent == name) & (steps.run == run)])

    trials = last_new.trial["joint"].tolist()
    scenes = ((r, first_misled(task, replayed("joint", r)[trials[r]])) for r in range(SEARCHED))
    number, step = next(((r, step) for r, step in scenes if step), (0, 0))
    run, trial = {name: replayed(name, number) for name in agents}, trials[number]
    usual = last_new.steps.groupby("agent").mean()
    rule = (
        f"This is run {number}, the first in which joint is misled in the last new context."
        if step
        else f"This is run 0. Joint is not misled in the last new context of the first {SEARCHED}."
    )
    finding = (
        f"In that context's first trial joint takes {len(run['joint'][trial])} steps and "
        f"independent {len(run['independent'][trial])}; over {RUNS} runs they average "
        f"{usual['joint']:.0f} and {usual['independent']:.0f}."
    )
    data = _pack(results, run, number) | {"opening": [trial, step], "note": f"{rule} {finding}"}
    publish(
        "stepper",
        "One run, step by step",
        data,
        _still(task, run, trial, step),
        caption=f"**A new context, side by side.** {rule} {finding} Shading is the chance of "
        f"reward that each agent gives a cell after {step} steps. The line is its whole path, "
        "from the dot to the goal (star). A ring marks where it expects a reward.",
        alt=f"The paths of the joint and the independent agent in a new context. {finding}",
    )


def _pack(results: Results, run: Run, number: int) -> Data:
    """The run for the page. Most texts recur, so each is kept once and referred to by number."""
    task = results.task
    texts: dict[str, int] = defaultdict(count().__next__)

    def frame(moment: Moment, name: str) -> list[object]:
        """The fields in the order in which stepper.js unpacks them."""
        words = describe(task, moment, joint=name == "joint")
        shown = (texts[each] for each in (_percents(moment.rewards), _percents(moment.keys), words))
        ranked = [[[texts[p], round(100 * pr)] for p, pr in best] for best in moment.partitions]
        return [moment.cell, moment.key, moment.move, moment.paid, *shown, ranked]

    agents = [
        {
            "name": style.look(name).label,
            "colour": style.look(name).color,
            "beliefs": BELIEFS[name],
            "trials": [[frame(moment, name) for moment in trial] for trial in trials],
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
