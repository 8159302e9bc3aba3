"""Score many games at once, just as "Build the agent" scores one."""

from collections import deque
from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any, Final

import numpy as np
import pandas as pd

from ctsl.engine.agents import Agent
from ctsl.engine.events import Situation, Step
from ctsl.engine.loop import play
from ctsl.engine.models import MOVEMENT
from ctsl.running.replaying import playbacks
from ctsl.running.simulation import simulate
from ctsl.tables.recording import COLUMNS, RecordedWorld, Recording, read_steps
from ctsl_book.play import hunt, judging, widget

KINDS: Final = ("flat", "independent", "joint")


def steps(games: Sequence[hunt.Game]) -> pd.DataFrame:
    """The games as the table that `replay` reads. Their places in the list are their runs."""
    rows = [
        (run, p.trial, hunt.ISLANDS[p.context], *p.cell, p.key, p.move, *p.next_cell, p.reward)
        for run, game in enumerate(games)
        for p in game.presses
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def games_of(agent: Agent, world: int, runs: int, seed: int) -> list[hunt.Game]:
    """Simulated games by one of the models."""
    table, games = simulate(widget.task(world), agent, runs=runs, seed=seed).steps, []
    for _, run in table.assign(context=table["context"].map(hunt.ISLANDS.index)).groupby("run"):
        rows = run[["trial", "context", "x", "y", "key"]].to_numpy().tolist()
        presses = [
            hunt.press(world, trial, island, (x, y), key) for trial, island, x, y, key in rows
        ]
        games.append(hunt.Game(world, tuple(presses), simulated=True))
    return games


def evidence(games: Sequence[hunt.Game]) -> pd.DataFrame:
    """The log evidence of each game (a row) for each agent, and for pressing keys at random."""
    worlds = {world: widget.task(world) for world in hunt.WORLDS}
    tasks = {run: worlds[game.world] for run, game in enumerate(games)}
    recording, found = read_steps(tasks, steps(games), whole_runs=False), {}
    for kind in KINDS:
        settings = product(judging.READINESS[: 1 if kind == "flat" else None], (False, True))
        agents = [Agent(kind, alpha=alpha, one_goal=stops) for alpha, stops in settings]
        chances = np.vstack([_chances(recording, agent) for agent in agents])
        found[kind] = [judging.evidence(chances[:, rows])[-1] for rows in recording.rows]
    return pd.DataFrame(found).assign(chance=[-len(rows) * np.log(8) for rows in recording.rows])


def names(found: pd.DataFrame) -> pd.Series:
    """What each game of an `evidence` table is called."""
    return pd.Series([*map(judging.named, found.to_dict("records"))], found.index)


def _chances(recording: Recording, agent: Agent) -> judging.Floats:
    """Of each press under each of `judging.habits`. One replay serves them all."""
    keys = recording.step.key
    q, counts = np.zeros((len(keys), 4)), np.zeros((len(keys), 8, 5))

    def watch(world: RecordedWorld, learner: Any, _: Situation, decision: Any, step: Step) -> None:
        tables = learner.beliefs.clusters.counts(MOVEMENT)
        q[world.rows], counts[world.rows] = decision.q, tables[decision.movement_cluster]

    for _, world, learner in playbacks(recording, agent, range(len(recording.rows))):
        deque(play(world, learner, partial(watch, world, learner)), maxlen=0)
    return judging.habits(q, counts)[:, np.arange(len(keys)), keys]
