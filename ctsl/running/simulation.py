"""Run agents on a task."""

import os
import sys
from collections import defaultdict
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from tqdm import tqdm

from ctsl.engine import checks
from ctsl.engine.loop import AgentLike
from ctsl.engine.task import Task
from ctsl.running import cache, limits
from ctsl.running.batch import Batch, SimulationJob, pack
from ctsl.running.diagnostics import Columns
from ctsl.running.players import lined_up, named_agents
from ctsl.running.results import GrowingTable, Results


def simulate(
    task: Task,
    agents: Mapping[str, AgentLike] | AgentLike,
    *,
    runs: int = 150,
    seed: int = 0,
    n_jobs: int | None = 1,
    max_steps: int | None = None,
    record_steps: bool = True,
) -> Results:
    """Let each agent learn the task from scratch, ``runs`` times.

    Run *i* of an agent depends only on the seed, *i*, the task and the agent. In run *i* all
    agents meet the same trials and roll the same dice, so comparisons can be paired. A long call
    shows a progress bar in a terminal or a notebook, unless the environment variable
    ``CTSL_PROGRESS`` is 0. If ``CTSL_CACHE`` names a folder, calls without steps reuse the results
    that are kept there.

    Args:
        task: A :class:`Task`.
        agents: A dict from names to agents, or one agent. An agent is an :class:`Agent`, a
            :class:`MetaAgent` or a class of your own, with ``policy`` and ``learn``.
        runs: How many runs each agent makes.
        seed: A whole number that fixes all chance.
        n_jobs: How many processes to use, or -1 for all cores. None leaves it to
            ``joblib.parallel_config``. It does not change the results.
        max_steps: A run stops after this many steps and is reported as unfinished. The default
            is 20,000, or 100 per trial if that is more, and a run that meets it gives a warning.
        record_steps: Whether to keep a row for every step.
    """
    checks.instance("task", task, Task)
    named = named_agents(agents)
    runs, seed = checks.whole("runs", runs, 1, limits.MAX_RUNS), checks.whole("seed", seed)
    limit = limits.step_limit(task, max_steps)
    limits.check_rows(task, runs * len(named), checks.flag("record_steps", record_steps))
    numbers = np.arange(runs, dtype=np.int32)
    ready = {name: lined_up(agent, range(runs)) for name, agent in named.items()}
    work = [
        (name, SimulationJob(task, agent.for_runs(some, runs), numbers[some], limit))
        for name, agent in ready.items()
        for some in limits.batches(task, agent, runs)
    ]
    tables: dict[str, GrowingTable] = defaultdict(GrowingTable)
    results = run_jobs([job for _, job in work], seed, n_jobs, record_steps=record_steps)
    for (name, _), done in zip(work, results, strict=True):
        for kind, part in done.items():
            tables[kind].add({"agent": np.array([name], dtype=object)} | part)
    steps = tables["steps"].frame() if record_steps else None
    made = Results(task, tables["runs"].frame(), tables["trials"].frame(), steps, seed, named)
    if max_steps is None:  # a limit of one's own is no surprise, and the summary counts its runs
        limits.warn_if_cut_short(made.runs, "set max_steps")
    return made


def run_jobs(
    jobs: list[SimulationJob], seed: int, n_jobs: int | None, *, record_steps: bool = False
) -> Iterator[dict[str, Columns]]:
    """Yield each job's tables in order, from the cache or by running it."""
    if n_jobs is not None and (n_jobs := checks.whole("n_jobs", n_jobs, -1, 1024)) == 0:
        raise checks.refusal("n_jobs", "1 or more, -1 for all cores, or None", n_jobs)
    folder = cache.folder()
    files = [cache.file_for(job, seed, folder) for job in jobs]
    kept = {file for file in files if file and not record_steps and os.path.exists(file)}
    due = [(job, file) for job, file in zip(jobs, files, strict=True) if file not in kept]
    with closing(run_batches(due, seed, n_jobs, record_steps)) as fresh:
        for job, file in zip(jobs, files, strict=True):
            if not (tables := cache.load(file) if file in kept else None):
                (tables,) = (
                    run_batches([(job, file)], seed, 1, False) if file in kept else [next(fresh)]
                )
            yield tables


def is_watched() -> bool:
    """Whether errors go to a terminal or a notebook. A file would keep every redrawing of a bar."""
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


def run_batches(
    work: list[tuple[SimulationJob, Path | None]], seed: int, n_jobs: int | None, record_steps: bool
) -> Generator[dict[str, Columns], None, None]:
    """Run the jobs in batches, here or through joblib, and yield their tables in order.

    Each job comes with its file in the cache, if it has one.
    """
    jobs = [job for job, _ in work]
    workers = effective_n_jobs(n_jobs)
    batches = [Batch(some, seed, record_steps) for some in pack(jobs, workers)]
    bar = tqdm(
        total=sum(len(job.numbers) for job in jobs),
        bar_format="{l_bar}{bar}| {elapsed}<{remaining}",
        desc="Simulating",
        delay=2,
        leave=False,
        disable=os.environ.get("CTSL_PROGRESS") == "0" or not is_watched(),
    )
    complete, place = 0, 0
    early: dict[int, dict[str, Columns]] = {}  # those done before their turn

    def report(part: float) -> None:
        bar.update(max(complete + part - bar.n, 0))

    if n_jobs == 1:
        results = (batch.run(report) for batch in batches)
    else:
        results = Parallel(n_jobs, return_as="generator")(delayed(b.run)() for b in batches)
    with bar:
        for done in results:
            complete += sum(len(jobs[i].numbers) for i in done)
            report(0)
            cache.save({file: tables for i, tables in done.items() if (file := work[i][1])})
            early |= done
            while place in early:
                yield early.pop(place)
                place += 1
