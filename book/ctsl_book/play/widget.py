"""The game: Simulation 1 as a treasure hunt, with the agents' results to compare yours with."""

import pandas as pd

from ctsl import paper
from ctsl.engine import checks
from ctsl.engine.task import Context, Task
from ctsl.plots import style
from ctsl.running.page import describe
from ctsl.running.results import Results
from ctsl.running.simulation import simulate
from ctsl_book.play.hunt import ISLANDS, WORLDS
from ctsl_book.shared import charts, curves
from ctsl_book.shared.widget import Data, publish

COLOURS = (style.ORANGE, style.GREEN, style.PURPLE, style.SKY)
# A class plays before it votes on the agents, so the scores do not say which is which.
PLAYERS = {"flat": "Robot A", "joint": "Robot B", "independent": "Robot C"}
GAMES = 10  # how many runs' trials go into the page, for those who play again


def task(world: int, visits: int = 3) -> Task:
    """One of the hunt's worlds. Each context is an island, with ``visits`` trials."""
    islands = zip(ISLANDS, WORLDS[world], strict=True)
    return Task(
        [Context(name, *pair, checks.whole("visits", visits, 1, 10)) for name, pair in islands]
    )


def robots(world: int, *, visits: int = 3, runs: int = 60, seed: int = 0) -> Results:
    """The paper's agents in one of the worlds."""
    agents, runs = paper.study("sim1").agents, checks.whole("runs", runs, 1, 1000)
    return simulate(task(world, visits), agents, runs=runs, seed=seed, record_steps=False)


def game(*, visits: int = 3, runs: int = 60, seed: int = 0) -> Results:
    """Let the reader play, and return the agents' results in the first world.

    The reader's first game has the very trials and start cells of the agents' first run, the
    second game those of the second, and so on.
    """
    results = {w: robots(w, visits=visits, runs=runs, seed=seed) for w in WORLDS}
    worlds: dict[int, Data] = {}
    for world, own in results.items():
        rules: Data = describe(own.task, seed, min(runs, GAMES)) | {"notes": True}
        for island, colour in zip(rules["islands"], COLOURS, strict=True):
            island["colour"] = colour
        rules["columns"] = {"world": world, "rounds": own.task.trials}  # for the saved file
        worlds[world] = {"task": rules, "agents": _agents(own), "chart": _dot_chart(_totals(own))}
    ranked = _totals(results[1]).mean().sort_values()
    means = ", ".join(f"{name} {mean:.0f}" for name, mean in ranked.items())
    finding = f"The average numbers of steps over the {4 * visits} rounds are: {means}."
    publish(
        "game",
        "The treasure hunt",
        {"worlds": worlds},
        charts.draw([worlds[1]["chart"]], [[]]),
        caption=f"**The scores to beat.** Each dot is one game by a computer player. {finding}",
        alt=f"The total steps of three computer players in {runs} games each. {finding}",
    )
    return results[1]


def _totals(results: Results) -> pd.DataFrame:
    return curves.total_steps(results)[[*PLAYERS]].rename(columns=PLAYERS)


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
