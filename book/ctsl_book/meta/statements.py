"""What the paper says of the meta-agents in words, measured under one reading at a time."""

import pandas as pd

from ctsl.analysis import stats
from ctsl_book.audit import claims, margins
from ctsl_book.audit.comparisons import gap
from ctsl_book.audit.verdicts import Finding
from ctsl_book.meta import arbitration
from ctsl_book.meta.arbitration import FIXED, OPTIMISTIC, RULES, Outcomes, p_joint, totals
from ctsl_book.shared.words import listed

BETTER_WORSE = {"sim1": ("independent", "joint"), "sim2": ("joint", "independent")}
CLOSE = 1 / 3  # of the way from the better fixed agent to the worse


def measure(outcomes: Outcomes, reading: str) -> claims.Measured:
    """The paper's comparisons."""
    tables = totals(outcomes, reading)
    between = []
    found: claims.Measured = {}
    for sim, (better, worse) in BETTER_WORSE.items():
        steps, p = tables[sim], p_joint(outcomes[sim, reading], "meta")
        for agent in RULES:
            found[f"beats_worse.{sim}.{agent}"] = gap(steps, agent, worse)
            found[f"trails_better.{sim}.{agent}"] = gap(steps, better, agent)
        between += [gap(steps, better, "rl_meta"), gap(steps, "rl_meta", worse)]
        found[f"rules_alike.{sim}"] = stats.difference(steps["rl_meta"], steps["meta"])
        rise = p.iloc[:, -1] - p.iloc[:, 0]
        found[f"learns.{sim}"] = stats.mean(rise if better == "joint" else -rise)
    means = listed(f"{steps['rl_meta'].mean():.0f}" for steps in tables.values())
    return found | {
        "closer.sim1": stats.mean(tables["sim1"][FIXED].mean(axis=1) - tables["sim1"]["meta"]),
        "rl_similar": margins.finding(between, f"{means} steps in the two simulations"),
        "minimax": minimax(arbitration.mean_steps(outcomes, reading), "steps"),
    }


def findings(outcomes: Outcomes) -> claims.Measured:
    """What the book itself says of the meta-agents that the text describes."""
    regrets = []
    spare = []
    lags = []
    for sim, steps in totals(outcomes, "text").items():
        better, worse = BETTER_WORSE[sim]
        regret = steps["meta"] - steps[better]
        regrets.append(stats.mean(regret))
        spare.append(stats.mean(CLOSE * (steps[worse] - steps[better]) - regret))
        lags.append(gap(steps, "meta", "rl_meta"))
    steps = totals(outcomes, OPTIMISTIC)["sim2"]
    late = stats.mean(steps["meta"] - steps[FIXED].mean(axis=1))
    trust = p_joint(outcomes["sim2", OPTIMISTIC], "meta").iloc[:, -1]
    return {
        "own.close": margins.finding(
            map(margins.above, spare), "{:.1f} and {:.1f} extra steps".format(*regrets), regrets[0]
        ),
        "own.rl_lags": margins.finding(
            map(margins.above, lags), "{:.1f} and {:.1f} extra steps".format(*lags), lags[0]
        ),
        "own.forecast": margins.finding(
            map(margins.above, [late, stats.mean(0.5 - trust)]),
            f"Pr(joint) ends at {trust.mean():.2f}; steps above the midpoint: {late:.1f}",
            late,
        ),
    }


def minimax(means: pd.DataFrame, unit: str) -> Finding:
    """Whether the Bayesian meta-agent's worst regret is below each fixed agent's."""
    worst = arbitration.regrets(means).max(axis=1)
    ours, theirs = worst["meta"], worst[FIXED].min()
    shown = f"worst regret: {ours:.0f} {unit}, against {theirs:.0f} at best"
    return margins.finding([stats.Estimate(theirs - ours, 0)], shown)  # only seeds give an error
