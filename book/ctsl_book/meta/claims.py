"""The claims about the meta-agents (Fig 6, Eqs 16-22), and which survive the corrigendum."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Any

import pandas as pd

from ctsl.engine.agents import MetaAgent
from ctsl.paper.studies import READINGS, study
from ctsl.running.simulation import simulate
from ctsl.running.sweeps import sweep
from ctsl_book.audit import claims, margins
from ctsl_book.audit.claims import RUNS, Claims
from ctsl_book.audit.comparisons import gap
from ctsl_book.meta import arbitration, sensitivity, statements
from ctsl_book.meta.arbitration import FIXED, SIMULATIONS, Outcomes, totals

PAPER = {"runs": RUNS, "visits": 4, "alpha": 1, "prior": 0.5, "rate": 0.2}
NAMES = {"meta": "Bayesian", "rl_meta": "RL"}
APART = 1_000_000  # added to a seed, for a sample independent of any nearby seed's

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


def compare(
    outcomes: Outcomes, priors: pd.DataFrame, rooms: pd.DataFrame, apart: Outcomes | None = None
) -> Claims:
    """All the claims.

    ``rooms`` has the mean door entries of ``arbitration.in_rooms``. ``apart`` is a `second_sample`;
    without one, the two rules are compared on different halves of the runs.
    """
    ours, corrected, text = (
        statements.measure(outcomes, reading, apart) | _samples(outcomes, reading)
        for reading in READINGS
    )
    # The program of 2018 makes the two rules one agent, so it cannot test whether they are alike.
    ours |= {
        n: corrected[n] for n, row in claims.rows("meta").items() if row["basis"] == "corrected"
    }
    ours |= _prior(outcomes, priors) | {"minimax.rooms": statements.minimax(rooms, "door entries")}
    closer = [found["closer.sim1"] for found in (corrected, text)]
    facts = {
        "closer": closer[0],
        "closer_once_corrected": all(margins.above(found).value > 0 for found in closer),
        "last_p_joint": arbitration.p_joint(outcomes["sim1", "corrected"], "rl_meta")
        .mean()
        .iloc[-1],
    }
    for sim in SIMULATIONS:
        points = sensitivity.points(outcomes[sim, "published"])
        for found, measure in ((ours, "authors"), (text, "printed")):
            slope = sensitivity.regression(points[measure], points["p_joint"]).slope
            found[f"slope.{sim}"] = slope, points["run"].nunique()
            found[f"slope_positive.{sim}"] = found[f"slope_p.{sim}"] = slope
        facts[f"{sim}_correlation"], facts[f"{sim}_adjusted"] = sensitivity.with_time(points)
    return claims.judge("meta", ours, text, **facts)


def second_sample(
    outcomes: Outcomes, *, runs: int, seed: int, alpha: float, prior: float, rate: float
) -> Outcomes:
    """The RL meta-agent in the same tasks again, on random numbers that no other agent has used."""
    settings: dict[str, Any] = {"alpha": alpha, "prior": prior, "rate": rate}
    found = {}
    for sim, reading in product(SIMULATIONS, ("corrected", "text")):
        agent = replace(study(f"{sim}_meta", reading).agents["rl_meta"], **settings)
        task = outcomes[sim, reading].task
        found[sim, reading] = simulate(
            task, agent, runs=runs, seed=seed + APART, record_steps=False
        )
    return found


def at_seed(seed: int) -> Claims:
    """The claims at the paper's settings and any seed."""
    outcomes = arbitration.run(runs=RUNS, seed=seed)
    tasks = {sim: outcomes[sim, "text"].task for sim in SIMULATIONS}
    certain = sweep(tasks, MetaAgent(), {"prior": [0, 1]}, runs=5, seed=seed, table="trials")
    rooms = arbitration.in_rooms(runs=RUNS, seed=seed, alpha=1.0, prior=0.5)
    apart = second_sample(outcomes, runs=RUNS, seed=seed, alpha=1.0, prior=0.5, rate=0.2)
    return compare(outcomes, certain, rooms.pivot_table("trials", "agent", "task"), apart)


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


def survival(outcomes: Outcomes, apart: Outcomes | None = None) -> pd.DataFrame:
    """Whether each comparative statement (a row) holds under each reading (a column)."""
    columns = {}
    for reading in READINGS:
        found = statements.measure(outcomes, reading, apart)
        rows = {name: row for name, row in claims.rows("meta").items() if name in found}
        columns[reading] = {
            row["statement"]: claims.finding(found[name], row["kind"], row["printed"]).holds
            for name, row in rows.items()
        }
    return pd.DataFrame(columns)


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
