"""How many runs go in a batch, which requests are too big, and how long a run may go on."""

import math
from itertools import pairwise

import pandas as pd

from ctsl.engine import checks
from ctsl.engine.agents import MetaAgent
from ctsl.engine.learner import Learner
from ctsl.engine.loop import AnyAgent, AnyLearner, Player
from ctsl.engine.meta import MetaLearner
from ctsl.engine.models import count_models
from ctsl.engine.own import OwnAgent
from ctsl.engine.task import Task
from ctsl.engine.wavefront import MAX_SWEEPS_AT_ONCE
from ctsl.tables.frames import warn

MAX_RUNS = 1_000_000
MAX_ROWS = 50_000_000
BATCH_RUNS = 600  # the most in one job
SHARED = 7  # jobs together may have this many times more; past that, nothing is gained
BATCH_BYTES = 1.5e9
SLACK = 3.4  # spare room and working copies, as a multiple of what a belief holds
#: The number of partitions of 0, 1, ... contexts, until it passes any ``max_partitions``.
BELL = (1, 1, 2, 5, 15, 52, 203, 877, 4140, 21147, 115975, 678570, 4213597)
OWN_RUNS = 50  # in a batch of a reader's own agent


def most_held(task: Task, agent: AnyAgent) -> tuple[int, int]:
    """The most partitions that one belief can hold, and the most clusters that they use."""
    contexts = len(task.contexts)
    if getattr(agent, "clustering", None) == "flat":
        return 1, contexts
    sides = 1 + callable(getattr(agent, "clustering", None))  # a pair is two partitions
    partitions = sides * min(BELL[min(contexts, 12)] ** sides, agent.max_partitions)
    return partitions, min(sides * 2**contexts, 2 * partitions)


def check_memory(task: Task, agent: AnyAgent) -> None:
    """Refuse a run whose counts and partitions alone could outgrow a whole batch's memory."""
    (partitions, clusters), contexts = most_held(task, agent), len(task.contexts)
    table = sum(4 * math.prod(model.shape) for model in count_models(task, agent))
    size = clusters * (table + 2 * contexts) + 16 * partitions * contexts
    if (size := size * (1 + isinstance(agent, MetaAgent))) > BATCH_BYTES:
        raise ValueError(
            f"a single run could take {size / 1e9:.1f} GB, over the limit of {BATCH_BYTES / 1e9}; "
            "lower max_partitions, or use fewer contexts or a smaller grid"
        )


def bytes_per_run(task: Task, agent: Player) -> float:
    """An estimate of the memory that a run takes at its peak, if pruning drops nothing."""
    if isinstance(agent, OwnAgent):  # its own memory is unknown, so keep its batches small
        return BATCH_BYTES / OWN_RUNS
    (partitions, clusters), contexts = most_held(task, agent), len(task.contexts)
    clusters = min(clusters, partitions // 4 + 2 * contexts)  # as measured at the cap
    belief = clusters * (table_bytes(task, agent) + contexts) + partitions * (4 * contexts + 16)
    beliefs = 3 if isinstance(agent, MetaAgent) else len(agent.beliefs)
    return SLACK * beliefs * belief + working_bytes(task, agent)


def table_bytes(task: Task, agent: AnyAgent) -> int:
    return sum(m.shape[0] * (4 * m.shape[1] + 8) for m in count_models(task, agent))


def working_bytes(task: Task, agent: Player) -> int:
    """What a run needs besides its beliefs: room to plan in, and its trials."""
    tables = 0 if isinstance(agent, OwnAgent) else 8 * table_bytes(task, agent)
    return 8 * task.grid.cells * (MAX_SWEEPS_AT_ONCE + 20) + tables + 200 * task.trials


def is_crowded(learner: AnyLearner) -> bool:
    """Whether one more context could take a batch's beliefs past its memory."""
    learner = learner.pair if isinstance(learner, MetaLearner) else learner
    assert isinstance(learner, Learner)  # a reader's agent has a batch to itself
    return learner.beliefs.clusters.nbytes + learner.beliefs.partitions.nbytes > BATCH_BYTES / 3


def batches(task: Task, agent: Player, runs: int) -> list[range]:
    """Cut ``runs`` into batches of about equal size that fit in memory."""
    if not isinstance(agent, OwnAgent):
        check_memory(task, agent)
    fit = max(BATCH_BYTES // bytes_per_run(task, agent), 1)
    count = math.ceil(runs / min(BATCH_RUNS, fit))
    return [range(a, b) for a, b in pairwise(runs * i // count for i in range(count + 1))]


def step_limit(task: Task, max_steps: int | None) -> int:
    """``max_steps``, or by default 20,000 or 100 per trial, whichever is more."""
    if max_steps is None:
        return max(20_000, 100 * task.trials)
    return checks.whole("max_steps", max_steps, 1, MAX_ROWS)


def check_rows(task: Task, runs: int, record_steps: bool) -> None:
    """Refuse tables of more than ``MAX_ROWS``, reckoning a trial at a walk across the grid."""
    rows = runs * task.trials * (sum(task.size) if record_steps else 1)
    check_size("runs", rows, "ask for fewer runs" + " or pass record_steps=False" * record_steps)


def check_size(argument: str, rows: int, remedy: str) -> None:
    """Refuse results of more than ``MAX_ROWS``, and lay the blame on this argument."""
    if rows > MAX_ROWS:
        raise ValueError(
            f"{argument} is too large: the results would have about {rows:,} rows or more, and "
            f"the limit is {MAX_ROWS:,}; {remedy}"
        )


def warn_if_cut_short(runs: pd.DataFrame, remedy: str) -> None:
    """Say so if some in a table of runs met the limit on steps, which flatters their agents."""
    stopped = runs.loc[~runs["finished"], "agent"]
    if len(stopped):
        warn(
            f"{len(stopped):,} of {len(runs):,} runs were cut short at the limit on steps, so the "
            f"steps of {stopped.unique().tolist()} are too low and later trials are missing; "
            f"{remedy}"
        )
