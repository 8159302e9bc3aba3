"""Run a grid of tasks, agents and settings in one call."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from itertools import product
from typing import Any, Literal

import numpy as np
import pandas as pd

from ctsl.engine import checks
from ctsl.engine.loop import AgentLike, Player
from ctsl.engine.own import OwnAgent
from ctsl.engine.task import Task
from ctsl.running import limits
from ctsl.running.batch import SimulationJob
from ctsl.running.players import lined_up, named_agents
from ctsl.running.results import GrowingTable
from ctsl.running.simulation import run_jobs
from ctsl.tables.frames import warn

#: Those of the tables in which a grid's settings become columns too.
COLUMNS = {"task", "agent", "run", "steps", "trials", "finished", "capped", "trial", "phase"}
COLUMNS |= {"context", "visit", "reward", "door", "log_likelihood", "presses", "at_chance"}


def sweep(
    tasks: Mapping[Any, Task] | Task,
    agents: Mapping[str, AgentLike] | AgentLike,
    grid: Mapping[str, Sequence[Any]] | None = None,
    *,
    runs: int = 150,
    seed: int = 0,
    n_jobs: int | None = None,
    max_steps: int | None = None,
    table: Literal["runs", "trials"] = "runs",
    same_luck: bool = True,
) -> pd.DataFrame:
    """Simulate every agent on every task under every combination of settings.

    Each combination gives exactly what :func:`simulate` would, so runs with the same number are
    paired across the grid. ``runs``, ``seed``, ``n_jobs`` and ``max_steps`` are as there. Inside
    ``with joblib.parallel_config(backend="dask")`` the work goes to the current Dask cluster.

    Args:
        tasks: A dict from names to tasks, or one task.
        agents: A dict from names to agents, or one agent.
        grid: The values to try for each setting, as in ``{"alpha": [0.5, 1, 2]}``. A setting that
            only meta-agents have, such as ``prior``, is ignored by the others. A class of your
            own gets, as keywords, the settings that it takes, except those that you have fixed
            with ``functools.partial``. If it takes no ``epsilon``, we add the random presses.
        table: Which table of :class:`Results` to return, "runs" or "trials".
        same_luck: Whether run *i* has the same random numbers in every task. If the tasks are
            themselves a random sample, pass False, so that they are independent. Each task's
            runs are then numbered on from the last task's. Agents and settings are still paired.

    Returns:
        That table, with the columns ``task``, ``agent`` and one per setting in front. None is
        written as the text "None". A setting that an agent lacks is NaN, so group by it with
        ``dropna=False``. Either table has the run's ``capped``. If any run was cut short by
        ``max_steps``, a warning says so.
    """
    all_tasks = checks.named("tasks", {"task": tasks} if isinstance(tasks, Task) else tasks, Task)
    all_agents = named_agents(agents)
    values = checked_grid(grid, all_agents)
    checks.choice("table", table, ("runs", "trials"))
    runs, seed = checks.whole("runs", runs, 1, limits.MAX_RUNS), checks.whole("seed", seed)
    total = runs * len(all_tasks) * len(all_agents) * math.prod(map(len, values.values()))
    checks.whole("runs times the number of combinations", total, 1, limits.MAX_RUNS)
    limits.check_rows(max(all_tasks.values(), key=lambda task: task.trials), total, False)
    stride = 0 if checks.flag("same_luck", same_luck) else runs
    first_run = {name: place * stride for place, name in enumerate(all_tasks)}
    labels, jobs = [], []
    for (task_name, task), (name, agent) in product(all_tasks.items(), all_agents.items()):
        limit = limits.step_limit(task, max_steps)
        for stacked, settings in variants(agent, values, range(runs)):
            numbers = np.tile(np.arange(runs, dtype=np.int32), len(settings)) + first_run[task_name]
            for some in limits.batches(task, stacked, len(numbers)):
                part = stacked.for_runs(some, len(numbers))
                jobs.append(SimulationJob(task, part, numbers[some], limit))
                labels += [{"task": task_name, "agent": name, **settings[i // runs]} for i in some]
    tables = {kind: GrowingTable() for kind in ("runs", table)}
    for done in run_jobs(jobs, seed, n_jobs):
        for kind, growing in tables.items():
            growing.add(done[kind])
    front = pd.DataFrame(labels, columns=["task", "agent", *values])
    by_run = front.join(tables["runs"].frame())
    limits.warn_if_cut_short(by_run, "see the column finished, or raise max_steps")
    if table == "runs":
        return by_run
    rows = front.index.repeat(by_run["trials"])
    by_trial = front.loc[rows].reset_index(drop=True).join(tables["trials"].frame())
    return by_trial.assign(capped=by_run["capped"].to_numpy()[rows])


def checked_grid(grid: Any, agents: Mapping[str, Player]) -> dict[str, tuple[Any, ...]]:
    """A grid of settings that at least one of the agents has, each with a list of values."""
    if grid is not None and not isinstance(grid, Mapping):
        raise checks.refusal("grid", "a dict such as {'alpha': [0.5, 1, 2]}", grid)
    known = dict.fromkeys(name for agent in agents.values() for name in takes(agent, grid or {}))
    if taken := [name for name in grid or {} if name in known and name in COLUMNS]:
        raise ValueError(f"grid cannot vary {taken[0]!r}, a column of the results; rename it")
    values = {
        checks.choice("each name in grid", name, known): checks.items(
            f"grid[{name!r}]", values, "a list of one or more values"
        )
        for name, values in (grid or {}).items()
    }
    warn_of_lost_contrasts(values, agents)
    return values


def warn_of_lost_contrasts(grid: Mapping[str, Sequence[Any]], agents: Mapping[str, Player]) -> None:
    """Say so if a setting is varied in no agent, or if the grid makes two agents the same."""
    for name in grid:
        if not any(name in varied(agent, grid) for agent in agents.values()):
            warn(f"grid does not vary {name}, because functools.partial has fixed it")
    first: dict[Player, str] = {}
    for name, agent in agents.items():
        if not isinstance(agent, OwnAgent):
            corner: dict[str, Any] = {n: values[0] for n, values in varied(agent, grid).items()}
            twin = first.setdefault(replace(agent, **corner), name)
            if agents[twin] != agent:
                warn(
                    f"grid overrides all that sets agent {name!r} apart from {twin!r}, so they "
                    "will tie; to keep a setting fixed in one, give it a call of its own"
                )


def takes(agent: Player, grid: Mapping[str, Any]) -> list[str]:
    """The names of an agent's settings."""
    if isinstance(agent, OwnAgent):
        return [*agent.takes([*grid]), "epsilon"]
    takes_alpha = getattr(agent, "takes_alpha", True)  # a prior of one's own may not
    return [field.name for field in fields(agent) if field.name != "alpha" or takes_alpha]


