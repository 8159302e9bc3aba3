"""A command harms nothing: not .venv, the site, another build, nor a teacher's work."""

import os
import subprocess
import sys
import threading
import time
import venv
from pathlib import Path

import pytest

from book._tools import cli, commands, environment, handover, website
from book._tools.lock import locked
from book._tools.staging import Site

posix = pytest.mark.skipif(os.name == "nt", reason="runs the scripts of .venv/bin")


@pytest.fixture
def installs(toy, monkeypatch):
    """The installations that are asked for. None is made, so pip is not needed either."""
    asked, succeeds = [], environment._succeeds
    toy.write("requirements.txt", "")
    monkeypatch.delenv("PIP_CONSTRAINT", raising=False)
    monkeypatch.setattr(environment, "_install", lambda root, python: asked.append(python))
    monkeypatch.setattr(environment, "_succeeds", lambda *c: "import pip" in c or succeeds(*c))
    return asked


def test_a_readers_own_venv_is_used_and_keeps_its_files(toy, installs):
    venv.create(toy.root / ".venv", symlinks=os.name != "nt")
    toy.write(".venv/mine.txt", "precious")
    python = environment.ready(toy.root)
    assert environment.ready(toy.root) == python and installs == [python]
    assert toy.read(".venv/mine.txt") == "precious"


@pytest.mark.parametrize("name", [".venv", ".venv/notes.txt", ".venv/bin/python"])
def test_a_venv_that_does_not_work_is_named_and_left_alone(toy, installs, name):
    toy.write(name, "precious")
    with pytest.raises(SystemExit, match=r"\.venv .*Rename or delete it"):
        environment.ready(toy.root)
    assert toy.read(name) == "precious" and not installs


def test_an_interrupted_installation_is_resumed(toy, installs, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(environment, "_install", lambda *_: 1 / 0)
        environment.ready(toy.root)
    toy.write(".venv/mine.txt", "precious")
    assert installs == [environment.ready(toy.root)] and toy.read(".venv/mine.txt")


def test_new_requirements_or_constraints_are_installed_and_old_ones_not(toy, installs, monkeypatch):
    toy.write("pins.txt", "numpy==2.0")
    environment.ready(toy.root)
    toy.write("requirements.txt", "numpy")
    environment.ready(toy.root)
    monkeypatch.setenv("PIP_CONSTRAINT", "pins.txt")
    environment.ready(toy.root)
    monkeypatch.delenv("PIP_CONSTRAINT")
    environment.ready(toy.root)
    assert len(installs) == 3


@posix
@pytest.mark.parametrize("first", ["#!{}\n", "#!/bin/sh\n'''exec' \"{}\" \"$0\" \"$@\"\n' '''\n"])
def test_scripts_and_activate_work_in_a_moved_checkout(toy, installs, first):
    python = environment.ready(toy.root)
    toy.write(".venv/bin/tool", first.format(python) + "import sys; print(sys.prefix)\n")
    (toy.root / ".venv/bin/tool").chmod(0o755)
    moved = toy.root.rename(toy.root.with_name("moved again"))
    environment.ready(moved)
    said = subprocess.check_output(["sh", "-c", ". .venv/bin/activate && tool"], cwd=moved)
    assert said.decode().strip() == str(moved / ".venv")


def test_a_second_build_says_that_it_waits_and_then_runs(toy, monkeypatch, capsys):
    ran, said = threading.Event(), ""
    monkeypatch.setitem(cli.COMMANDS, "book", lambda book: ran.set())
    second = threading.Thread(target=cli.dispatch, args=(toy.book, "book"))
    with locked(toy.book.build / "build.lock"):
        second.start()
        while second.is_alive() and "Another build" not in said:
            time.sleep(0.05)
            said += capsys.readouterr().out
        assert not ran.is_set()
    second.join()
    assert ran.is_set()


def test_a_bare_jupyter_book_names_make_book_and_touches_nothing(toy):
    toy.write("_build/html/index.html", "built")
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", "."]
    done = subprocess.run(command, cwd=toy.root, capture_output=True, text=True)
    assert done.returncode and "`make book`" in done.stderr and "Traceback" not in done.stderr
    assert [file.name for file in toy.book.build.rglob("*") if file.is_file()] == ["index.html"]
    assert toy.read("_build/html/index.html") == "built"


def test_a_site_that_something_else_has_changed_is_not_taken_for_current(toy, monkeypatch):
    stand_in = """
import pathlib
input()
pathlib.Path(html := "_build/unfinished/_build/html").mkdir(parents=True)
pathlib.Path(html, "index.html").write_text("built")
"""
    monkeypatch.setattr(website, "JUPYTER_BOOK", stand_in)
    website.build(Site(toy.book, [], {}))
    toy.write("_build/html/index.html", "overwritten")
    website.build(Site(toy.book, [], {}))
    assert toy.read("_build/html/index.html") == "built"


def test_renewing_a_folder_removes_only_what_the_build_wrote_and_nobody_touched(toy):
    def renew(**files):
        for name, text in files.items():
            toy.write(f"fresh/{name}", text)
        return handover.renew(toy.root / "course", toy.root / "fresh")

    renew(same="1", edited="1", dropped="1", adopted="1")
    for name in ("edited", "adopted", "marks"):
        toy.write(f"course/{name}", "mine")
    toy.write("course/student/a-yours-1", "mine")  # as release 0.2 left it
    folder = toy.root / "course"
    assert renew(same="2", edited="2") == [
        folder / "yours/student/a-yours-1",
        folder / "yours/edited",
    ]
    toy.write("course/edited", "mine")
    assert renew(same="2", edited="2") == [folder / "yours/edited-2"]
    files = [file for file in folder.rglob("[!.]*") if file.is_file()]
    found = {file.relative_to(folder).as_posix(): file.read_text() for file in files}
    kept = ["yours/student/a-yours-1", "yours/edited", "yours/edited-2", "adopted", "marks"]
    mine = dict.fromkeys(kept, "mine")
    assert found == {"same": "2", "edited": "2", **mine}


def test_a_course_in_the_build_folder_is_carried_over_whole_by_any_command(toy, monkeypatch):
    monkeypatch.setitem(cli.COMMANDS, "book", lambda book: None)
    for marks in ("first", "second"):
        toy.write("_build/course/grading/gradebook.db", marks)
        cli.dispatch(toy.book, "book")
        assert not (toy.root / "_build/course").exists()
    assert toy.read("course/grading/gradebook.db") == "first"
    assert toy.read("course/yours/course/grading/gradebook.db") == "second"


def test_wherever_make_course_is_interrupted_the_teachers_settings_stay(toy, monkeypatch):
    def interrupted(path, target):
        if ".unfinished" in str(path) and ".unfinished" not in str(target):
            assert toy.read(settings) == mine  # as they would be, were it stopped here
        return replace(path, target)

    settings, replace = "course/grading/nbgrader_config.py", Path.replace
    commands.course(toy.book)
    toy.write(settings, mine := toy.read(settings) + "c.Execute.timeout = 99\n")
    monkeypatch.setattr(Path, "replace", interrupted)
    for _ in range(2):
        commands.course(toy.book)
    assert toy.read(settings) == mine and not (toy.root / "course/yours").exists()
