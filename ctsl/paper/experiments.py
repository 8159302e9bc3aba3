"""The three experiments of Franklin & Frank (2020): their designs, agents and contrasts.

The designs, the settings and the numbers come from the authors' notebooks
(github.com/nicktfranklin/GeneralizingToGeneralize, commit 8c40a81), which were read and not
rerun, and not from the article (doi:10.1371/journal.pcbi.1007720). No participant data is used.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ctsl.analysis import stats
from ctsl.engine import checks
from ctsl.engine.agents import Agent, MetaAgent, PerRun
from ctsl.engine.loop import AnyAgent
from ctsl.engine.schedule import Block
from ctsl.engine.task import Context, Task
from ctsl.engine.world import streams
from ctsl.running import limits
from ctsl.running.results import Results
from ctsl.running.simulation import named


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
}
LOG_ALPHA, LOG_BETA = (-0.5, 1.0), (2.0, 0.5)  # the mean and SD of each across participants
TRAITS_STREAM = 2  # a run's streams 0 and 1 lay out its trials and roll its dice


class Contrast(NamedTuple):
    """The share of trials that pay in some test contexts, minus that in others."""

    plus: Sequence[tuple[str, str]]  #: pairs of a design and a test context
    minus: Sequence[tuple[str, str]]
    authors: tuple[float, float, float, float]  #: means of 2,500 runs, in the order of ``MODELS``
    people: tuple[float, float, float]  #: a regression coefficient and its 95% interval


def _in(designs: str, contexts: str) -> list[tuple[str, str]]:
    """The named contexts in each design whose name starts with ``designs``."""
    return [(d, c) for d in DESIGNS if d.startswith(designs) for c in contexts.split()]


MODELS = ("independent", "joint", "meta", "flat")
CONTRASTS = {
    "1: switch − repeat": Contrast(
        _in("1 switch", "T1 T2 T3"),
        _in("1 repeat", "T1 T2 T3"),
        (0.000, -0.195, -0.173, -0.002),
        (-0.409, -0.673, -0.157),
    ),
    "1: goal A − goal B": Contrast(
        _in("1", "T1 T2"), _in("1", "T3"), (0.185, 0.022, 0.041, -0.003), (0.006, -0.135, 0.152)
    ),
    "2: T1 − T2": Contrast(
        _in("2", "T1"), _in("2", "T2"), (0.167, 0.000, 0.073, -0.004), (0.140, 0.012, 0.266)
    ),
    "2: T3 − T4": Contrast(
        _in("2", "T3"), _in("2", "T4"), (-0.003, -0.120, -0.069, 0.003), (0.048, -0.069, 0.174)
    ),
    "3: T1 − T4": Contrast(
        _in("3", "T1"), _in("3", "T4"), (0.265, 0.012, 0.145, 0.001), (0.230, 0.098, 0.370)
    ),
    "3: T2 − T3": Contrast(
        _in("3", "T2"), _in("3", "T3"), (-0.006, 0.149, 0.057, -0.003), (0.123, 0.003, 0.253)
    ),
}
TOLERANCE = 0.04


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
        "flat": Agent("flat", **shared | {"movement_pseudocount": 0.001}),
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
    return models(**traits(runs, seed=seed).to_dict("list") | settings)


def shares(results: Mapping[str, Results]) -> pd.DataFrame:
    """The share of first trials that pay: a row per agent and run, a column per design and context.

    Args:
        results: The results of each design, by its name in ``DESIGNS``.
    """
    columns = {}
    for design, result in named("results", results, Results).items():
        first = DESIGNS[checks.choice("each name in results", design, DESIGNS)].scored
        trials = result.trials.query(f"phase == 'test' and visit <= {first}")
        for context, rows in trials.groupby("context"):
            columns[design, context] = rows.groupby(["agent", "run"], sort=False)["reward"].mean()
    return pd.DataFrame(columns)


def contrasts(results: Mapping[str, Results]) -> pd.DataFrame:
    """A row per agent and run, and a column for each contrast that the designs given allow.

    Experiment 1 needs both of its groups. Run *i* of one is paired with run *i* of the other.
    """
    table = shares(results)
    return pd.DataFrame(
        {
            name: table[plus].mean(axis=1, skipna=False) - table[minus].mean(axis=1, skipna=False)
            for name, (plus, minus, *_) in CONTRASTS.items()
            if {*plus, *minus} <= set(table)
        }
    )


def beside_authors(per_run: pd.DataFrame) -> pd.DataFrame:
    """The mean of each of :func:`contrasts`, and whether it is near enough to the authors'.

    Near enough is ``TOLERANCE`` or 3 of our standard errors, whichever is larger.
    """
    rows = []
    for name in per_run:
        for agent, theirs in zip(MODELS, CONTRASTS[name].authors, strict=True):
            ours = stats.mean(per_run.loc[agent, name].dropna())
            allowed = max(TOLERANCE, stats.AGREEMENT * ours.se)
            rows.append((name, agent, ours.value, *ours.interval, theirs, allowed))
    columns = ["contrast", "agent", "ours", "low", "high", "authors", "allowed"]
    table = pd.DataFrame(rows, columns=columns)
    return table.assign(agrees=(table["ours"] - table["authors"]).abs() <= table["allowed"])


def agreement(table: pd.DataFrame, training: float) -> str:
    """:func:`beside_authors` in a sentence or two."""
    if training != 1:
        return "The training is not the authors', so the comparison does not apply."
    misses = [f"{row.agent} in {row.contrast}" for row in table[~table["agrees"]].itertuples()]
    return (
        f"{table['agrees'].sum()} of our {len(table)} contrasts are within {TOLERANCE} of the "
        f"authors', or within {stats.AGREEMENT} standard errors where that is more. The largest "
        f"gap is {(table['ours'] - table['authors']).abs().max():.3f}."
    ) + f" The misses are {'; '.join(misses)}." * bool(misses)


def with_people(table: pd.DataFrame) -> pd.DataFrame:
    """:func:`beside_authors` as text, with a row per contrast and a last column for the people."""
    rows = {
        name: {r.agent.capitalize(): f"{r.ours:z.2f} ({r.authors:z.2f})" for r in own.itertuples()}
        | {"People": "{:.2f} [{:.2f}, {:.2f}]".format(*CONTRASTS[name].people)}
        for name, own in table.groupby("contrast", sort=False)
    }
    return pd.DataFrame(rows).T
