"""Score recorded key presses under agents, fit their settings, and compare them as models.

:func:`log_likelihood` does the replaying. :func:`best_fit`, :func:`compare` and
:func:`compare_group` summarise its table. Each participant is one ``run``.
"""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ctsl.analysis.evidence import compare, compare_group
from ctsl.analysis.fits import CHANCE, OUTCOMES, WHO, best_fit
from ctsl.engine import checks
from ctsl.engine.agents import Agent
from ctsl.engine.arrays import Bools, Floats, Ints
from ctsl.engine.events import Situation, Step
from ctsl.engine.learner import Decision, Learner
from ctsl.engine.loop import AgentLike, AnyDecision, AnyLearner, Player, play
from ctsl.engine.own import OwnAgent
from ctsl.running import diagnostics, limits
from ctsl.running.players import named_agents
from ctsl.running.replaying import log_probability, playbacks
from ctsl.running.sweeps import checked_grid, variants
from ctsl.tables.frames import position, warn
from ctsl.tables.games import warn_of_replays
from ctsl.tables.gaps import planned
from ctsl.tables.names import gist
from ctsl.tables.recording import RecordedWorld, Recording, Tasks, read_steps

__all__ = ["best_fit", "compare", "compare_group", "log_likelihood"]

POLICIES_AT_ONCE = 10_000


