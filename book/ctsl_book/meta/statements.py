"""What the paper says of the meta-agents in words, measured under one reading at a time."""

import pandas as pd

from ctsl.analysis import stats
from ctsl_book.audit import claims, margins
from ctsl_book.audit.comparisons import gap
from ctsl_book.audit.verdicts import Finding
from ctsl_book.meta import arbitration
from ctsl_book.meta.arbitration import FIXED, RULES, Outcomes, p_joint, totals
from ctsl_book.shared import curves
from ctsl_book.shared.words import listed

BETTER_WORSE = {"sim1": ("independent", "joint"), "sim2": ("joint", "independent")}


def measure(outcomes: Outcomes, reading: str, apart: Outcomes | None = None) -> claims.Measured:
    """The comparisons. ``apart`` holds more runs of the RL meta-agent, on other random numbers."""
    tables, between = totals(outcomes, reading), []
    found: claims.Measured = {}
    for sim, (better, worse) in BETTER_WORSE.items():
        steps, p = tables[sim], p_joint(outcomes[sim, reading], "meta")
        for agent in RULES:
            found[f"beats_worse.{sim}.{agent}"] = gap(steps, agent, worse)
            found[f"trails_better.{sim}.{agent}"] = gap(steps, better, agent)
        between += [gap(steps, better, "rl_meta"), gap(steps, "rl_meta", worse)]
        bayes, rl, rise = steps["meta"], steps["rl_meta"], p.iloc[:, -1] - p.iloc[:, 0]
        if apart and (sim, reading) in apart:
            rl = curves.total_steps(apart[sim, reading])["rl_meta"]
        elif len(bayes) >= 4:  # runs with different numbers share no random numbers
            bayes, rl = bayes[::2], rl[1::2]
        found[f"rules_alike.{sim}"] = stats.difference(rl, bayes)
        found[f"learns.{sim}"] = stats.mean(rise if better == "joint" else -rise)
    means = listed(f"{steps['rl_meta'].mean():.0f}" for steps in tables.values())
    return found | {
        "closer.sim1": stats.mean(tables["sim1"][FIXED].mean(axis=1) - tables["sim1"]["meta"]),
        "rl_similar": margins.finding(between, f"{means} steps in the two simulations"),
        "minimax": minimax(arbitration.mean_steps(outcomes, reading), "steps"),
    }


def minimax(means: pd.DataFrame, unit: str) -> Finding:
    """Whether the Bayesian meta-agent's worst regret is below each fixed agent's."""
    worst = arbitration.regrets(means).max(axis=1)
    ours, theirs = worst["meta"], worst[FIXED].min()
    shown = f"worst regret: {ours:.0f} {unit}, against {theirs:.0f} at best"
    return margins.finding([stats.Estimate(theirs - ours, 0)], shown)  # only seeds give an error