def varied(agent: Player, grid: Mapping[str, Sequence[Any]]) -> dict[str, Sequence[Any]]:
    """The part of the grid that applies to this agent."""
    fixed = getattr(agent.make, "keywords", {}) if isinstance(agent, OwnAgent) else {}
    return {n: values for n, values in grid.items() if n in takes(agent, grid) and n not in fixed}


def variants(
    agent: Player, grid: Mapping[str, Sequence[Any]], runs: Sequence[Any]
) -> Iterator[tuple[Player, list[dict[str, Any]]]]:
    """Cover the grid with few agents, each with the list of combinations that it stands for.

    Settings that may differ between runs are stacked in one agent, which has all the ``runs`` of
    these names for the first combination, then all for the second, and so on.
    """
    grid, count = varied(agent, grid), len(runs)
    if isinstance(agent, OwnAgent):
        yield from ((agent.having(**each), [written(each)]) for each in combinations(grid))
        return
    stacked = combinations({n: v for n, v in grid.items() if n in agent.PER_RUN})
    for shared in combinations({n: v for n, v in grid.items() if n not in agent.PER_RUN}):
        each = [lined_up(replace(agent, **shared, **own), runs) for own in stacked]
        each = [one.for_runs(range(count), count) for one in each]
        per_run: dict[str, Any] = {
            name: np.concatenate([np.broadcast_to(getattr(one, name), count) for one in each])
            for name in agent.PER_RUN
        }
        yield replace(each[0], **per_run), [written(shared) | own for own in stacked]


def written(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: "None" if value is None else value for name, value in settings.items()}


def combinations(grid: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
