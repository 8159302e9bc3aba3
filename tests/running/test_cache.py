"""With CTSL_CACHE set, a job is run once, and nobody gets another job's results."""

import errno
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ctsl import Agent, Context, MetaAgent, Task, simulate, sweep
from ctsl.engine.models import MOVEMENT_MODELS, Mapping
from ctsl.running import cache
from ctsl.running.batch import Batch, SimulationJob

CONTEXTS = [Context("a", (0, 0), "UDLR", 2), Context("b", (2, 2), "LRUD", 2)]
TASK = Task(CONTEXTS, size=(3, 3))
AGENTS = {"joint": Agent("joint"), "meta": MetaAgent()}
JOB = SimulationJob(TASK, MetaAgent(), np.arange(2000), 100)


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


def test_whatever_can_change_a_result_changes_the_file(monkeypatch, tmp_path):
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
    files = [cache.file_for(JOB, 1, tmp_path), *(cache.file_for(job, 0, tmp_path) for job in jobs)]
    monkeypatch.setattr(cache, "IMPORTED", "edited")
    assert len({*files, cache.file_for(JOB, 0, tmp_path), None}) == len(files) + 2


def runs(agents=AGENTS):
    return simulate(TASK, agents, runs=2, record_steps=False).runs


@pytest.mark.parametrize("file", ["engine/belief.py", "running/log.py"])
def test_once_the_code_is_edited_the_cache_is_neither_read_nor_written(
    file, ran, monkeypatch, tmp_path
):
    copy = shutil.copytree(Path(cache.__file__).parents[1], tmp_path / "ctsl")
    monkeypatch.setattr(cache, "__file__", str(copy / "running/cache.py"))
    runs(AGENTS["joint"])
    (entry,) = (tmp_path / "new").iterdir()
    (copy / file).write_text("edited")
    runs()
    cache.save({entry.with_stem("begun before the edit"): cache.load(entry)})
    assert ran == [AGENTS["joint"], *AGENTS.values()]
    assert [*(tmp_path / "new").iterdir()] == [entry]


def test_an_entry_that_is_damaged_or_goes_during_a_call_is_made_again(ran, monkeypatch, tmp_path):
    right, load = runs(), cache.load
    for file, size in zip((tmp_path / "new").iterdir(), (0, 99), strict=True):
        file.write_bytes(file.read_bytes()[:size])
    for _ in ("mended", "read"):
        pd.testing.assert_frame_equal(runs(), right)
    assert len(ran) == 4
    monkeypatch.setattr(cache, "load", lambda file: shutil.rmtree(file.parent) or load(file))
    pd.testing.assert_frame_equal(runs(), right)


def test_a_folder_that_cannot_be_written_costs_a_warning_and_no_result(ran, monkeypatch, tmp_path):
    def fill_the_disk(file, data):
        file.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.warns(UserWarning, match="not kept in CTSL_CACHE.*No space"):
        assert len(runs()) == 4
    (tmp_path / "new").rmdir()  # so nothing was left in it
    (tmp_path / "new").touch()
    with pytest.warns(UserWarning, match="not kept in CTSL_CACHE"):
        assert len(runs()) == 4


def test_a_tilde_is_the_home_folder(monkeypatch, tmp_path):
    for name, value in {"HOME": tmp_path, "USERPROFILE": tmp_path, "CTSL_CACHE": "~/x"}.items():
        monkeypatch.setenv(name, str(value))
    assert cache.folder() == tmp_path / "x"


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
