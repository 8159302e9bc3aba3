"""Where the ranking of agents changes over a sweep of the two simulations, in tables and words.

The *flip* is the paper's main result: independent wins the first task and joint the second.
``setting`` is the column that was swept, and ``name`` is what the reader calls it.
"""

import pandas as pd

from ctsl_book.shared import contrasts
from ctsl_book.shared.words import listed

OUTCOMES = ("holds", "unclear", "reversed")
WINNERS = ("independent", "joint")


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


def ranks(table: pd.DataFrame, setting: str, name: str) -> pd.DataFrame:
    """The ranking in each task (a column). Neighbouring values that rank alike share a row."""
    found = contrasts.wide(contrasts.rankings(table, [setting, "task"]))
    stretches = found.groupby((found != found.shift()).any(axis=1).cumsum())
    rows = {listed(stretch.index): stretch.iloc[0] for _, stretch in stretches}
    return pd.DataFrame(rows).T.rename_axis(columns=name)
