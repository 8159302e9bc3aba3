"""Take an agent through recorded steps, and ask what it would have done at each."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from ctsl.engine.arrays import Floats, Ints
from ctsl.engine.events import Situation, Step
from ctsl.engine.loop import AgentLike, AnyDecision, AnyLearner, Player, new_learner, play
from ctsl.engine.task import Task
from ctsl.running import diagnostics, limits
from ctsl.running.diagnostics import Columns
from ctsl.running.recording import RecordedWorld, Recording, read_steps
from ctsl.running.simulation import player

#: Called before the agent learns from a step, with the rows of the table that the step covers.
RowWatcher: TypeAlias = Callable[[Ints, AnyLearner, Situation, AnyDecision, Step], None]


def replay(task: Task, agent: AgentLike, steps: pd.DataFrame) -> pd.DataFrame:
    """The agent's probability for each key at each recorded step, as it learns from those steps.

    For an agent that samples partitions or actors, the probabilities average over its draws.
    The average is exact, except that ``MetaAgent("rl", update="actor")`` shares each update
    between its two agents by the probability that each was the actor.

    Args:
        task: The task in which the steps were taken.
        agent: One agent. A setting given per run follows the order in which runs first appear.
        steps: A row per key press, for one run or many, with the columns run, trial, context, x, y,
            key, move, next_x, next_y and reward. Goals that move between trials also need
            ``goal_<label>_x`` and ``goal_<label>_y``. Letter case, spaces, empty rows and extra
            columns make no difference.

    Returns:
        A row for each row of ``steps`` that is not empty, under the same index. It has each key's
        probability (``p_key_0``, ...), the ``log_likelihood`` of the key pressed, and the value
        of each move (``q_up``, ...) or key (``q_key_0``, ...). It also has ``capped``, ``tied``
        (1 if partitions within 1e-6 of the best disagree on the cluster), and the diagnostics of
        :attr:`Results.steps` other than ``actor``. A class of your own has no values or
        diagnostics.
    """
    one, recording = player("agent", agent), read_steps(task, steps)
    records: list[Columns] = []

    def watch(
        rows: Ints, learner: AnyLearner, now: Situation, decision: AnyDecision, step: Step
    ) -> None:
        records.append(
            {f"p_key_{key}": p for key, p in enumerate(decision.p_keys.T)}
            | {"log_likelihood": log_probability(decision.p_keys, step.key), "row": rows}
            | diagnostics.beliefs(learner, now, decision)
            | diagnostics.choice(learner, now, decision)
            | {"capped": diagnostics.capped(learner, now.runs)}
        )

    play_back(recording, one, recording.rows, watch)
    order = np.concatenate([record.pop("row") for record in records]).argsort()
    return pd.DataFrame(diagnostics.stack(task, records, order), index=recording.table.index)


def log_probability(p_keys: Floats, key: Ints) -> Floats:
    """The log probability of each key pressed. It stops at -708, where floats run out."""
    return np.log(np.maximum(p_keys[np.arange(len(key)), key], np.finfo(float).tiny))


def play_back(recording: Recording, agent: Player, runs: Sequence[Ints], watch: RowWatcher) -> None:
    """Replay ``runs``, each a list of the recording's rows, a batch at a time.

    ``watch`` sees them numbered as in their batch, and ``rows`` to tell them apart.
    """
    run = recording.table.values("run")
    for some in limits.batches(recording.task, agent, len(runs)):
        world = RecordedWorld(recording, runs[some.start : some.stop])
        names = [run[runs[i][0]] for i in some]
        learner = new_learner(recording.task, agent.for_runs(some, len(runs)), names)
        _play_batch(world, learner, watch)


def _play_batch(world: RecordedWorld, learner: AnyLearner, watch: RowWatcher) -> None:
    for _ in play(world, learner, lambda *seen: watch(world.rows, learner, *seen)):
        pass
