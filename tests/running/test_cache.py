"""With CTSL_CACHE set, a job is run once, and nobody gets another job's results."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ctsl import Agent, Context, MetaAgent, Task, simulate, sweep
from ctsl.engine.models import MOVEMENT_MODELS, Mapping
from ctsl.running import cache
from ctsl.running.batch import Batch, Job

CONTEXTS = [Context("a", (0, 0), "UDLR", 2), Context("b", (2, 2), "LRUD", 2)]
TASK = Task(CONTEXTS, size=(3, 3))
AGENTS = {"joint": Agent("joint"), "meta": MetaAgent()}
JOB = Job(TASK, MetaAgent(), np.arange(2000), 100)


@pytest.fixture
def ran(monkeypatch, tmp_path):
    """The agents that have really been run, with the cache switched on."""
    monkeypatch.setenv("CTSL_CACHE", str(tmp_path / "new"))
    agents, run = [], Batch.run

    def noted(batch, *given, **named):
        agents.extend(job.agent for job in batch.jobs.values())
        return run(batch, *given, **named)

    monkeypatch.setattr(Batch, "run", noted)
    return agents


def test_only_new_jobs_are_run_and_the_tables_are_as_without_a_cache(ran, monkeypatch):
    first = simulate(TASK, {"other name": AGENTS["meta"]}, runs=3)
    first.trials["steps"] = 0
    mixed = simulate(TASK, AGENTS, runs=3, record_steps=False)
    swept = sweep({"task": TASK}, AGENTS, runs=3)
    assert ran == [AGENTS["meta"], AGENTS["joint"]]
    monkeypatch.delenv("CTSL_CACHE")
    fresh = simulate(TASK, AGENTS, runs=3, record_steps=False)
    pd.testing.assert_frame_equal(mixed.runs, fresh.runs)
    pd.testing.assert_frame_equal(mixed.trials, fresh.trials)
    pd.testing.assert_frame_equal(swept, sweep({"task": TASK}, AGENTS, runs=3))


def test_steps_are_not_kept_so_a_call_that_wants_them_runs_again(ran):
    first, second = (simulate(TASK, Agent("flat"), runs=2).steps for _ in range(2))
    pd.testing.assert_frame_equal(first, second)
    assert len(ran) == 2


def test_whatever_can_change_a_result_changes_the_file(ran, monkeypatch):
    alphas = np.ones(2000)
    alphas[1000] = 2  # NumPy would print this array without its middle
    tasks = [
        replace(TASK, walls=[(0, 2)]),
        replace(TASK, starts=[(0, 1)]),
        replace(TASK, barriers=["1,1-1,2"]),
        replace(TASK, contexts=[CONTEXTS[0], replace(CONTEXTS[1], trials=3)]),
    ]
    agents = [Agent("joint"), MetaAgent("rl"), MetaAgent(alpha=alphas), MetaAgent(beta=5 + 1e-12)]
    jobs = [JOB, JOB._replace(numbers=JOB.numbers + 1), JOB._replace(max_steps=101)]
    jobs += [JOB._replace(task=t) for t in tasks] + [JOB._replace(agent=a) for a in agents]
    files = [cache.file_for(JOB, seed=1), *(cache.file_for(job, seed=0) for job in jobs)]
    monkeypatch.setattr(cache, "code", lambda: "edited")
    assert len({*files, cache.file_for(JOB, seed=0), None}) == len(files) + 2


def test_a_readers_own_code_is_never_cached(ran, monkeypatch, tmp_path):
    class Random:
        def __init__(self, world):
            pass

        def policy(self, now):
            return np.full(4, 0.25)

        def learn(self, now, step):
            pass

    monkeypatch.setitem(MOVEMENT_MODELS, "mapping", type("Mine", (Mapping,), {}))
    simulate(TASK, {"own": Random, "model": Agent("flat")}, runs=2, max_steps=9)
    assert len(ran) == 2
    assert list(tmp_path.iterdir()) == []
