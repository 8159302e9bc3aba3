"""Let agents act for themselves in the very trials that were recorded."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ctsl.engine import checks
from ctsl.engine.loop import AgentLike, play
from ctsl.engine.world import Course, SimulatedWorld
from ctsl.running import diagnostics, limits
from ctsl.running.log import Log, by_run
from ctsl.running.players import lined_up, named_agents
from ctsl.running.replaying import playbacks
from ctsl.tables.recording import Tasks, read_steps

COLUMNS = ["agent", "run", "repeat", "trial", "context", "steps", "reward", "finished", "capped"]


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
        ``steps``, ``reward``, whether it ``finished``, and ``capped`` (True if ``max_partitions``
        dropped partitions in that repeat). A repeat stops at :func:`simulate`'s default limit on
        steps. It then lacks its later trials, and a warning says so.
    """
    named, recording = named_agents(agents), read_steps(task, steps)
    names, now, seed = recording.names.tolist(), recording.before, checks.whole("seed", seed)
    repeats = checks.whole("repeats", repeats, 1, limits.MAX_RUNS // len(names))
    firsts = [rows[now.starting[rows]] for rows in recording.rows]
    size = len(named) * repeats * int(now.starting.sum())
    limits.check_size("repeats", size, "ask for fewer repeats, agents or runs")
    order = [*range(len(names))] * repeats
    tables = []
    endings = []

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
            capped = diagnostics.capped(learner, np.arange(len(places)))
            parts.append(done.assign(place=places[done["run"]], capped=capped[done["run"]]))
            endings.append(pd.DataFrame({"agent": name, "finished": log.world.finished}))
        tables.append(pd.concat(parts).assign(agent=name))
    limits.warn_if_cut_short(pd.concat(endings), "see the column finished")
    table = pd.concat(tables, ignore_index=True)
    table["repeat"], run = np.divmod(table["place"], len(names))
    rows = [firsts[number][stage] for number, stage in zip(run, table["stage"], strict=True)]
    table["run"], table["trial"] = [names[i] for i in run], recording.table.whole("trial")[rows]
    table["context"] = [recording.tasks[now.runs[row]].names[now.context[row]] for row in rows]
    return table[COLUMNS]
