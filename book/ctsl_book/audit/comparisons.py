"""Comparisons between agents as tables, sentences and claims, for Figs 2 and 3 and S1 Fig.

A ``table`` here has a row per run and a column per agent. All agents meet the same trials in a
run, so they are compared run by run.
"""

import math
from collections.abc import Mapping
from itertools import combinations, pairwise, permutations
from typing import TypeAlias

import pandas as pd

from ctsl.analysis import stats
from ctsl.analysis.stats import Estimate
from ctsl_book.audit import claims
from ctsl_book.audit.claims import RUNS as RUNS
from ctsl_book.shared.words import listed, p_text

Printed: TypeAlias = Mapping[str, tuple[float, float]]  # each agent's mean and SD of total steps

NBSP = "\N{NO-BREAK SPACE}"  # keeps a table's entry on one line


def gap(table: pd.DataFrame, lower: str, higher: str) -> Estimate:
    """By how much ``higher`` exceeds ``lower``, with the paired t test."""
    both = table[[lower, higher]].dropna()
    return stats.difference(both[higher], both[lower], paired=True)


def printed_gap(printed: Printed, lower: str, higher: str) -> Estimate:
    """The same from printed means and SDs, which allow only an unpaired test (Student's)."""
    (low, low_sd), (high, high_sd) = printed[lower], printed[higher]
    return Estimate(high - low, math.hypot(low_sd, high_sd) / math.sqrt(RUNS), 2 * RUNS - 2)


def beside(table: pd.DataFrame, printed: Printed, *, source: str = "Printed") -> pd.DataFrame:
    """Our mean and SD for each agent, beside the paper's."""
    rows = {
        agent.capitalize(): {
            f"{source} mean": f"{mean:.1f}",
            "Our mean [95% interval]": f"{stats.mean(table[agent]):.1f}",
            f"{source} SD": f"{sd:.1f}",
            "Our SD": f"{table[agent].std():.1f}",
        }
        for agent, (mean, sd) in printed.items()
    }
    return pd.DataFrame(rows).T


def differences(table: pd.DataFrame, printed: Printed, *, source: str = "Printed") -> pd.DataFrame:
    """Each pair of agents: the gap between their means, and its tests."""
    rows = {}
    for lower, higher in combinations(sorted(printed, key=printed.__getitem__), 2):
        ours, theirs = gap(table, lower, higher), printed_gap(printed, lower, higher)
        unpaired = stats.difference(table[higher], table[lower])
        rows[f"{higher.capitalize()} − {lower}"] = {
            f"{source} gap": f"{theirs.value:.1f}, {p_text(theirs.p)}",
            "Our gap [95%]": f"{ours:z.1f}",
            "Paired p": p_text(ours.p).removeprefix("p = "),
            "Unpaired p": p_text(unpaired.p).removeprefix("p = "),
        }
    return pd.DataFrame(rows).T


def met_before(first_visits: pd.DataFrame) -> pd.DataFrame:
    """Mean steps in a first visit, give or take two standard errors, by what had been met."""
    cases = first_visits.groupby(level=0, sort=False)
    margins = (2 * cases.sem()).map(lambda m: f"{NBSP}±{NBSP}{m:.0f}" if m >= 0 else "")
    table = cases.mean().map("{:.0f}".format).replace("nan", "no case") + margins
    return table.rename(columns=str.capitalize).rename_axis(index=None, columns="Met before")


def ranking(table: pd.DataFrame, unit: str = "steps", *, digits: int = 0) -> str:
    """The agents from the lowest mean to the highest, with neighbours that a test cannot part."""
    means = table.mean().sort_values(kind="stable")
    (first, least), *others = means.items()
    rest = listed(f"{mean:.{digits}f} for the {agent} agent" for agent, mean in others)
    ties = [
        f"the {a} and {b} agents"
        for a, b in pairwise(means.index)
        if gap(table, a, b).p >= claims.SIGNIFICANT
    ]
    doubt = f" These runs cannot separate {listed(ties, 'or')}." if ties else ""
    return f"The {first} agent averages {least:.{digits}f} {unit}, against {rest}.{doubt}"


def race(steps: pd.DataFrame) -> claims.Measured:
    """What the claims about total steps need: each agent's sample, and the gap for each pair."""
    found = {f"{kind}.{agent}": steps[agent] for kind in ("mean", "sd") for agent in steps}
    return found | {f"faster.{a}_{b}": gap(steps, a, b) for a, b in permutations(steps.columns, 2)}
