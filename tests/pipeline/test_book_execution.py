"""What is executed again, and what survives a failure or Ctrl-C."""

import gc
import os
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_notebook, new_output

from book._tools.cells import notes
from book._tools.commands import testing
from book._tools.project import BuildError
from book._tools.running import audit, execute
from book._tools.running.claims import standalone
from book._tools.running.execute import Job


def test_a_result_is_tied_to_the_contents_of_source_parameters_and_library(toy):
    def path(**options):
        return Job.plan(toy.book, "sim", **options).path

    first = path()
    toy.write("ctsl/__init__.py", toy.read("ctsl/__init__.py"))
    toy.write("book/index.md", "# Another page changed\n")
    toy.write("book/paper/sim.ipynb", toy.read("book/paper/sim.ipynb").replace("Plain", "Other"))
    assert path() == path(text="runs=100") == first
    others = [path(quick=True), path(text="seed=1")]
    toy.write("ctsl/more/new.py", "")
    others.append(path())
    toy.write("book/paper/sim.ipynb", toy.read("book/paper/sim.ipynb").replace("40 + 2", "42"))
    assert len({first, *others, path()}) == 5


def test_a_result_depends_on_just_the_helpers_that_the_chapter_used(toy, monkeypatch):
    used = [
        "__init__.py",
        "own/checks.py",
        "own/table.csv",
        "shared/words.py",
        "shared/__init__.py",
    ]
    for name in (*used, "own/figures.py", "other/checks.py", "other/table.csv"):
        toy.write(f"book/ctsl_book/{name}", "")
    toy.write("book/ctsl_book/own/checks.py", "import ctsl_book.shared.words")
    toy.chapter("own", toy.code("print = __import__('ctsl_book.' + 'own.checks')"))
    toy.chapter("before", toy.code("import ctsl_book.other.checks, ctsl_book.shared.words"))
    monkeypatch.setattr(execute, "WORKERS", 1)  # so that they share a kernel
    execute.run([Job.plan(toy.book, name) for name in ("before", "own")])

    def outdates(file):
        before = file.read_text()
        file.write_text(before + "#")
        done = Job.plan(toy.book, "own").done
        file.write_text(before)
        return not done

    helpers = toy.root / "book/ctsl_book"
    assert {*filter(outdates, helpers.rglob("*.*"))} == {helpers / name for name in used}


@pytest.mark.thorough
def test_a_failed_chapter_leaves_no_result_and_no_open_loop_and_spares_the_others(toy, monkeypatch):
    faults = {
        "a_inherits_no_variable_of_sim": ("runs", "NameError"),
        "b_dies": ("import os; os._exit(1)", "Kernel died"),
        "c_warns": ("import warnings; warnings.warn('careful')", "careful"),
        "d_quits": ("raise SystemExit", "early"),
        "e_is_wrong": ("from ctsl_book.takeaways import *\nwith holds('Odd.'): assert 0", "Odd."),
    }
    for name, (code, _) in faults.items():
        toy.chapter(name, toy.code(code))
    monkeypatch.setattr(execute, "WORKERS", 1)
    gc.collect()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ResourceWarning)
        with pytest.raises(BuildError, match="(?s)" + ".*".join(w for _, w in faults.values())):
            execute.run(standalone(toy.book).values())
        gc.collect()
    assert [str(w.message) for w in caught if w.category is ResourceWarning] == []
    assert [name for name in toy.book.chapters if Job.plan(toy.book, name).done] == ["sim"]


def test_chapters_marked_first_start_first_and_then_the_longest(toy, monkeypatch):
    toy.chapter("shared")
    started, jobs = [], {name: Job.plan(toy.book, name) for name in toy.book.chapters}
    jobs["verdicts"].source.metadata.ctsl.seconds = 60
    jobs["shared"].source.metadata.ctsl.first = True
    monkeypatch.setattr(execute, "WORKERS", 1)
    monkeypatch.setattr(
        execute, "_work", lambda jobs, _: started.extend(j.name for j in jobs) or []
    )
    execute.run([*jobs.values()])
    assert started == ["shared", "verdicts", "sim"]


