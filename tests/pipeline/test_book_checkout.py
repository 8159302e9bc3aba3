"""A command harms nothing: not .venv, the site, another build, nor a teacher's work."""

import os
import re
import threading
import time
import venv
from pathlib import Path

import pytest

from book._tools import cli
from book._tools.commands import environment, teaching
from book._tools.handouts import handover

ROOT = Path(__file__).parents[2]


@pytest.fixture
def installs(toy, monkeypatch):
    """The installations that are asked for. None is made, so pip is not needed either."""
    asked = []
    toy.write("requirements.txt", "pandas")
    monkeypatch.delenv("PIP_CONSTRAINT", raising=False)
    monkeypatch.setattr(environment, "_install", lambda root, python, _: asked.append(python))
    return asked


def test_a_readers_own_venv_is_used_and_keeps_its_files(toy, installs):
    venv.create(toy.root / ".venv", symlinks=os.name != "nt")
    toy.write(".venv/mine.txt", "precious")
    python = environment.ready(toy.root, "book")
    assert environment.ready(toy.root, "book") == python and installs == [python]
    assert toy.read(".venv/mine.txt") == "precious"


@pytest.mark.parametrize("name", [".venv", ".venv/notes.txt", ".venv/bin/python"])
def test_a_venv_that_does_not_work_is_named_and_left_alone(toy, installs, name):
    toy.write(name, "precious")
    with pytest.raises(SystemExit, match=r"\.venv .*Rename or delete it"):
        environment.ready(toy.root, "book")
    assert toy.read(name) == "precious" and not installs


def test_an_interrupted_installation_is_resumed(toy, installs, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(environment, "_install", lambda *_: 1 / 0)
        environment.ready(toy.root, "book")
    toy.write(".venv/mine.txt", "precious")
    assert installs == [environment.ready(toy.root, "book")] and toy.read(".venv/mine.txt")


def test_new_requirements_or_constraints_are_installed_and_old_ones_not(toy, installs, monkeypatch):
    toy.write("pins.txt", "numpy==2.0")
    environment.ready(toy.root, "book")
    toy.write("requirements.txt", "numpy")
    environment.ready(toy.root, "book")
    monkeypatch.setenv("PIP_CONSTRAINT", "pins.txt")
    environment.ready(toy.root, "book")
    monkeypatch.delenv("PIP_CONSTRAINT")
    environment.ready(toy.root, "book")
    assert len(installs) == 3


def test_a_moved_checkout_is_installed_again_since_the_package_is_installed_by_path(toy, installs):
    environment.ready(toy.root, "book")
    environment.ready(toy.root.rename(toy.root.with_name("moved")), "book")
    assert len(installs) == 2


def test_each_command_installs_its_own_requirements_once(toy, installs):
    toy.write("requirements.txt", "all\n\n# For book, test\nsphinx  # why\n# For test\npytest\n")
    assert environment.needs(toy.root, "book") == ["all", "sphinx"]
    for command, count in [("book", 1), ("serve", 1), ("test", 2), ("book", 2), ("test", 2)]:
        environment.ready(toy.root, command)
        assert len(installs) == count


def test_the_book_needs_no_browser_no_checker_and_no_cluster():
    headings = re.findall(r"(?m)^# For (.+)", (ROOT / "requirements.txt").read_text())
    assert {name for heading in headings for name in heading.split(", ")} <= {*cli.COMMANDS}
    needed = " ".join(environment.needs(ROOT, "book"))
    assert "jupyter-book" in needed and not re.search("playwright|mypy|dask|nbgrader", needed)


def test_a_second_build_says_that_it_waits_and_then_runs(toy, capsys):
    ran, said = threading.Event(), ""
    second = threading.Thread(target=lambda: toy.book.lock() and ran.set())
    with toy.book.lock():
        second.start()
        while second.is_alive() and "Another build" not in said:
            time.sleep(0.05)
            said += capsys.readouterr().out
        assert not ran.is_set()
    second.join()
    assert ran.is_set()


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
    monkeypatch.setattr("book._tools.commands.building.build", lambda book: None)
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
    teaching.course(toy.book)
    toy.write(settings, mine := toy.read(settings) + "c.Execute.timeout = 99\n")
    monkeypatch.setattr(Path, "replace", interrupted)
    for _ in range(2):
        teaching.course(toy.book)
    assert toy.read(settings) == mine and not (toy.root / "course/yours").exists()
