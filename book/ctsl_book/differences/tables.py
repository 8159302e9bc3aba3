"""Tables and sentences for the page on where the paper's text and its program differ."""

from collections.abc import Mapping

import pandas as pd

from ctsl.running.results import Results
from ctsl_book.audit.claims import SIGNIFICANT
from ctsl_book.audit.comparisons import gap
from ctsl_book.meta import sensitivity
from ctsl_book.shared import contrasts

WINNERS = {"Simulation 1": "independent", "Simulation 2": "joint"}
ENTROPIES = {"The notebook's entropy": "authors", "Eq 22 as printed": "printed"}


def grid(found: pd.Series, *, form: str = "+z.1f") -> pd.DataFrame:
    """Estimates as text, with the last level of their index across the top."""
    unmoved = found.map(lambda estimate: estimate.value == estimate.se == 0)
    text = found.map(lambda estimate: format(estimate, form)).mask(unmoved, "0 in every run")
    return contrasts.wide(text.set_axis(text.index.set_names([None] * text.index.nlevels)))


def largest(added: pd.Series) -> str:
    """The largest in size of all the `contrasts.effects`, in words."""
    change = max(added.index, key=lambda at: abs(added[at].value))[0]
    return f"that of “{change}”: {contrasts.largest(added[change])}"


def conclusion(leads: pd.Series) -> str:
    """Whether the paper's winner clearly wins, given joint's advantage by change and task."""
    held = sum(contrasts.winner(leads[at]) == WINNERS[at[1]] for at in leads.index)
    tally = f"The paper's winner is ahead by a paired test in {held} of {len(leads)} comparisons."
    return f"**The main conclusion holds.** {tally}" if held == len(leads) else tally


def corrigendum(steps: pd.DataFrame) -> str:
    """How meta-agents fare if they redraw. ``steps`` has a row per run and a column per agent."""
    means = steps.mean()
    better, worse = means[["independent", "joint"]].sort_values(kind="stable").index
    margins = [gap(steps, rule, worse) for rule in ("meta", "rl_meta")]
    beaten = sum(margin.value > 0 and margin.p < SIGNIFICANT for margin in margins)
    alike = gap(steps, "meta", "rl_meta").p >= SIGNIFICANT
    return (
        f"The fixed agents take {means[better]:.0f} steps ({better}) and {means[worse]:.0f} "
        f"({worse}), so a coin toss averages {(means[better] + means[worse]) / 2:.0f}. When the "
        "actor is redrawn, the Bayesian rule trails the better one by "
        f"{gap(steps, better, 'meta'):z.0f} steps, and the RL rule trails the Bayesian one by "
        f"{gap(steps, 'meta', 'rl_meta'):z.0f}. "
        f"{('Neither rule', 'Only one rule', 'Each rule')[beaten]} clearly beats the worse fixed "
        f"agent, and a paired test {'cannot' if alike else 'can'} tell the two rules apart."
    )


def slopes_of(results: Mapping[str, Results]) -> pd.Series:
    """Eq 22's slope by way of taking the entropy, and by task."""
    points = {name: sensitivity.points(own) for name, own in results.items()}
    return pd.Series(
        {
            (label, name): sensitivity.regression(found[column], found["p_joint"]).slope
            for label, column in ENTROPIES.items()
            for name, found in points.items()
        }
    )


def room_summaries(runs: pd.DataFrame) -> pd.DataFrame:
    """The agents' costs in the rooms and their ratios, for each way of counting (a row)."""
    rows = {
        f"{average.capitalize()} {unit}": runs.groupby("agent")[column].agg(average)
        for unit, column in {"doors": "trials", "steps": "steps"}.items()
        for average in ("mean", "median")
    }
    table = pd.DataFrame(rows).T.rename(columns=str.capitalize).rename_axis(columns=None)
    for agent in ("independent", "joint"):
        table[f"Flat ÷ {agent}"] = table["Flat"] / table[agent.capitalize()]
    return table
