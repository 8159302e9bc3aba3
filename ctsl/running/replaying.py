"""Take an agent through recorded steps, and ask what it would have done at each."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ctsl.engine.arrays import Floats, Ints
from ctsl.engine.events import Situation, Step
from ctsl.engine.loop import AgentLike, AnyDecision, AnyLearner, Player, new_learner, play
from ctsl.running import diagnostics, limits
from ctsl.running.diagnostics import Columns
from ctsl.running.players import lined_up, player
from ctsl.tables.recording import RecordedWorld, Recording, Tasks, read_steps


def replay(task: Tasks, agent: AgentLike, steps: pd.DataFrame) -> pd.DataFrame:
    """The agent's probability for each key at each recorded step, as it learns from those steps.

    For an agent that samples partitions or actors, the probabilities average over its draws.
    The average is exact, except that ``MetaAgent("rl", update="actor")`` shares each update
    between its two agents by the probability that each was the actor.

    Args:
        task: The task in which the steps were taken, or a dict from each run to its own task.
        agent: One agent. A list of values for a setting follows the order in which runs first
            appear. A dict or a Series is matched to them by name.
        steps: A row per key press, for one run or many, with the columns run, trial, context, x, y,
            key, move, next_x, next_y and reward. Goals that move between trials also need
            ``goal_<label>_x`` and ``goal_<label>_y``. The optional column ``barriers`` gives a
            trial's layout, as in ``1,1-1,2 0,1-0,2``, on its first row or on all. Where it is
            blank, a task that has one layout has that one; "none" means none. Key -1 is a press of
            some other key, which the agent passes over. Letter case, spaces, empty rows and extra
            columns make no difference, except that runs such as aB3 and Ab3, or 007 and 7, are two
            people if each has a game of their own. A row that is impossible raises an error, and
            so does a run with two games or with the same ``press`` twice. Rows that seem to be
            missing give a warning.

    Returns:
        A row for each row of ``steps`` that is not empty, under the same index. It has each key's
        probability (``p_key_0``, ...), the ``log_likelihood`` of the key pressed, and the value
        of each move (``q_up``, ...) or key (``q_key_0``, ...). It also has ``capped``, ``tied``
        (1 if partitions within 1e-6 of the best disagree on the cluster), and the diagnostics of
        :attr:`Results.steps` other than ``actor``. The ``forecast`` is the reward that the agent
        expected where the step ended: 0 off the doors, and in a cell that its cluster had not
        visited. A meta-agent weighs its two agents' by Pr(joint), and has its own ``unvisited``.
        A class of your own has no values, diagnostics or forecast. A press of another key has
        NaN throughout.
    """
    one, recording = player("agent", agent), read_steps(task, steps)
    batches = playbacks(recording, one, range(len(recording.rows)))
    table = pd.concat([describe(recording, *batch) for batch in batches])
    return table.reindex(recording.listed).set_axis(steps.index[recording.listed])


def describe(
    recording: Recording, runs: Ints, world: RecordedWorld, learner: AnyLearner
) -> pd.DataFrame:
    """The rows of :func:`replay` for one batch, indexed by their places in the table of steps."""
    tasks = [recording.tasks[run] for run in runs]
    goals, moves = np.stack([t.goals for t in tasks]), np.stack([t.moves for t in tasks])
    records: list[Columns] = []

    def watch(now: Situation, decision: AnyDecision, step: Step) -> None:
        truth = goals[now.runs, now.context], moves[now.runs, now.context]
        records.append(
            {f"p_key_{key}": p for key, p in enumerate(decision.p_keys.T)}
            | {"log_likelihood": log_probability(decision.p_keys, step.key), "row": world.rows}
            | diagnostics.beliefs(learner, now, decision, truth)
            | diagnostics.choice(learner, now, decision)
            | {"capped": diagnostics.capped(learner, now.runs)}
            | diagnostics.forecast(learner, step)
        )

    deque(play(world, learner, watch), maxlen=0)
    rows = np.concatenate([record.pop("row") for record in records])
    columns = diagnostics.name_clusters(tasks[0], diagnostics.join(records, rows.argsort()))
    return pd.DataFrame(columns, index=recording.table.kept[np.sort(rows)])


def log_probability(p_keys: Floats, key: Ints) -> Floats:
    """The log probability of each key pressed. It stops at -708, where floats run out."""
    return np.log(np.maximum(p_keys[np.arange(len(key)), key], np.finfo(float).tiny))


def playbacks(
    recording: Recording, agent: Player, runs: Sequence[int]
) -> Iterator[tuple[Ints, RecordedWorld, AnyLearner]]:
    """Batches to play, each with its places in ``runs``, where a run may come more than once.

    An agent never sees goals or mappings, so runs whose tasks differ only in those share a batch.
    """
    views = [(t.grid, t.labels, t.doors, t.keys, t.slip, *t.names) for t in recording.tasks]
    alike, names = defaultdict(list), recording.names.tolist()
    agent = lined_up(agent, [names[run] for run in runs])
    for place, run in enumerate(runs):
        alike[views[run]].append(place)
    for group in alike.values():
        task = recording.tasks[runs[group[0]]]
        for some in limits.batches(task, agent, len(group)):
            places = group[some.start : some.stop]
            world = RecordedWorld(recording, task, [recording.rows[runs[p]] for p in places])
            cast = agent.for_runs(places, len(runs)), [names[runs[p]] for p in places]
            yield np.array(places), world, new_learner(task, [cast])
