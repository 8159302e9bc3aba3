"""Let agents act for themselves in the very trials that were recorded."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ctsl.engine import checks
from ctsl.engine.loop import AgentLike, play
from ctsl.engine.world import Course, SimulatedWorld
from ctsl.running import limits
from ctsl.running.log import Log, by_run
from ctsl.running.players import lined_up, named_agents
from ctsl.running.recording import Tasks, read_steps
from ctsl.running.replaying import playbacks


def rerun(
    task: Tasks,
    agents: Mapping[str, AgentLike] | AgentLike,
    steps: pd.DataFrame,
    repeats: int = 1,
    seed: int = 0,
) -> pd.DataFrame:
    """Agents choose their own keys in each recorded run's trials, so you can compare the two.

    They meet its contexts, start cells, goal cells and barriers, in its order, even in rooms where
    they would have earned another. ``task``, ``agents`` and ``steps`` are as for
    :func:`~ctsl.analysis.scoring.log_likelihood`. Each of the ``repeats`` starts from scratch.

    Returns:
        A row for each ``agent``, ``run``, ``repeat`` and ``trial``, with its ``context``,
        ``steps``, ``reward`` and whether it ``finished``. A repeat stops at :func:`simulate`'s
        default limit on steps, and then lacks its later trials.
    """
    named, recording = named_agents(agents), read_steps(task, steps)
    names, now, seed = recording.names.tolist(), recording.before, checks.whole("seed", seed)
    repeats = checks.whole("repeats", repeats, 1, limits.MAX_RUNS // len(names))
    firsts = [rows[now.starting[rows]] for rows in recording.rows]
    order, tables = [*range(len(names))] * repeats, []

    def course(place: int) -> Course:
        task, rows = recording.tasks[order[place]], firsts[order[place]][None]
        trials = now.context[rows], now.cell[rows], now.doors[rows][..., : len(task.labels)], rows
        number = np.array([limits.MAX_RUNS + place])  # so that no simulated run had these dice
        return Course(task, number, limits.step_limit(task, None), trials)

    for name, agent in named.items():
        cast, parts = lined_up(agent, names).for_runs(order, len(names)), []
        for places, _, learner in playbacks(recording, cast, order):
            log = Log(SimulatedWorld([*map(course, places)], seed, now.barriers), learner)
            for step in play(log.world, learner):
                log.note_trials(step)
            done = pd.DataFrame(by_run(log.trial_records))
            parts.append(done.assign(place=places[done["run"]]))
        tables.append(pd.concat(parts).assign(agent=name))
    table = pd.concat(tables, ignore_index=True)
    table["repeat"], run = np.divmod(table["place"], len(names))
    rows = [firsts[number][stage] for number, stage in zip(run, table["stage"], strict=True)]
    table["run"], table["trial"] = [names[i] for i in run], recording.table.whole("trial")[rows]
    table["context"] = [recording.tasks[now.runs[row]].names[now.context[row]] for row in rows]
    return table[["agent", "run", "repeat", "trial", "context", "steps", "reward", "finished"]]
