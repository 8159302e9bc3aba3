"""The game: Simulation 1 as a treasure hunt, with the agents' results to compare yours with."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ctsl import paper
from ctsl.engine import checks, world
from ctsl.engine.grid import MOVES
from ctsl.engine.task import Task
from ctsl.plots import style
from ctsl.running.results import Results
from ctsl.running.simulation import simulate
from ctsl_book.shared import charts
from ctsl_book.shared.widget import Data, publish

ISLANDS = {"Amber": style.ORANGE, "Fern": style.GREEN, "Orchid": style.PURPLE, "Sky": style.SKY}
# A class plays before it votes on the agents, so the scores do not say which is which.
PLAYERS = {"flat": "Robot A", "joint": "Robot B", "independent": "Robot C"}
GAMES = 10  # how many runs' trials go into the page, for those who play again


def game(*, visits: int = 3, runs: int = 60, reading: str = "published", seed: int = 0) -> Results:
    """Let the reader play Simulation 1, and return the agents' results on the same task.

    Each context is an island, with ``visits`` trials. The reader's first game has the very trials
    and start cells of the agents' first run, the second game those of the second, and so on.
    """
    visits, runs = checks.whole("visits", visits, 1, 10), checks.whole("runs", runs, 1, 1000)
    study = paper.study("sim1", reading)
    named = zip(study.task.contexts, ISLANDS, strict=True)
    task = replace(study.task, contexts=[replace(c, name=n, trials=visits) for c, n in named])
    results = simulate(task, study.agents, runs=runs, seed=seed, record_steps=False)
    totals = results.runs.pivot(index="run", columns="agent", values="steps")
    totals = totals[[*PLAYERS]].rename(columns=PLAYERS)
    chart = _dot_chart(totals)
    data = rules(task) | {
        "games": _games(task, min(runs, GAMES), seed),
        "agents": _agents(results),
        "chart": chart,
    }
    means = ", ".join(f"{name} {mean:.0f}" for name, mean in totals.mean().sort_values().items())
    finding = f"The average numbers of steps over the {task.trials} rounds are: {means}."
    publish(
        "game",
        "The treasure hunt",
        data,
        charts.draw([chart], [[]]),
        caption=f"**The scores to beat.** Each dot is one game by a computer player. {finding}",
        alt=f"The total steps of three computer players in {runs} games each. {finding}",
    )
    return results


def rules(task: Task) -> Data:
    """The task as tables: a key gives a move, and a move from a cell gives the next cell."""
    described = zip(task.names, task.goals.tolist(), task.moves.tolist(), strict=True)
    return {
        "size": task.size,
        "moves": MOVES,
        "successors": task.grid.successors.tolist(),
        "islands": [
            {"name": name, "colour": ISLANDS[str(name)], "goal": goal, "moves": moves}
            for name, goal, moves in described
        ],
    }


def _games(task: Task, count: int, seed: int) -> list[list[list[int]]]:
    """The context and start cell of each trial in the first ``count`` runs."""
    contexts, starts, _ = world.lay_out(task, world.streams(seed, np.arange(count), 0))
    return np.stack([contexts, starts], axis=-1).tolist()


def _agents(results: Results) -> list[Data]:
    """Each agent's total in every run, and its mean steps on the 1st, 2nd, ... new context."""
    firsts = results.trials.query("visit == 1")
    firsts = firsts.assign(arrival=firsts.groupby(["agent", "run"]).cumcount())
    means = firsts.pivot_table(index="arrival", columns="agent", values="steps")
    return [
        {
            "name": player,
            "totals": results.runs.steps[results.runs.agent == name].tolist(),
            "firsts": means[name].round(1).tolist(),
        }
        for name, player in PLAYERS.items()
    ]


def _dot_chart(totals: pd.DataFrame) -> Data:
    """A row of dots for each agent, in which runs with similar totals pile up."""
    x = charts.scale("Steps in a game (fewer is better)", [0, totals.to_numpy().max()], whole=True)
    bins = totals // (x["limits"][1] / 50)
    piled = bins.apply(lambda column: column.groupby(column).cumcount())
    heights = 0.8 * piled / max(piled.to_numpy().max(), 10) - 0.3
    dots = [
        charts.series("dots", totals[name], row + heights[name], style.Look(name, style.GREEN))
        for row, name in enumerate(totals.columns)
    ]
    y = charts.categories("", [each["label"] for each in dots])
    return charts.panel("Each dot is one game", x, y, dots)
