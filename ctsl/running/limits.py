"""How many runs go in a batch, and which requests are too big to start."""

import math
from itertools import accumulate, pairwise

from ctsl.engine import checks
from ctsl.engine.agents import MetaAgent
from ctsl.engine.loop import Player
from ctsl.engine.models import count_models
from ctsl.engine.own import OwnAgent
from ctsl.engine.task import Task
from ctsl.engine.wavefront import MAX_SWEEPS_AT_ONCE

MAX_RUNS = 1_000_000
MAX_ROWS = 50_000_000
BATCH_RUNS = 600  # past this, NumPy's overhead per call no longer matters
BATCH_BYTES = 1.5e9
OWN_RUNS = 50  # in a batch of a reader's own agent


def bell(n: int) -> int:
    """The number of partitions of ``n`` things."""
    row = [1]
    for _ in range(n - 1):
        row = list(accumulate(row, initial=row[-1]))
    return row[-1]


def bytes_per_run(task: Task, agent: Player) -> float:
    """An estimate of the memory that a run takes at worst, that is if pruning drops nothing."""
    if isinstance(agent, OwnAgent):  # its own memory is unknown, so keep its batches small
        return BATCH_BYTES / OWN_RUNS
    contexts, cells = len(task.contexts), task.grid.cells
    shapes = [model.shape for model in count_models(task, agent)]
    table = sum(rows * (4 * outcomes + 8) for rows, outcomes in shapes)
    partitions = min(bell(min(contexts, 12)), agent.max_partitions)
    clusters = min(2**contexts, 2 * partitions)
    strategies = 2 if isinstance(agent, MetaAgent) else 1
    if not isinstance(agent, MetaAgent) and agent.clustering == "flat":
        partitions, clusters = 1, contexts
    beliefs = strategies * (clusters * (table + 2 * contexts) + 16 * partitions * contexts)
    planning = 8 * cells * (3 * MAX_SWEEPS_AT_ONCE + 20) + 8 * table
    return beliefs + planning + 200 * task.trials


def batches(task: Task, agent: Player, runs: int) -> list[range]:
    """Cut ``runs`` into batches of about equal size that fit in memory."""
    size = bytes_per_run(task, agent)
    if size > BATCH_BYTES:
        raise ValueError(
            f"a single run could take {size / 1e9:.1f} GB, over the limit of {BATCH_BYTES / 1e9}; "
            "lower max_partitions, or use fewer contexts or a smaller grid"
        )
    count = math.ceil(runs / min(BATCH_RUNS, BATCH_BYTES // size))
    return [range(a, b) for a, b in pairwise(runs * i // count for i in range(count + 1))]


def step_limit(task: Task, max_steps: int | None) -> int:
    """``max_steps``, or by default 20,000 or 100 per trial, whichever is more."""
    if max_steps is None:
        return max(20_000, 100 * task.trials)
    return checks.whole("max_steps", max_steps, 1, MAX_ROWS)


def check_rows(task: Task, runs: int, record_steps: bool) -> None:
    """Refuse tables of more than ``MAX_ROWS``, reckoning a trial at a walk across the grid."""
    rows = runs * task.trials * (sum(task.size) if record_steps else 1)
    if rows > MAX_ROWS:
        raise ValueError(
            f"runs is too large: the results would have about {rows:,} rows, and the limit is "
            f"{MAX_ROWS:,}; ask for fewer runs" + " or pass record_steps=False" * record_steps
        )
