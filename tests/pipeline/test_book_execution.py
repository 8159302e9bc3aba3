"""What is executed again, and what survives a failure or Ctrl-C."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_notebook, new_output

from book._tools import audit, commands, execute, testing
from book._tools.execute import Job
from book._tools.project import BuildError


def test_a_result_is_tied_to_the_contents_of_source_parameters_and_library(toy):
    def path(**options):
        return Job.plan(toy.book, "sim", **options).path

    first = path()
    toy.write("ctsl/__init__.py", toy.read("ctsl/__init__.py"))
    toy.write("book/index.md", "# Another page changed\n")
    assert path() == path(text="runs=100") == first
    others = [path(quick=True), path(text="seed=1")]
    toy.write("ctsl/more/new.py", "")
    others.append(path())
    toy.write("book/paper/sim.ipynb", toy.read("book/paper/sim.ipynb").replace("40 + 2", "42"))
    assert len({first, *others, path()}) == 5


def test_a_failed_chapter_leaves_no_result_and_spares_the_others(toy):
    toy.chapter("broken", toy.code("1 / 0"))
    toy.chapter("noisy", toy.code("import warnings; warnings.warn('careful')"))
    with pytest.raises(BuildError) as failure:
        commands.build(toy.book)
    assert all(word in str(failure.value) for word in ("broken", "ZeroDivisionError", "careful"))
    assert [name for name in toy.book.chapters if Job.plan(toy.book, name).done] == ["sim"]
    assert not (toy.book.build / "html").exists()


def test_a_chapter_inherits_no_variable_and_no_dead_kernel(toy, monkeypatch):
    monkeypatch.setattr(execute, "WORKERS", 1)
    toy.chapter("dies", toy.code("import os; os._exit(1)"))
    toy.chapter("sets", toy.code("left_over = 1"))
    toy.chapter("reads", toy.code("left_over"))
    jobs = [Job.plan(toy.book, name) for name in ("dies", "sets", "reads")]
    with pytest.raises(BuildError, match=r"(?s)dies: Kernel died.*reads: .*NameError"):
        execute.run(jobs)
    assert [job.done for job in jobs] == [False, True, False]


def test_at_a_readers_own_values_a_warning_is_reported_and_the_result_kept(toy, capsys):
    cells = toy.code("runs = 10", "parameters"), toy.code("import warnings; warnings.warn('few')")
    toy.chapter("noisy", *cells, rules={"runs": {"quick": 5}})
    job = Job.plan(toy.book, "noisy", text="runs=2")
    execute.run([job])
    assert job.done and "UserWarning: few" in capsys.readouterr().out
    assert not any(Job.plan(toy.book, "noisy", text=f"runs={n}").custom for n in (5, 10))


@pytest.mark.skipif(os.name == "nt", reason="sends a signal to a process group")
def test_ctrl_c_keeps_the_finished_chapter_and_nothing_of_the_running_one(toy):
    toy.chapter("endless", toy.code("import time; time.sleep(600)"))
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "book._tools.cli", "book"],
        cwd=toy.root,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in a terminal
    ) as build:
        next(line for line in build.stdout if line.startswith("  sim"))
        os.killpg(build.pid, signal.SIGINT)
        assert "Interrupted" in build.stdout.read()
    assert build.returncode == 130
    assert Job.plan(toy.book, "sim").done
    assert not Job.plan(toy.book, "endless").done


@pytest.mark.parametrize(
    ("tag", "data", "status", "fault"),
    [
        ("solution", {}, "passed", ""),
        ("solution", {}, "failed", "fails its check"),
        ("solution", {}, "not attempted", "fails its check"),
        ("answer", {}, "not attempted", ""),
        ("hide-input", {"image/png": ""}, "", "alt text"),
        ("hide-input", {"text/html": '<img src="a.png" alt=" ">'}, "", "alt text"),
        ("hide-input", {"text/markdown": "![](a.png)"}, "", "alt text"),
        ("hide-input", {"text/html": '<img src="a.png" alt="It rises.">'}, "", ""),
    ],
)
def test_the_audit_finds_wrong_solutions_and_missing_alt_text(toy, tag, data, status, fault):
    cell = toy.code("", tag)
    metadata = {"ctsl": {"check": {"status": status}}} if status else {}
    cell.outputs = [new_output("display_data", {"text/plain": "", **data}, metadata=metadata)]
    faults = list(audit.faults(new_notebook(cells=[cell])))
    assert [fault in found for found in faults] == [True] * bool(fault)


def test_nbval_fails_when_the_tour_prints_something_else(toy, capfd):
    cell = toy.code("import ctsl; print(ctsl.EFFECT)")
    cell.execution_count, cell.outputs = 1, [new_output("stream", name="stdout", text="2\n")]
    toy.chapter("tour", cell)
    with pytest.raises(BuildError, match="pytest failed"):
        testing.run_notebooks(toy.book)
    assert "Cell outputs differ" in capfd.readouterr().out
