"""Score recorded key presses under agents, fit their settings, and compare them as models.

:func:`log_likelihood` does the replaying. :func:`best_fit` and :func:`compare` summarise its
table. Each participant is one ``run``.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ctsl.engine import checks
from ctsl.engine.agents import Agent
from ctsl.engine.arrays import Bools, Floats, Ints
from ctsl.engine.events import Situation, Step
from ctsl.engine.loop import AgentLike, AnyDecision, AnyLearner, Player
from ctsl.engine.own import OwnAgent
from ctsl.engine.task import Task
from ctsl.running import limits
from ctsl.running.recording import Recording, read_steps
from ctsl.running.replaying import log_probability, play_back
from ctsl.running.simulation import named_agents
from ctsl.running.sweeps import checked_grid, variants
from ctsl.running.tables import heading

__all__ = ["best_fit", "compare", "log_likelihood"]

TIE = 1e-6  # nats
WHO, OUTCOMES = ["run", "agent"], ["log_likelihood", "presses", "capped"]


def log_likelihood(
    task: Task,
    agents: Mapping[str, AgentLike] | AgentLike,
    steps: pd.DataFrame,
    grid: Mapping[str, Sequence[Any]] | None = None,
    *,
    lapse: float = 0.0,
    scored: ArrayLike | None = None,
) -> pd.DataFrame:
    """The log probability of each run's presses, for every agent and combination of settings.

    Each participant is one ``run``. A meta-agent keeps its actor for a whole trial by default, so
    its likelihood averages over who acted in each trial, and not in each press.

    Args:
        task: The task in which the steps were taken.
        agents: A dict from names to agents, or one agent.
        steps: The recorded steps, as for :func:`~ctsl.replay`.
        grid: The values to try for each setting, as for :func:`~ctsl.sweep`. The flat agent has
            no use for ``alpha``, and is scored without it.
        lapse: The chance that a press is a random key and not the agent's. Without one, a single
            slip can outweigh the rest of the data. To fit it, put ``epsilon`` in the grid instead.
        scored: True or False for each row of ``steps``: whether its press counts. The agents
            still learn from every row. The default is to score them all.

    Returns:
        The columns ``run``, ``agent``, one per setting, ``log_likelihood`` (in nats), ``presses``
        (how many were scored) and ``capped`` (True if ``max_partitions`` dropped partitions).
    """
    all_agents = named_agents(agents)
    values, lapse = checked_grid(grid, all_agents), checks.number("lapse", lapse, 0, 1)
    for value in chain(*values.values()):
        if np.ndim(value):
            raise checks.refusal("each value in grid", "a single setting for all runs", value)
    recording = read_steps(task, steps)
    counts, runs = scored_rows(recording, steps, scored), recording.rows
    names = steps.rename(columns=heading)["run"][recording.table.kept].iloc[[r[0] for r in runs]]
    presses = np.array([counts[rows].sum() for rows in runs])
    if not presses.all():
        name = names.tolist()[presses.argmin()]
        raise ValueError(f"scored must be True for a row of every run, but run {name!r} has none")
    size = len(runs) * np.prod([float(len(each)) for each in values.values()])
    checks.whole("the number of runs times the size of grid", size, 1, limits.MAX_RUNS)
    tables = []
    for name, agent in all_agents.items():
        flat = isinstance(agent, Agent) and agent.clustering == "flat"
        own = {setting: v for setting, v in values.items() if not (flat and setting == "alpha")}
        for stacked, settings in variants(agent, own, len(runs)):
            totals, capped = add_up(
                recording, slipping(stacked, lapse), runs * len(settings), counts
            )
            table = pd.DataFrame(settings).merge(
                pd.DataFrame({"run": names, "agent": name, "presses": presses}), how="cross"
            )
            tables.append(table.assign(log_likelihood=totals, capped=capped))
    return pd.concat(tables, ignore_index=True).reindex(columns=[*WHO, *values, *OUTCOMES])


def best_fit(scores: pd.DataFrame, *, within: float = TIE) -> pd.DataFrame:
    """The settings that fit best, for each run and agent in a :func:`log_likelihood` table.

    An agent that acts on its best partition has a likelihood that is a staircase in alpha, so
    many settings often fit equally well. Report the range, and not only the one shown as best.

    Args:
        scores: The table from :func:`log_likelihood`.
        within: Settings this many nats from the best count as tied with it. Pass 1.92 for the
            usual 95% likelihood interval.

    Returns:
        The best row of ``scores`` (the middle one, of equals), with ``ties`` (how many other rows
        tie with it) and, for each numeric setting, its range over them (``alpha_low``,
        ``alpha_high`` and so on). ``capped`` is True if it was for any setting tried.
    """
    scores, within = checked_scores(scores), checks.number("within", within, 0)
    behind = shortfall(scores, WHO, "log_likelihood")
    top = scores[behind <= min(within, TIE)].groupby(WHO, sort=False)
    best = top.obj[top.cumcount() == (top["presses"].transform("size") - 1) // 2].set_index(WHO)
    tied = scores[behind <= within].groupby(WHO, sort=False)
    best = best.assign(capped=scores.groupby(WHO, sort=False)["capped"].any(), ties=tied.size() - 1)
    for name in scores.drop(columns=WHO + OUTCOMES).select_dtypes("number").columns:
        best[f"{name}_low"], best[f"{name}_high"] = tied[name].min(), tied[name].max()
    return best.loc[pd.MultiIndex.from_frame(scores[WHO].drop_duplicates())].reset_index()


def compare(scores: pd.DataFrame) -> pd.DataFrame:
    """Which agent explains each run, by Bayes' rule, from a :func:`log_likelihood` table.

    An agent's evidence is its likelihood averaged over the grid, which thus serves as the prior.
    That charges an agent for its freedom, and unlike BIC it needs no smooth peak.

    Args:
        scores: The table from :func:`log_likelihood`, or several that are concatenated.

    Returns:
        A row for each run and agent, with ``log_evidence``, the agent's posterior ``probability``
        (all being equally likely beforehand), ``wins`` (1 for the run's best agent, shared
        equally in a tie) and ``capped``.
    """
    scores = checked_scores(scores)
    relative = np.exp(-shortfall(scores, WHO, "log_likelihood"))
    each = scores.assign(relative=relative).groupby(WHO, sort=False)
    evidence = each["log_likelihood"].max() + np.log(each["relative"].mean())
    table = evidence.rename("log_evidence").reset_index()
    behind = shortfall(table, ["run"], "log_evidence")
    for name, weight in {"probability": np.exp(-behind), "wins": behind <= TIE}.items():
        table[name] = weight / weight.groupby(table["run"], sort=False).transform("sum")
    return table.assign(capped=each["capped"].any().to_numpy())


def shortfall(table: pd.DataFrame, groups: list[str], column: str) -> pd.Series:
    """How far each row is below the highest in its group."""
    return table.groupby(groups, sort=False)[column].transform("max") - table[column]


def slipping(agent: Player, lapse: float) -> Player:
    """The agent, but pressing a random key with the chance ``lapse``."""
    if isinstance(agent, OwnAgent):
        return replace(agent, lapse=lapse)
    return replace(agent, epsilon=lapse + (1 - lapse) * np.array(agent.epsilon))


def add_up(
    recording: Recording, agent: Player, runs: Sequence[Ints], counts: Bools
) -> tuple[Floats, Bools]:
    """Each run's log likelihood over the rows that count, and whether its beliefs were capped."""
    totals, capped = np.zeros(len(runs)), np.zeros(len(runs), dtype=bool)

    def watch(
        rows: Ints, learner: AnyLearner, now: Situation, decision: AnyDecision, step: Step
    ) -> None:
        which = some.start + now.runs
        totals[which] += counts[rows] * log_probability(decision.p_keys, step.key)
        for belief in learner.beliefs:
            capped[which] |= belief.capped[now.runs]

    for some in limits.batches(recording.task, agent, len(runs)):
        play_back(recording, agent.for_runs(some, len(runs)), runs[some.start : some.stop], watch)
    return totals, capped


