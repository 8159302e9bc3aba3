"""How the simulated agents did, in the form in which the page's pictures show it."""

from typing import NamedTuple

import pandas as pd

from ctsl.analysis import stats
from ctsl.running.results import Results
from ctsl_book.fifteen.worlds import Counts, table_of

FIXED = ["independent", "joint"]


class Race(NamedTuple):
    """A world, and some key presses in it, with a row for each run and a column for each agent."""

    counts: Counts
    presses: pd.DataFrame

    @property
    def means(self) -> dict[str, float]:
        return {str(agent): float(mean) for agent, mean in self.presses.mean().items()}

    @property
    def margins(self) -> list[float]:
        """Half the width of each mean's 95% interval."""
        estimates = [stats.mean(column) for _, column in self.presses.items()]
        return [each.interval[1] - each.value for each in estimates]


def race(results: Results) -> Race:
    """All the presses of each run. The two clustering agents come first, as in the forecast."""
    presses = results.runs.pivot(index="run", columns="agent", values="steps")
    return Race(table_of(results.task), presses[[*FIXED, *presses.columns.difference(FIXED)]])


def regret(results: Results) -> Race:
    """The presses beyond those of the fixed agent that is better on average."""
    counts, presses = race(results)
    better = presses[FIXED].mean().idxmin()
    return Race(counts, presses.sub(presses[better], axis="index"))