def test_the_simulations_of_older_code_are_deleted(toy, monkeypatch):
    given = {}
    monkeypatch.setattr(execute, "_work", lambda _, environment: given.update(environment) or [])

    def folder():
        execute.run([Job.plan(toy.book, "sim")])
        return Path(given["CTSL_CACHE"])

    (first := folder()).mkdir(parents=True)
    assert folder() == first
    assert first.exists()
    toy.write("ctsl/__init__.py", "EFFECT = 2")
    assert folder() != first
    assert not first.exists()


def test_values_go_to_papermill_as_parameters_and_only_a_readers_may_overturn_a_takeaway(toy):
    execute.run([job := Job.plan(toy.book, "sim", text="runs=2")])
    kept = nbformat.read(job.path, 4)
    assert kept.metadata.papermill.parameters == {"runs": 2}
    assert [cell.source for cell in kept.cells[1:3]] == [
        "runs = 100\nseed = 0",
        "# Parameters\nruns = 2\n",
    ]
    [overturned] = notes(job.result().cells, "takeaway")
    assert overturned["quotations"] == ["of runs"]


def test_evidence_needs_its_page_and_an_image_its_alt_text(toy):
    toy.chapter("odd", toy.text("![](a.png)"))
    with pytest.raises(BuildError, match="without alt text"):
        Job.plan(toy.book, "odd")
    toy.write("_toc.yml", toy.read("_toc.yml").replace("  - file: book/evidence/sim\n", ""))
    with pytest.raises(BuildError, match="book/evidence/sim in _toc"):
        Job.plan(toy.book, "sim")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([("Some numbers", "evidence")], "# Evidence: Title"),
        ([("# Evidence: A", "evidence"), ("# Evidence: B", "evidence")], "`evidence` after"),
        ([("# Evidence: A", "evidence"), ("### Exercise 1", "exercise")], "`exercise` after"),
    ],
)
def test_misplaced_evidence_is_refused(toy, cells, message):
    toy.chapter("odd", *(toy.text(*cell) for cell in cells))
    with pytest.raises(BuildError, match=message):
        Job.plan(toy.book, "odd")


def test_at_a_readers_own_values_a_warning_is_reported_and_the_result_kept(toy, capsys):
    cells = toy.code("runs = 10", "parameters"), toy.code("import warnings; warnings.warn('few')")
    toy.chapter("noisy", *cells, rules={"runs": {"quick": 5}})
    job = Job.plan(toy.book, "noisy", text="runs=2")
    execute.run([job])
    assert job.done and "UserWarning: few" in capsys.readouterr().out
    assert not any(Job.plan(toy.book, "noisy", text=f"runs={n}").custom for n in (5, 10))


@pytest.mark.skipif(os.name == "nt", reason="sends a signal to a process group")
@pytest.mark.thorough
def test_ctrl_c_keeps_the_finished_chapter_and_nothing_of_the_running_one(toy):
    toy.chapter("endless", toy.code("import time; time.sleep(600)"))
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "book._tools.cli", "book"],
        cwd=toy.root,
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
    metadata = {"ctsl": {"check": {"status": status, "message": ""}}} if status else {}
    cell.outputs = [new_output("display_data", {"text/plain": "", **data}, metadata=metadata)]
    faults = list(audit.faults(new_notebook(cells=[cell])))
    assert [fault in found for found in faults] == [True] * bool(fault)


def test_nbval_fails_on_a_changed_output_or_a_false_takeaway_and_runs_no_evidence(toy, capfd):
    cells = [
        toy.code("runs = 9", "parameters"),
        toy.code(
            "from ctsl_book.takeaways import *\nwith holds('too few'): assert runs > 5", "takeaways"
        ),
        toy.text("# Evidence: Sim", "evidence"),
        toy.code("1 / 0"),
    ]
    toy.chapter("paper/sim", *cells, rules={"runs": {"quick": 5}})
    cell = toy.code("import ctsl; print(ctsl.EFFECT)")
    cell.execution_count, cell.outputs = 1, [new_output("stream", name="stdout", text="2\n")]
    toy.chapter("tour", cell)
    with pytest.raises(BuildError, match="pytest failed"):
        testing.run_notebooks(toy.book, False)
    said = capfd.readouterr().out
    assert all(words in said for words in ("Cell outputs differ", "too few", "2 failed, 5 passed"))
