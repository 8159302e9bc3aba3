"""The meta-agents' studies (Fig 6): both simulations, under every reading."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ctsl.engine import checks
from ctsl.engine.agents import Agent, MetaAgent
from ctsl.engine.arrays import Floats
from ctsl.engine.loop import AnyAgent
from ctsl.engine.schedule import MAX_TRIALS
from ctsl.engine.task import Task
from ctsl.paper.studies import READINGS, ROOMS, study
from ctsl.running.replaying import replay
from ctsl.running.results import Results
from ctsl.running.simulation import simulate
from ctsl.running.sweeps import sweep
from ctsl_book.rooms import diabolical
from ctsl_book.shared import curves

SIMULATIONS = {"sim1": "Simulation 1", "sim2": "Simulation 2"}
FIXED, RULES = ["independent", "joint"], ["meta", "rl_meta"]
NAMES = {"meta": "Bayesian", "rl_meta": "RL"}
PRIORS = (0, 0.001, 0.1, 0.5, 0.9, 0.999, 1)
OPTIMISTIC = "text, forecast 1"  # an unvisited cell forecasts 1, where the three readings have 0
VERSIONS = (*READINGS, OPTIMISTIC)

Outcomes = dict[tuple[str, str], Results]  # by simulation and version


def run(
    *,
    runs: int = 150,
    seed: int = 0,
    visits: int = 4,
    alpha: float = 1.0,
    prior: float = 0.5,
    rate: float = 0.2,
) -> Outcomes:
    """The four agents' results by simulation and one of `VERSIONS`, such as ``("sim1", "text")``.

    ``visits`` is the number of trials in each context, and the rest are as in ``simulate`` and
    ``MetaAgent``. An agent that two versions share is simulated once.
    """
    checks.whole("runs", runs, 2)
    checks.whole("visits", visits, 1, MAX_TRIALS)
    MetaAgent(alpha=alpha, prior=prior, rate=rate)  # refuses bad settings before any work
    outcomes = {}
    for sim in SIMULATIONS:
        task = Task([replace(context, trials=visits) for context in study(sim).task.contexts])
        casts = {
            reading: _cast(study(f"{sim}_meta", reading).agents, alpha, prior, rate)
            for reading in READINGS
        }
        casts[OPTIMISTIC] = {
            name: replace(agent, unvisited=1.0) if isinstance(agent, MetaAgent) else agent
            for name, agent in casts["text"].items()
        }
        ids = {agent: repr(agent) for cast in casts.values() for agent in cast.values()}
        agents = {name: agent for agent, name in ids.items()}
        race = simulate(task, agents, runs=runs, seed=seed, record_steps=False)
        for reading, cast in casts.items():
            names = {ids[agent]: name for name, agent in cast.items()}
            tables = _only(race.runs, names), _only(race.trials, names)
            outcomes[sim, reading] = Results(task, *tables, None)
    return outcomes


def _cast(
    agents: dict[str, AnyAgent], alpha: float, prior: float, rate: float
) -> dict[str, AnyAgent]:
    own: dict[str, Any] = {"alpha": alpha, "prior": prior, "rate": rate}
    fixed = {name: replace(agents[name], alpha=alpha) for name in FIXED}
    return fixed | {name: replace(agents[name], **own) for name in RULES}


def _only(table: pd.DataFrame, names: dict[str, str]) -> pd.DataFrame:
    """The rows of some agents, under new names."""
    parts = [table[table["agent"] == old].assign(agent=new) for old, new in names.items()]
    return pd.concat(parts, ignore_index=True)


def priors(outcomes: Outcomes, *, runs: int, seed: int, alpha: float) -> pd.DataFrame:
    """The Bayesian meta-agent's trials in the same tasks for several priors, as the text has it."""
    tasks = {sim: outcomes[sim, "text"].task for sim in SIMULATIONS}
    grid = {"prior": PRIORS}
    return sweep(tasks, MetaAgent(alpha=alpha), grid, runs=runs, seed=seed, table="trials")


def forecasts(task: Task, steps: pd.DataFrame, *, alpha: float) -> Floats:
    """The joint and the independent agent's forecast for each step of one run, (steps, 2)."""
    found = np.zeros((len(steps), 2))
    context, reward = steps["context"].astype(str).to_numpy(), steps["reward"].to_numpy()
    cell = task.grid.index(steps[["next_x", "next_y"]].to_numpy())
    for m, agent in enumerate([Agent("joint", alpha=alpha), Agent("independent", alpha=alpha)]):
        c = agent.reward_pseudocount
        for t, cluster in enumerate(replay(task, agent, steps)["reward_cluster"]):
            seen = reward[:t][(cell[:t] == cell[t]) & np.isin(context[:t], cluster.split("+"))]
            found[t, m] = (seen.sum() + c) / (seen.size + c) if seen.size else 0
    return found


def in_rooms(*, runs: int, seed: int, alpha: float, prior: float) -> pd.DataFrame:
    """The runs of the fixed agents and the Bayesian meta-agent, in two rows of rooms."""
    tasks = {"The paper's rooms": study("rooms").task, "Matched rooms": diabolical.build("AABBCC")}
    agents = {name: study("rooms").agents[name] for name in FIXED}
    agents["meta"] = MetaAgent(prior=prior, **ROOMS)
    return sweep(tasks, agents, {"alpha": [alpha]}, runs=runs, seed=seed)


def totals(outcomes: Outcomes, reading: str) -> dict[str, pd.DataFrame]:
    """For each simulation, the steps of each run (a row) and agent (a column)."""
    checks.choice("reading", reading, VERSIONS)
    return {sim: curves.total_steps(outcomes[sim, reading]) for sim in SIMULATIONS}


def p_joint(results: Results, agent: str) -> pd.DataFrame:
    """Pr(joint) at the end of each trial (a column, from 1) of each run (a row)."""
    trials = results.trials[results.trials["agent"] == checks.choice("agent", agent, RULES)]
    return trials.pivot_table("p_joint", "run", trials["trial"] + 1)


def mean_steps(outcomes: Outcomes, reading: str) -> pd.DataFrame:
    """Each agent's mean total steps, with a column per simulation."""
    return pd.DataFrame({sim: steps.mean() for sim, steps in totals(outcomes, reading).items()})


def regrets(means: pd.DataFrame) -> pd.DataFrame:
    """Each agent's mean cost (a row) beyond the better fixed agent's, in each task (a column)."""
    return means - means.loc[FIXED].min()
