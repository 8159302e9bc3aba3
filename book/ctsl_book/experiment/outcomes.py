"""The contrasts of the 2020 experiments: ours, beside those of the authors' agents and people.

The authors' numbers have the same source as the designs in ``experiments.py``.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from ctsl.analysis import stats
from ctsl.engine import checks
from ctsl.running.results import Results
from ctsl_book.audit.margins import AGREEMENT
from ctsl_book.experiment.experiments import DESIGNS


class Contrast(NamedTuple):
    """The share of rewarded trials in some test contexts, minus that in others."""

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


def shares(results: Mapping[str, Results]) -> pd.DataFrame:
    """The share of first trials rewarded, by agent and run (rows) and design and context.

    Args:
        results: The results of each design, by its name in ``DESIGNS``.
    """
    columns = {}
    for design, result in checks.named("results", results, Results).items():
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
    for name in per_run.columns:
        for agent, theirs in zip(MODELS, CONTRASTS[name].authors, strict=True):
            ours = stats.mean(per_run[name].xs(agent).dropna())
            allowed = max(TOLERANCE, AGREEMENT * ours.se)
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
        f"Of our {len(table)} contrasts, {table['agrees'].sum()} agree with the authors'. We allow "
        f"a gap of {TOLERANCE} or of {AGREEMENT} standard errors, whichever is more. The "
        f"largest is {(table['ours'] - table['authors']).abs().max():.3f}."
    ) + f" The misses are {'; '.join(misses)}." * bool(misses)


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """:func:`beside_authors` with a row per contrast, and the authors' values in brackets."""
    text = table["ours"].map("{:z.3f}".format) + table["authors"].map(" ({:.3f})".format)
    wide = table.assign(text=text).pivot(index="contrast", columns="agent", values="text")
    wide = wide.reindex(index=table["contrast"].unique(), columns=MODELS)
    return wide.rename(columns=str.capitalize).rename_axis(index=None, columns=None)


def in_people() -> pd.DataFrame:
    """What the authors found in people, for each contrast."""
    rows = {}
    for name, contrast in CONTRASTS.items():
        value, low, high = contrast.people
        effect = "positive" if low > 0 else "negative" if high < 0 else "not clear"
        rows[name] = f"{value:.3f} [{low:.3f}, {high:.3f}]", effect
    return pd.DataFrame(rows, index=["Coefficient [95% interval]", "Effect"]).T
