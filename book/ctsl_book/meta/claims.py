"""The claims about the meta-agents (Fig 6, Eqs 16-22), and which survive the corrigendum."""

from collections.abc import Mapping
from itertools import product

import pandas as pd

from ctsl.engine.agents import MetaAgent
from ctsl.paper.studies import READINGS
from ctsl.running.sweeps import sweep
from ctsl_book.audit import claims, margins
from ctsl_book.audit.claims import RUNS, Claims
from ctsl_book.audit.comparisons import gap
from ctsl_book.meta import arbitration, sensitivity, statements
from ctsl_book.meta.arbitration import (
    FIXED,
    NAMES,
    OPTIMISTIC,
    SIMULATIONS,
    VERSIONS,
    Outcomes,
    totals,
)

PAPER = {"runs": RUNS, "visits": 4, "alpha": 1, "prior": 0.5, "rate": 0.2}

# The mean and SD of total steps: in the paper, and in the authors' notebook after the corrigendum.
THEIRS = {
    "published": claims.printed("meta"),
    "corrected": {
        "sim1.meta": (217.0, 25.3),
        "sim1.rl_meta": (249.4, 30.5),
        "sim2.meta": (385.7, 25.5),
        "sim2.rl_meta": (403.0, 29.7),
    },
}


def compare(outcomes: Outcomes, priors: pd.DataFrame, rooms: pd.DataFrame) -> Claims:
    """All the claims. ``rooms`` has the mean door entries of ``arbitration.in_rooms``."""
    published, corrected, text, optimistic = (
        statements.measure(outcomes, version) | _samples(outcomes, version) for version in VERSIONS
    )
    facts = _facts(outcomes, corrected, text)
    for sim in SIMULATIONS:
        points = sensitivity.points(outcomes[sim, "published"])
        for found, measure in ((published, "authors"), (text, "printed")):
            slope = sensitivity.regression(points[measure], points["p_joint"]).slope
            found[f"slope.{sim}"] = slope, points["run"].nunique()
            found[f"slope_positive.{sim}"] = found[f"slope_p.{sim}"] = slope
        facts[f"{sim}_slope"] = text[f"slope_positive.{sim}"]
        facts[f"{sim}_correlation"], facts[f"{sim}_adjusted"] = sensitivity.with_time(points)
        points = sensitivity.points(outcomes[sim, OPTIMISTIC])
        slope = sensitivity.regression(points["printed"], points["p_joint"]).slope
        optimistic[f"slope_positive.{sim}"] = slope
    # A row's basis says which two versions judge it.
    bases = {name: row["basis"] for name, row in claims.rows("meta").items()}
    ours = published | {name: corrected[name] for name in bases if bases[name] == "corrected"}
    text |= {name: optimistic[name] for name in bases if bases[name] in ("corrected", "forecast")}
    ours |= _prior(outcomes, priors) | statements.findings(outcomes)
    ours["minimax.rooms"] = statements.minimax(rooms, "door entries")
    return claims.judge("meta", ours, text, **facts)


def at_seed(seed: int) -> Claims:
    """The claims at the paper's settings and any seed."""
    outcomes = arbitration.run(runs=RUNS, seed=seed)
    tasks = {sim: outcomes[sim, "text"].task for sim in SIMULATIONS}
    certain = sweep(tasks, MetaAgent(), {"prior": [0, 1]}, runs=5, seed=seed, table="trials")
    rooms = arbitration.in_rooms(runs=RUNS, seed=seed, alpha=1.0, prior=0.5)
    return compare(outcomes, certain, rooms.pivot_table("trials", "agent", "task"))


def beside(outcomes: Outcomes) -> pd.DataFrame:
    """The meta-agents' mean (SD) of total steps under each reading, and the authors' own."""
    columns: dict[tuple[str, str], Mapping[tuple[str, str], tuple[float, float]]] = {}
    rows = [*product(SIMULATIONS, NAMES)]
    for reading in READINGS:
        if theirs := THEIRS.get(reading):
            columns[reading, "authors"] = {(s, a): theirs[f"{s}.{a}"] for s, a in rows}
        steps = totals(outcomes, reading)
        columns[reading, "ours"] = {
            (s, a): (steps[s][a].mean(), steps[s][a].std()) for s, a in rows
        }
    table = pd.DataFrame(columns).map(lambda pair: "{:.0f} ({:.0f})".format(*pair))
    return table.set_axis([f"{SIMULATIONS[sim]}, {NAMES[agent]}" for sim, agent in table.index])


def survival(outcomes: Outcomes) -> pd.DataFrame:
    """Whether each comparative statement (a row) holds in each version (a column)."""
    columns = {}
    for reading in VERSIONS:
        found = statements.measure(outcomes, reading)
        rows = {name: row for name, row in claims.rows("meta").items() if name in found}
        columns[reading] = {
            row["statement"]: claims.finding(found[name], row["kind"], row["printed"]).holds
            for name, row in rows.items()
        }
    return pd.DataFrame(columns)


def _facts(
    outcomes: Outcomes, corrected: claims.Measured, text: claims.Measured
) -> dict[str, object]:
    """What the notes and excuses quote."""
    closer = [found["closer.sim1"] for found in (corrected, text)]
    trust = arbitration.p_joint(outcomes["sim1", "corrected"], "rl_meta").iloc[:, -1]
    facts = {
        "closer": closer[0],
        "closer_once_corrected": all(margins.above(found).value > 0 for found in closer),
        "last_p_joint": trust.mean(),
    }
    for sim, steps in totals(outcomes, OPTIMISTIC).items():
        facts[f"{sim}_gap"] = text[f"rules_alike.{sim}"].value
        facts[f"{sim}_paired"] = gap(steps, "meta", "rl_meta")
    return facts


def _samples(outcomes: Outcomes, reading: str) -> claims.Measured:
    tables = totals(outcomes, reading)
    samples = {f"{sim}.{agent}": steps[agent] for sim, steps in tables.items() for agent in steps}
    return {f"{kind}.{name}": samples[name] for kind in ("mean", "sd") for name in samples}


def _prior(outcomes: Outcomes, priors: pd.DataFrame) -> claims.Measured:
    steps = priors.pivot_table("steps", "run", ["task", "prior"], "sum")
    fixed = totals(outcomes, "text")
    same = pd.concat(
        (steps[sim][prior] - fixed[sim][agent]).dropna() == 0
        for sim in SIMULATIONS
        for prior, agent in enumerate(FIXED)
    )
    return {
        "special_cases": (same.all(), f"{same.sum()} of {same.size} runs"),
        "prior_helps": gap(fixed["sim1"], "independent", "meta"),
    }
