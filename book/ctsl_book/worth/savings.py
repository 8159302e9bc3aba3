"""What clustering saves over the flat agent."""

import pandas as pd

from ctsl.analysis.stats import Estimate
from ctsl_book.audit.margins import opposite
from ctsl_book.shared import contrasts

CLUSTERING = ["independent", "joint"]
RIGHT = {"packages": "joint", "parts": "independent"}  # the agent whose prior drew such a world


def percent_saved(steps: pd.DataFrame, agent: str) -> Estimate:
    """The share of the flat agent's steps, from a table with a row for each world."""
    return opposite(contrasts.percent_more(steps, agent, "flat"))


def in_worlds(table: pd.DataFrame) -> pd.DataFrame:
    """`percent_saved`, with a row for each ``one_goal`` and ``kind``, and a column per agent."""
    rows = {
        where: {agent: percent_saved(contrasts.by_run(runs, []), agent) for agent in CLUSTERING}
        for where, runs in table.groupby(["one_goal", "kind"])
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def tails(table: pd.DataFrame) -> pd.DataFrame:
    """The share of worlds in which an agent was slower than flat, and its longest run, as text."""
    steps = contrasts.by_run(table, ["one_goal", "kind"])
    where = ["one_goal", "kind"]
    slower = steps[CLUSTERING].gt(steps["flat"], axis=0).groupby(where).mean()
    longest = steps.groupby(where).max()
    parts = {"Slower than flat": slower.map("{:.0%}".format), "Longest run": longest.astype(int)}
    return pd.concat(parts, axis=1)