def log_likelihood(
    task: Tasks,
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
        task: The task in which the steps were taken, or a dict from each run to its own task.
        agents: A dict from names to agents, or one agent.
        steps: All the recorded steps, as for :func:`~ctsl.replay`.
        grid: The values to try for each setting, as for :func:`~ctsl.sweep`. The flat agent has
            no use for ``alpha``, and is scored without it. For people, always include
            ``"one_goal": [False, True]`` and ``"key_rule": ["program", "printed"]``. Otherwise
            someone who stops searching and avoids dead keys is often taken for the wrong agent.
        lapse: The chance that a press is a random key and not the agent's. Without one, a single
            slip can outweigh the rest of the data. To fit it, put ``epsilon`` in the grid instead.
        scored: The presses that count: the name of one of the task's phases, or True or False
            for each row of ``steps``. The agents still learn from every row. The default is to
            score them all. Presses of other keys than the task's never count. A run with none
            to score is left out, with a warning.

    Returns:
        The columns ``run``, ``agent``, one per setting, ``log_likelihood`` (in nats), ``presses``
        (how many were scored), ``capped`` (True if ``max_partitions`` dropped partitions) and
        ``at_chance`` (the log likelihood of those presses if every key were equally likely).
    """
    all_agents = named_agents(agents)
    values = checked_grid(grid, all_agents)
    lapse = checks.number("lapse", lapse, 0, 1)
    for value in chain(*values.values()):
        if np.ndim(value):
            raise checks.refusal("each value in grid", "a single setting for all runs", value)
    recording = read_steps(task, steps)
    counts = scored_rows(recording, steps, scored)
    presses = np.array([counts[rows].sum() for rows in recording.rows])
    if not presses.any():
        raise ValueError("scored must be True for some row of steps, but leaves none to score")
    if left_out := recording.names[presses == 0].tolist():
        warn(f"these runs have no scored presses, and are left out: {left_out}")
    warn_of_replays(recording.table)
    at_chance = -presses * np.log([one.keys for one in recording.tasks])
    runs = pd.DataFrame({"run": recording.names, "presses": presses, CHANCE: at_chance})
    size = len(runs) * np.prod([float(len(each)) for each in values.values()])
    checks.whole("the number of runs times the size of grid", size, 1, limits.MAX_RUNS)
    limits.check_size("grid", int(size) * len(all_agents), "try fewer values or agents")
    goals_in_view = all(one.labels for one in recording.tasks)
    tables = []
    for name, agent in all_agents.items():
        scores: dict[Any, tuple[Floats, Bools]] = {}
        flat = isinstance(agent, Agent) and agent.clustering == "flat"
        own = {setting: v for setting, v in values.items() if not (flat and setting == "alpha")}
        for stacked, settings in variants(agent, own, recording.names.tolist()):
            table = pd.DataFrame(settings).merge(runs, how="cross")
            if goals_in_view and not isinstance(stacked, OwnAgent):
                stacked = replace(stacked, one_goal=False)  # it changes nothing, so replay once
            if stacked not in scores:
                scores[stacked] = score(recording, slipping(stacked, lapse), len(settings), counts)
            totals, capped = scores[stacked]
            table = table.assign(agent=name, log_likelihood=totals, capped=capped)
            tables.append(table[table["presses"] > 0])
    return pd.concat(tables, ignore_index=True).reindex(columns=[*WHO, *values, *OUTCOMES, CHANCE])


def slipping(agent: Player, lapse: float) -> Player:
    """The agent, but pressing a random key with the chance ``lapse``."""
    if isinstance(agent, OwnAgent):
        return replace(agent, lapse=lapse + (1 - lapse) * agent.lapse)
    return replace(agent, epsilon=lapse + (1 - lapse) * np.array(agent.epsilon))


def score(recording: Recording, agent: Player, copies: int, counts: Bools) -> tuple[Floats, Bools]:
    """What :func:`add_up` gives for an agent with settings for several ``copies`` of every run."""
    order = [*range(len(recording.rows))] * copies
    if isinstance(agent, Agent) and agent.inference != "sample":
        return score_by_policy(recording, agent, order, counts)
    totals = np.zeros(len(order))
    capped = np.zeros(len(order), dtype=bool)
    for places, world, learner in playbacks(recording, agent, order):
        totals[places], capped[places] = add_up(world, learner, counts)
    return totals, capped


def score_by_policy(
    recording: Recording, agent: Agent, order: Sequence[int], counts: Bools
) -> tuple[Floats, Bools]:
    """The same with one replay for each run and alpha, however many copies of it there are.

    The presses are given, so beta and epsilon change nothing that the agent learns or plans. An
    agent that samples, or a meta-agent, mixes several policies, and cannot be scored in this way.
    """
    alpha = np.broadcast_to(np.array(agent.alpha), len(order))
    beta = np.broadcast_to(np.array(agent.beta), len(order))
    epsilon = np.broadcast_to(np.array(agent.epsilon), len(order))
    replays, replay_of = np.unique(np.column_stack([order, alpha]), axis=0, return_inverse=True)
    replay_of = replay_of.ravel()
    learning = replace(agent, alpha=replays[:, 1].tolist(), beta=0, epsilon=0)
    totals = np.zeros(len(order))
    capped = np.zeros(len(replays), dtype=bool)

    def score_batch(places: Ints, world: RecordedWorld, learner: Learner) -> None:
        copies = np.flatnonzero(np.isin(replay_of, places))
        pieces = np.array_split(copies, 1 + len(copies) // POLICIES_AT_ONCE)

        def watch(now: Situation, decision: AnyDecision, step: Step) -> None:
            assert isinstance(decision, Decision)
            scored = np.flatnonzero(counts[world.rows])
            row_of = np.full(len(replays), -1)  # each replay's row in this step, if it is scored
            row_of[places[now.runs[scored]]] = scored
            for piece in pieces:
                copy = piece[row_of[replay_of[piece]] >= 0]
                row = row_of[replay_of[copy]]
                q = decision.q[row]
                p_keys = learner.policy(q, decision.movement[row], beta[copy], epsilon[copy])
                totals[copy] += log_probability(p_keys, step.key[row])

        deque(play(world, learner, watch), maxlen=0)
        capped[places] = diagnostics.capped(learner, np.arange(len(places)))

    runs = replays[:, 0].astype(int).tolist()
    for places, world, learner in playbacks(recording, learning, runs):
        assert isinstance(learner, Learner)
        score_batch(places, world, learner)
    return totals, capped[replay_of]


def add_up(world: RecordedWorld, learner: AnyLearner, counts: Bools) -> tuple[Floats, Bools]:
    """Each run's log likelihood over the rows that count, and whether its beliefs were capped."""
    totals = np.zeros(len(world.end))

    def watch(now: Situation, decision: AnyDecision, step: Step) -> None:
        totals[now.runs] += counts[world.rows] * log_probability(decision.p_keys, step.key)

    deque(play(world, learner, watch), maxlen=0)
    return totals, diagnostics.capped(learner, np.arange(len(totals)))


def scored_rows(recording: Recording, steps: pd.DataFrame, scored: Any) -> Bools:
    """``scored``, checked, for the rows of the recording."""
    phases = list(dict.fromkeys(block.phase for task in recording.tasks for block in task.blocks))
    if isinstance(scored, str) and gist(scored) in map(gist, phases):
        return in_phase(recording, scored)
    mask = np.ones(len(steps), dtype=bool) if scored is None else np.asarray(scored)
    if mask.shape != (len(steps),):
        accepted = f"one True or False for each of the {len(steps)} rows of steps"
        accepted += f", or a phase out of {phases}" * isinstance(scored, str)
        raise checks.refusal("scored", accepted, mask.size if mask.ndim == 1 else scored)
    if isinstance(scored, pd.Series) and not scored.index.equals(steps.index):
        raise ValueError("scored must have the same index as steps, in the same order")
    codes, distinct = pd.factorize(mask[recording.table.kept], use_na_sentinel=False)
    flags = np.array([*map(position([False, True]), distinct)])
    if (flags < 0).any():
        raise checks.refusal("each of scored", "True or False", distinct[flags.argmin()])
    return np.asarray(flags[codes] == 1)


def in_phase(recording: Recording, phase: str) -> Bools:
    """The rows of one phase. A context that is in several passes through them visit by visit."""
    now, found = recording.before, np.zeros(len(recording.step.key), dtype=bool)
    for task, rows in zip(recording.tasks, recording.rows, strict=True):
        plan = defaultdict(list)
        for name, context in planned(task):
            plan[context].append(gist(name) == gist(phase))
        for context, due in plan.items():
            own = rows[now.context[rows] == context]
            found[own] = np.take(due, now.starting[own].cumsum() - 1, mode="clip")
    return found
