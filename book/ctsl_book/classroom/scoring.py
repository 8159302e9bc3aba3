"""Score many games at once, with the library, just as `judging` scores one in the page."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Final

import numpy as np
import pandas as pd

from ctsl.engine.agents import Agent
from ctsl.engine.arrays import Ints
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


def games_of(
    agents: Mapping[str, Agent], world: int, runs: int, seed: int
) -> dict[str, list[hunt.Game]]:
    """Simulated games by each of some models."""
    table = simulate(widget.task(world), agents, runs=runs, seed=seed).steps
    table = table.assign(context=table["context"].map(hunt.ISLANDS.index))
    games: dict[str, list[hunt.Game]] = {name: [] for name in agents}
    for (name, _), run in table.groupby(["agent", "run"], observed=True):
        rows = run[["trial", "context", "x", "y", "key"]].to_numpy().tolist()
        presses = [
            hunt.press(world, trial, island, (x, y), key) for trial, island, x, y, key in rows
        ]
        games[str(name)].append(hunt.Game(world, tuple(presses), simulated=True))
    return games


def evidence(games: Sequence[hunt.Game]) -> pd.DataFrame:
    """The log evidence of each game (a row) for each agent, and for pressing keys at random."""
    worlds = {world: widget.task(world) for world in hunt.WORLDS}
    tasks = {run: worlds[game.world] for run, game in enumerate(games)}
    recording, found = read_steps(tasks, steps(games), whole_runs=False), {}
    for kind in KINDS:
        alphas = judging.READINESS[: 1 if kind == "flat" else None]
        agents = [Agent(kind, one_goal=stops) for stops in (False, True)]
        chances = np.vstack([_chances(recording, agent, alphas) for agent in agents])
        found[kind] = [judging.evidence(chances[:, rows])[-1] for rows in recording.rows]
    return pd.DataFrame(found).assign(chance=[-len(rows) * np.log(8) for rows in recording.rows])


def names(found: pd.DataFrame) -> pd.Series:
    """What each game of an `evidence` table is called."""
    return pd.Series([*map(judging.named, found.to_dict("records"))], found.index)


def _chances(recording: Recording, agent: Agent, alphas: Sequence[float]) -> judging.Floats:
    """Of each press, at each alpha and under each of `judging.habits`. One replay serves all."""
    keys = recording.step.key
    games = len(recording.rows)
    q = np.zeros((len(alphas), len(keys), 4))
    counts = np.zeros((len(alphas), len(keys), 8, 5))

    def watch(
        places: Ints, world: RecordedWorld, learner: Any, now: Situation, decision: Any, _: Step
    ) -> None:
        where = places[now.runs] // games, world.rows
        q[where] = decision.q
        counts[where] = learner.beliefs.clusters.counts(MOVEMENT)[decision.movement_cluster]

    agent = replace(agent, alpha=np.repeat(alphas, games).tolist())
    for places, world, learner in playbacks(recording, agent, [*range(games)] * len(alphas)):
        deque(play(world, learner, partial(watch, places, world, learner)), maxlen=0)
    return np.vstack([judging.habits(*own, keys) for own in zip(q, counts, strict=True)])