def scored_rows(recording: Recording, steps: pd.DataFrame, scored: Any) -> Bools:
    """``scored``, checked, for the rows that are not empty."""
    mask = np.ones(len(steps), dtype=bool) if scored is None else np.asarray(scored)
    if mask.shape != (len(steps),):
        accepted = f"one True or False for each of the {len(steps)} rows of steps"
        raise checks.refusal("scored", accepted, mask.size if mask.ndim == 1 else scored)
    if isinstance(scored, pd.Series) and not scored.index.equals(steps.index):
        raise ValueError("scored must have the same index as steps, in the same order")
    mask = mask[recording.table.kept]
    for value in pd.unique(mask):
        checks.flag("each of scored", value)
    return mask.astype(bool)


def checked_scores(scores: Any) -> pd.DataFrame:
    """A table like those from :func:`log_likelihood`, whose agents met the same presses."""
    checks.instance("scores", scores, pd.DataFrame)
    needed = [*WHO, *OUTCOMES]
    if scores.empty or not {*needed} <= {*scores} or scores[needed].isna().any(axis=None):
        raise ValueError(f"scores must be a table from log_likelihood, with {', '.join(needed)}")
    for value in scores["log_likelihood"].agg(["min", "max"]):
        checks.number("each log_likelihood in scores", value)
    if (scores.groupby("run", sort=False)["presses"].nunique() > 1).any():
        raise ValueError("scores must count the same presses of a run under every agent")
    return scores.reset_index(drop=True)
