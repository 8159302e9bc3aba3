"""Worlds drawn at random, as the chapter on what clustering is worth draws them in its cells."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from ctsl.engine.loop import AgentLike
from ctsl.engine.task import Context, Task
from ctsl_book.crp.prior import predictive
from ctsl_book.shared import contrasts

KINDS = ("packages", "parts", "novel")
BORDER = [(x, y) for x in range(6) for y in range(6) if {x, y} & {0, 5}]
HABITS = {False: "Searching on", True: "Stopping"}

Worlds = dict[tuple[str, int], Task]  # by their kind and their number within it


def seating(rng: Generator, contexts: int) -> list[int]:
    """A cluster for each context, from the Chinese restaurant process with alpha = 1."""
    clusters = [0]
    while len(clusters) < contexts:
        chances = predictive(np.bincount(clusters).tolist(), 1.0)
        clusters.append(rng.choice(len(chances), p=chances))
    return clusters


def clusters(kind: str, rng: Generator, contexts: int) -> list[tuple[int, int]]:
    """Each context's cluster by goal, and its cluster by mapping."""
    by_goal = range(contexts) if kind == "novel" else seating(rng, contexts)
    by_mapping = seating(rng, contexts) if kind == "parts" else by_goal
    return list(zip(by_goal, by_mapping, strict=True))


def mappings(rng: Generator, count: int) -> list[str]:
    return ["".join(rng.permutation(list("UDLR...."))) for _ in range(count)]


def world(kind: str, rng: Generator, slip: float = 0.0) -> Task:
    """Eight contexts with hidden goals."""
    seats = clusters(kind, rng, 8)
    goals = rng.permutation(BORDER).tolist()
    keys = mappings(rng, 8)
    return Task([Context(i, tuple(goals[g]), keys[m]) for i, (g, m) in enumerate(seats)], slip=slip)


def draw(count: int, seed: int, kinds: Sequence[str] = KINDS, slip: float = 0.0) -> Worlds:
    """So many worlds of each kind. A larger count begins with the same worlds."""
    rng = np.random.default_rng(seed)
    return {(kind, i): world(kind, rng, slip) for i in range(count) for kind in kinds}


def race(
    worlds: Worlds, agents: Mapping[str, AgentLike], grid: Any = None, **options: Any
) -> pd.DataFrame:
    """One run in each world, on random numbers of its own. The table gains the column ``kind``."""
    table = contrasts.quiet_sweep(worlds, agents, grid, runs=1, same_luck=False, **options)
    return table.assign(kind=[kind for kind, _ in table["task"]])
