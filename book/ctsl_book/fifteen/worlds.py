"""Worlds as tables, in which ``counts[goal, mapping]`` is a number of contexts."""

from collections.abc import Hashable, Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ctsl.engine.task import Context, Task
from ctsl.paper.studies import M0, M1, M2, M3
from ctsl_book.shared.sequences import KINDS

Counts: TypeAlias = NDArray[np.int64]

ALPHA = 1.0
DRAWN = 8  # contexts in a random world


def table(pairs: Iterable[tuple[Hashable, Hashable]]) -> Counts:
    """Count pairs of goal and mapping. Rows and columns are in order of first appearance."""
    counts = np.zeros((KINDS, KINDS), dtype=np.int64)
    rows: dict[Hashable, int] = {}
    columns: dict[Hashable, int] = {}
    for goal, mapping in pairs:
        row = rows.setdefault(goal, len(rows))
        column = columns.setdefault(mapping, len(columns))
        counts[row, column] += 1
    return counts


def table_of(task: Task) -> Counts:
    return table((context.goal, context.mapping) for context in task.contexts)


def weak_link() -> Task:
    """Two goals and four mappings. Each mapping has its usual goal three times out of four."""
    a, b = (0, 0), (5, 5)
    usual = {M0: (a, a, a, b), M1: (a, a, a, b), M2: (b, b, b, a), M3: (b, b, b, a)}
    pairs = [(goal, mapping) for mapping, goals in usual.items() for goal in goals]
    return Task([Context(name, goal, mapping) for name, (goal, mapping) in enumerate(pairs)])


def packages(rng: np.random.Generator) -> Counts:
    """A random world in which one draw gives a context both its goal and its mapping."""
    drawn = _by_popularity(rng)
    return table(zip(drawn, drawn, strict=True))


def parts(rng: np.random.Generator) -> Counts:
    """A random world in which goals and mappings are drawn separately."""
    return table(zip(_by_popularity(rng), _by_popularity(rng), strict=True))


def _by_popularity(rng: np.random.Generator) -> list[int]:
    """Draws from a Chinese restaurant process that opens no more clusters than the table holds."""
    drawn: list[int] = []
    for _ in range(DRAWN):
        sizes = np.bincount(np.array(drawn, dtype=int))
        weights = np.append(sizes, ALPHA)[:KINDS]
        drawn.append(int(rng.choice(len(weights), p=weights / weights.sum())))
    return drawn
