"""Where the ranking of agents changes over a sweep of the two simulations, in tables and words.

The *flip* is the paper's main result: independent wins the first task and joint the second.
``setting`` is the column that was swept, and ``name`` is what the reader calls it.
"""

from collections.abc import Mapping

import pandas as pd

from ctsl.analysis import stats
from ctsl_book.audit.claims import SIGNIFICANT
from ctsl_book.shared import contrasts
from ctsl_book.shared.words import listed

OUTCOMES = ("holds", "unclear", "reversed")
WINNERS = ("independent", "joint")


def completed(table: pd.DataFrame, usual: pd.DataFrame, setting: str, paper: float) -> pd.DataFrame:
    """A sweep with what it left out copied from ``usual``: the paper's value, and whole agents."""
    absent = usual[~usual["agent"].isin(table["agent"])]
    copies = [absent.assign(**{setting: value}) for value in table[setting].unique()]
    whole = pd.concat([table, usual.assign(**{setting: paper}), *copies], ignore_index=True)
    order = [setting, "task", "agent", "run"]
    return whole.drop_duplicates(order).sort_values(order, ignore_index=True)


def outcomes(table: pd.DataFrame, setting: str) -> pd.Series:
    """At each value, whether the flip "holds", is "reversed" in either task, or is "unclear"."""
    winners = contrasts.wide(contrasts.advantage(table, [setting, "task"]).map(contrasts.winner))
    holds = (winners.to_numpy() == WINNERS).all(axis=1)
    against = (winners.to_numpy() == WINNERS[::-1]).any(axis=1)
    return pd.Series("unclear", winners.index).mask(holds, "holds").mask(against, "reversed")


def flip(table: pd.DataFrame, setting: str, name: str) -> str:
    """The `outcomes` as a sentence."""
    found = outcomes(table, setting)
    if (found == "holds").all():
        return f"The flip holds for every {name} tried."
    verbs = dict(zip(OUTCOMES, ("holds", "is unclear", "is reversed in a simulation"), strict=True))
    parts = [
        f"{verb} for {name} = {listed(found.index[found == outcome])}"
        for outcome, verb in verbs.items()
        if (found == outcome).any()
    ]
    return f"The flip {'; it '.join(parts)}."


def overview(sweeps: Mapping[str, pd.Series]) -> pd.DataFrame:
    """The values that had each of the `outcomes` (a column), in each named sweep (a row)."""
    rows = {
        name: [listed(found.index[found == outcome]) or "none" for outcome in OUTCOMES]
        for name, found in sweeps.items()
    }
    return pd.DataFrame(rows, index=[outcome.capitalize() for outcome in OUTCOMES]).T


def ranks(table: pd.DataFrame, setting: str, name: str) -> pd.DataFrame:
    """The ranking in each task (a column). Neighbouring values that rank alike share a row."""
    found = contrasts.wide(contrasts.rankings(table, [setting, "task"]))
    stretches = found.groupby((found != found.shift()).any(axis=1).cumsum())
    rows = {listed(stretch.index): stretch.iloc[0] for _, stretch in stretches}
    return pd.DataFrame(rows).T.rename_axis(columns=name)


def flat_ahead(table: pd.DataFrame, setting: str, name: str) -> str:
    """Where the flat agent clearly beats a clustering agent, as a sentence."""
    parts = []
    for task, runs in table.groupby("task", sort=False):
        steps, beaten = contrasts.by_run(runs, [setting]), {}
        for agent in WINNERS:
            gaps = contrasts.estimates(steps[agent] - steps["flat"])
            if worse := [at for at, gap in gaps.items() if gap.value > 0 and gap.p < SIGNIFICANT]:
                beaten[f"the {agent} agent"] = f"at {name} = {listed(worse)}"
        if len(beaten) == 2 and len(places := {*beaten.values()}) == 1:
            beaten = {"both clustering agents": places.pop()}
        if beaten:
            losers = listed(f"{who} {where}" for who, where in beaten.items())
            parts.append(f"In {task} the flat agent beats {losers}.")
    if not parts:
        return f"At no {name} tried does the flat agent clearly beat a clustering agent."
    return " ".join(parts)


def cliff(table: pd.DataFrame) -> str:
    """What a rise in alpha from 1 to 2 (or the next value tried) costs each task's winner."""
    above = table["alpha"][table["alpha"] >= 2].min()
    if pd.isna(above) or not (table["alpha"] == 1).any():
        return "To see what happens past the paper's value, sweep both α = 1 and α = 2."
    parts = []
    for (task, runs), agent in zip(table.groupby("task", sort=False), WINNERS, strict=True):
        steps = contrasts.by_run(runs[runs["agent"] == agent], [], across="alpha")
        parts.append(f"{stats.mean(steps[above] - steps[1]):+z.0f} for the {agent} agent in {task}")
    return f"Going from α = 1 to {above:g} changes total steps by {', and by '.join(parts)}."
