"""The three experiments of Franklin & Frank (2020): their designs and agents.

The designs and the settings come from the authors' notebooks
(github.com/nicktfranklin/GeneralizingToGeneralize, commit 8c40a81), which were read and not
rerun, and not from the article (doi:10.1371/journal.pcbi.1007720). No participant data is used.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ctsl.engine import checks
from ctsl.engine.agents import Agent, MetaAgent, PerRun
from ctsl.engine.loop import AnyAgent
from ctsl.engine.schedule import Block
from ctsl.engine.task import Context, Task
from ctsl.engine.world import streams
from ctsl.running import limits


class Design(NamedTuple):
    """One group of one experiment. A context is written as goal, mapping and trials: "Aa8"."""

    training: str
    blocks: Sequence[tuple[float, float]]  #: each one's share of the trials, and Pr(stay)
    test: str
    test_stay: float
    scored: int  #: how many of each test context's first trials count in a contrast


MAPPINGS = {"a": "....ULRD", "b": "ULRD...."}
DESIGNS = {
    "1 repeat": Design("Aa8 Aa8 Bb16", [(0.5, 0.2), (0.5, 0.08)], "Aa4 Aa4 Bb8", 0, 4),
    "1 switch": Design("Aa8 Aa8 Bb16", [(0.5, 0.2), (0.5, 0.08)], "Ab4 Ab4 Ba8", 0, 4),
    "2": Design(
        "Aa20 Ab10 Ab10 Ba20 Bb20 Ca40 Db40",
        [(0.3, 0.25), (0.3, 0.2), (0.4, 0.08)],
        "Aa6 Ba6 Cb6 Db6",
        0.08,
        6,
    ),
    "3": Design("Aa10 Aa10 Ab20 Ba40 Cb40", [(0.5, 0.25), (0.5, 0.08)], "Ab10 Ba10 Ca5 Cb5", 0, 5),
}

# The authors' planner of 2020 stops early, in its own way. These agents plan exactly.
SETTINGS: dict[str, Any] = {
    "gamma": 0.8,
    "reward_pseudocount": 1e-10,
    "movement_pseudocount": 1e-10,
    "prune_ratio": 500,
    "prune_every_trial": True,
    "max_partitions": 1000,  # ours, to save time
}
LOG_ALPHA, LOG_BETA = (-0.5, 1.0), (2.0, 0.5)  # the mean and SD of each across participants
TRAITS_STREAM = 2  # a run's streams 0 and 1 lay out its trials and make its choices


def task(design: str, *, training: float = 1.0) -> Task:
    """The task of one of ``DESIGNS``. It trains on contexts C1, C2, ... and tests on T1, T2, ...

    ``training`` scales the number of training trials. A context keeps at least one in each block.
    """
    plan = DESIGNS[checks.choice("design", design, DESIGNS)]
    scale = checks.number("training", training, 0, 10, ends="(]")
    old, new = (
        [
            Context(f"{prefix}{i}", word[0], MAPPINGS[word[1]], int(word[2:]))
            for i, word in enumerate(words.split(), 1)
        ]
        for prefix, words in (("C", plan.training), ("T", plan.test))
    )
    parts = [("training", old, scale * share, stay) for share, stay in plan.blocks]
    schedule = [
        Block(
            {context.name: max(1, round(share * context.trials)) for context in contexts},
            phase=phase,
            switch=1 - stay,
            redraw=True,
        )
        for phase, contexts, share, stay in [*parts, ("test", new, 1, plan.test_stay)]
    ]
    return Task(old + new, labels=sorted({str(c.goal) for c in old}), schedule=schedule)


def models(*, prior: PerRun = 0.5, **settings: Any) -> dict[str, AnyAgent]:
    """The four agents with the authors' settings, and any others that are given."""
    shared = SETTINGS | {"alpha": np.exp(LOG_ALPHA[0]), "beta": np.exp(LOG_BETA[0])} | settings
    return {
        "independent": Agent("independent", **shared),
        "joint": Agent("joint", **shared),
        "meta": MetaAgent(prior=prior, **shared),
        "flat": replace(Agent("flat", **shared), movement_pseudocount=0.001),
    }


def traits(runs: int, *, seed: int = 0) -> pd.DataFrame:
    """Each simulated participant's alpha, beta and prior. Row *i* does not depend on ``runs``."""
    numbers = np.arange(checks.whole("runs", runs, 1, limits.MAX_RUNS))
    rows = [
        (rng.lognormal(*LOG_ALPHA), rng.lognormal(*LOG_BETA), rng.random())
        for rng in streams(checks.whole("seed", seed), numbers, TRAITS_STREAM)
    ]
    return pd.DataFrame(rows, columns=["alpha", "beta", "prior"]).rename_axis("run")


def agents(runs: int, *, seed: int = 0, **settings: Any) -> dict[str, AnyAgent]:
    """The four :func:`models` as simulated participants, with their own :func:`traits` per run."""
    drawn = traits(runs, seed=seed)
    return models(**{name: drawn[name].tolist() for name in drawn.columns} | settings)
