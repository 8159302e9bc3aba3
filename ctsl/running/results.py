"""What a simulation returns."""

import pickle
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

import ctsl
from ctsl.engine import checks
from ctsl.engine.agents import Agent, MetaAgent
from ctsl.engine.task import Task
from ctsl.running import limits
from ctsl.running.beliefs import Beliefs, beliefs
from ctsl.running.diagnostics import Columns
from ctsl.running.players import lined_up


class GrowingTable:
    """A table that takes rows a batch at a time. It grows in place, so it is never held twice."""

    def __init__(self) -> None:
        self.columns: Columns = {}
        self.rows = 0

    def add(self, part: Columns) -> None:
        """Append rows. Where only some batches have a column, the others get NaN."""
        end = self.rows + len(part["run"])
        limits.check_size("runs", end, "these runs are long, so ask for fewer or lower max_steps")
        for name in self.columns | part:
            new = part.get(name, np.array(np.nan))
            if name not in self.columns:
                self.columns[name] = np.full(self.rows, np.nan) if self.rows else new[:0].copy()
            column = self.columns[name]
            column = self.columns[name] = column.astype(np.result_type(column, new), copy=False)
            column.resize(end, refcheck=False)
            column[self.rows :] = new
        self.rows = end

    def frame(self) -> pd.DataFrame:
        """Hand the columns over to pandas."""
        series = {name: pd.Series(self.columns.pop(name), copy=False) for name in [*self.columns]}
        return pd.DataFrame(series, copy=False)


class Packed:
    """An agent in a pickle of its own, so that its failure to load takes nothing else with it."""

    def __init__(self, agent: Any) -> None:
        self.agent = agent

    def __deepcopy__(self, memo: object) -> Any:
        return self.agent

    def __reduce__(self) -> tuple[Any, ...]:
        pickled = b""
        with suppress(Exception):  # such as a lambda
            pickled = pickle.dumps(self.agent)
        return unpacked, (pickled, str(self.agent))


def unpacked(pickled: bytes, description: str) -> Any:
    """The agent or, failing that, its description. Stored results name this function."""
    with suppress(Exception):
        return pickle.loads(pickled)
    return description


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """Tidy tables from :func:`simulate`. Shown in a notebook, it gives its :meth:`summary`.

    - ``runs`` has a row per agent and run, with ``agent``, ``run``, ``steps``, ``trials``,
      ``finished`` (False if it met the step limit) and ``capped`` (True if ``max_partitions``
      made it drop partitions).
    - ``trials`` has a row per trial, with ``agent``, ``run``, ``trial`` (from 0), ``phase``,
      ``context``, ``visit`` (its number within the context, from 1), ``steps``, ``reward`` and
      ``finished``. Labelled goals add the ``door`` entered, and meta-agents add ``p_joint`` at the
      trial's end.
    - ``task``, ``agents`` (a dict by name), ``seed`` and ``version`` (of ctsl) say how it was
      made. If a pickle did not record ``agents`` and ``seed``, they are None.

    The tables always survive pickling. An agent of your own that cannot be saved, or whose code is
    missing where the pickle is opened, comes back as its description in text.
    """

    task: Task
    runs: pd.DataFrame
    trials: pd.DataFrame
    _steps: pd.DataFrame | None
    seed: int | None = None
    agents: Mapping[str, Any] | None = None
    version: str = field(default="0.1.0", init=False)  # for the pickles that do not say

    def __post_init__(self) -> None:
        checks.settle(self, version=ctsl.__version__)

    def __copy__(self) -> Self:
        return self  # it is frozen

    def __getstate__(self) -> dict[str, Any]:
        agents = self.agents and {name: Packed(agent) for name, agent in self.agents.items()}
        return vars(self) | {"agents": agents}

    @property
    def steps(self) -> pd.DataFrame:
        """A row per step, with ``agent``, the columns that :func:`replay` reads, and diagnostics.

        These describe the agent before the step. They are the clusters in use (``reward_cluster``,
        ``mapping_cluster``), the numbers of partitions held (``n_reward_hypotheses``,
        ``n_mapping_hypotheses``) and the estimates' errors in bits (``kl_reward``,
        ``kl_mapping``). A meta-agent has ``actor`` and ``p_joint`` instead. If ``one_goal`` has
        written off the true goal, ``kl_reward`` counts it as a cell that was tried once in vain.
        """
        if self._steps is None:
            raise AttributeError("steps were not recorded; simulate with record_steps=True")
        return self._steps

    def beliefs(self, agent: str, run: int = 0, *, at: Literal["start", "end"] = "end") -> Beliefs:
        """What the agent of this name believed at each trial of a run. See :func:`beliefs`."""
        if self.agents is None:
            raise ValueError("these results lack their agents; use beliefs(task, agent, steps)")
        one = self.agents[checks.choice("agent", agent, self.agents)]
        checks.instance(f"agent {agent!r}", one, Agent, MetaAgent)
        runs = len(self.runs) // len(self.agents)
        run = checks.whole("run", run, 0, runs - 1)
        steps = self.steps[(self.steps["agent"] == agent) & (self.steps["run"] == run)]
        return beliefs(self.task, lined_up(one, range(runs)).for_runs([run], runs), steps, at=at)

    def summary(self) -> pd.DataFrame:
        """A row per agent. Unfinished runs count with the steps they took, and are flagged."""
        by_agent = self.runs.assign(unfinished=~self.runs["finished"]).groupby("agent", sort=False)
        table = pd.DataFrame(
            {
                "runs": by_agent.size(),
                "mean steps": by_agent["steps"].mean(),
                "SD": by_agent["steps"].std(),
                "mean trials": by_agent["trials"].mean(),
            }
        )
        flags = by_agent[["unfinished", "capped"]].sum()
        return table.join(flags.loc[:, flags.any()])

    def __repr__(self) -> str:
        return self.summary().round(1).to_string(na_rep="")

    def _repr_html_(self) -> str:
        return self.summary().round(1).reset_index().to_html(na_rep="", index=False, border=0)
