"""What an agent believes, trial by trial, as it is led through recorded or simulated steps."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from ctsl.engine import checks
from ctsl.engine.agents import BELIEFS, PAIRS, Agent, MetaAgent
from ctsl.engine.arrays import Floats, Ints
from ctsl.engine.learner import Learner
from ctsl.engine.loop import AnyAgent, AnyLearner, play
from ctsl.engine.meta import MetaLearner
from ctsl.engine.models import REWARDS
from ctsl.engine.task import Task
from ctsl.running import diagnostics, limits
from ctsl.running.replaying import playbacks
from ctsl.tables.recording import RecordedWorld, Recording, Tasks, read_steps

FEWER = "ask for a few runs at a time"


class Beliefs(NamedTuple):
    """Three tidy tables from :func:`beliefs`.

    Each has the columns ``run``, ``trial``, ``context`` (the trial's), ``belief``,
    ``probability`` and ``capped`` (True once ``max_partitions`` has made the agent drop
    partitions). The independent agent's beliefs are called "reward" and "mapping", the joint
    agent's "joint" and the flat agent's "flat". A meta-agent has those of its two parts. An
    agent with a prior of your own has "reward" and "mapping", each summed over its pairs.
    """

    #: The posterior of each ``partition`` that is held, written as in "red+repeat | blue".
    partitions: pd.DataFrame
    #: The chance that the contexts ``first`` and ``second`` share a cluster, once both are met.
    pairs: pd.DataFrame
    #: The estimate that each ``goal`` pays in the trial's context, and whether it is the ``true``
    #: one. A hidden goal is a cell, also given as ``x`` and ``y``, and its estimate is 1 until it
    #: has been visited. The belief "meta" weighs the meta-agent's two estimates by Pr(joint).
    goals: pd.DataFrame


def beliefs(
    task: Tasks, agent: AnyAgent, steps: pd.DataFrame, *, at: Literal["start", "end"] = "end"
) -> Beliefs:
    """The agent's beliefs at each trial of ``steps``. See also :meth:`Results.beliefs`.

    The first three arguments are as for :func:`replay`, but the agent cannot be a class of your
    own. The goal's estimate is the best partition's if the agent acts on that, or else the
    posterior mean. The tables can be long, so ask for a few runs at a time.

    Args:
        at: The "end" of each trial, once the agent has learnt from it, or its "start", when the
            agent knows only the context's name.
    """
    checks.instance("agent", agent, Agent, MetaAgent)
    recording, at = read_steps(task, steps), checks.choice("at", at, ("start", "end"))
    limits.check_size("steps", fewest_rows(recording), FEWER)
    notes = []
    rows = 0
    for _, world, learner in playbacks(recording, agent, range(len(recording.rows))):
        for note in take_notes(recording, world, learner, at):
            rows += len(note[2]["probability"])
            limits.check_size("steps", rows, FEWER)
            notes.append(note)
    notes.sort(key=lambda note: note[0])
    return Beliefs(*(long_table([c for _, t, c in notes if t == name]) for name in Beliefs._fields))


def fewest_rows(recording: Recording) -> int:
    """The rows that the goals and pairs of one belief take. Its partitions cannot be foreseen."""
    now = recording.before
    total = 0
    for task, rows in zip(recording.tasks, recording.rows, strict=True):
        met = np.cumsum(~pd.Index(now.context[rows[now.starting[rows]]]).duplicated())
        total += int(np.sum(met * (met - 1) + (len(task.labels) or task.grid.cells)))
    return total


def take_notes(
    recording: Recording, world: RecordedWorld, learner: AnyLearner, at: str
) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """Play a batch. Each note has its row of the steps, the name of a table, and columns for it."""
    now, trial, names = recording.before, recording.table.whole("trial"), recording.names.tolist()
    due = now.starting.copy()
    for rows in recording.rows if at == "end" else []:
        due[rows] = np.roll(due[rows], -1)
    notes: list[tuple[int, str, dict[str, Any]]] = []

    def note(runs: Ints) -> None:
        for row, run in np.column_stack([world.rows, runs])[due[world.rows]]:
            task, context = recording.tasks[now.runs[row]], now.context[row]
            when = {"run": names[now.runs[row]], "trial": trial[row]}
            when["context"] = task.names[context]
            capped = diagnostics.capped(learner, np.array([run])).item()
            for table, columns in look_inside(task, learner, run, context):
                notes.append((row, table, when | columns | {"capped": capped}))

    for step in play(world, learner, lambda seen, *_: note(seen.runs) if at == "start" else None):
        if at == "end":
            note(step.runs)
        yield from notes
        notes.clear()


def look_inside(
    task: Task, learner: AnyLearner, run: int, context: int
) -> Iterator[tuple[str, dict[str, Any]]]:
    """One run's present rows for the three tables."""
    goals, runs = {}, np.array([run])
    pair, parts = (
        (learner.pair, learner.both(runs)) if isinstance(learner, MetaLearner) else (learner, runs)
    )
    assert isinstance(pair, Learner)
    for part in parts[:, None]:
        numbers = pair.about[:, part[0]]
        held = [pair.held[number][1] for number in numbers]
        names = [belief.name for belief in (BELIEFS["independent"] if PAIRS in held else held)]
        for model, name in enumerate(dict.fromkeys(names)):
            yield from clusterings(task, name, *pair.beliefs.listing(numbers[model], model))
        goals[names[REWARDS]] = pair.mean_estimate(REWARDS, part)[0]
    if isinstance(learner, MetaLearner):
        p_joint = learner.p_joint(runs)
        goals["meta"] = p_joint * goals["joint"] + (1 - p_joint) * goals["reward"]
    x, y = task.grid.xy.T
    where = {"goal": [f"({i}, {j})" for i, j in task.grid.xy.tolist()], "x": x, "y": y}
    for name, p in goals.items():
        true = np.arange(len(p)) == task.goals[context]
        columns = {"goal": task.labels} if task.labels else where
        yield "goals", {"belief": name, **columns, "true": true, "probability": p}


def clusterings(
    task: Task, belief: str, partitions: Ints, p: Floats
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The rows for one posterior over ``partitions``, which give a cluster for each context."""
    met = np.array(task.names, dtype=object)[partitions[0] > 0]
    clusters = partitions[:, partitions[0] > 0]
    together = clusters[:, :, None] == clusters[:, None, :]
    text = [written(tuple(met), tuple(row)) for row in together.argmax(axis=2).tolist()]
    yield "partitions", {"belief": belief, "partition": text, "probability": p}
    i, j = np.nonzero(~np.eye(len(met), dtype=bool))
    shared = p @ together[:, i, j]
    yield "pairs", {"belief": belief, "first": met[i], "second": met[j], "probability": shared}


@lru_cache(maxsize=20_000)
def written(names: tuple[Any, ...], clusters: tuple[int, ...]) -> str:
    members = defaultdict(list)
    for name, cluster in zip(names, clusters, strict=True):
        members[cluster].append(str(name))
    return " | ".join(map("+".join, members.values()))


def long_table(parts: list[dict[str, Any]]) -> pd.DataFrame:
    """Parts with a list for some columns and one value for the others, end to end."""
    sizes = [len(part["probability"]) for part in parts]
    columns = {
        name: np.concatenate(
            [np.full(n, part.get(name), object) for part, n in zip(parts, sizes, strict=True)]
        )
        for name in dict.fromkeys(name for part in parts for name in part)
    }
    return pd.DataFrame(columns).infer_objects()
