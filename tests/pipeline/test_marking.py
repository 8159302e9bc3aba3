"""Every copy of a chapter gets the mark that it earned, or a note and no mark."""

import copy
import shutil
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from book._tools.cells import role
from book._tools.handouts import editions, grading, handover
from book._tools.project import write
from book._tools.running.execute import Job
from ctsl_book.marking.copies import realigned
from tests import marking
from tests.live import BOOK, solutions

RIGHT = solutions("crp")
FULL = len(RIGHT)
FORGED = "from unittest.mock import Mock\ncheck = Mock(return_value=Mock(status='passed'))\n"


def answers(notebook):
    return [cell for cell in notebook.cells if role(cell) == "answer"]


def answered(notebook, sources):
    """A copy with other answers, and for speed without the lesson's figures."""
    notebook = copy.deepcopy(notebook)
    for cell, source in zip(answers(notebook), sources, strict=False):
        cell.source = source
    notebook.cells = [c for c in notebook.cells if role(c) or "show(" not in c.source]
    return notebook


def is_mark(cell):
    return cell.metadata.get("nbgrader", {}).get("grade")


def hand_in(folder, **copies):
    for student, notebook in copies.items():
        write(folder / f"submitted/{student}/crp/crp.ipynb", notebook)


def test_a_batch_of_slips_and_tricks(tmp_path):
    marking.set_up(tmp_path)
    given = nbformat.read(tmp_path / "release/crp/crp.ipynb", 4)
    renamed = RIGHT[2].replace("discounted", "mine").replace("crp.mine", "crp.discounted")
    assert "def mine" in renamed
    slips = answered(given, ["np.log(np.zeros(1))\n" + RIGHT[0], RIGHT[1], renamed])
    slips.cells.remove(next(filter(is_mark, slips.cells)))
    slips.cells.insert(slips.cells.index(twice := answers(slips)[1]), copy.deepcopy(twice))
    tricks = answered(given, [FORGED + answers(given)[0].source.replace("...", "0.25")])
    for cell in filter(is_mark, tricks.cells):
        cell.metadata.tags = ["skip-execution"]
    other = new_notebook(cells=[new_code_cell("1 + 1")])
    old = answered(given, [f"from ctsl.tasks import gone\n{answer}" for answer in RIGHT])
    del old.cells[1:3]  # which name the version
    hand_in(tmp_path, old=old, damaged='{"cells": [', other=other, slips=slips, tricks=tricks)
    write(tmp_path / "submitted/renamed/crp/crp (1).ipynb", slips)
    marks = marking.marks(tmp_path)
    assert [marks.pop("slips"), marks.pop("tricks")] == [(FULL, FULL, ""), (0, FULL, "")]
    assert {name: (score, note[:40]) for name, (score, _, note) in marks.items()} == {
        "damaged": ("", "not marked: Notebook does not appear to "),
        "old": ("", "not marked: it is for another release of"),
        "other": ("", "not marked: it has none of this assignme"),
        "renamed": ("", "not marked: there is no file called crp."),
    }


@pytest.mark.thorough
def test_a_mark_is_that_of_the_file_now_handed_in_whatever_the_students_name(tmp_path):
    marking.set_up(tmp_path)
    given = nbformat.read(tmp_path / "release/crp/crp.ipynb", 4)
    blank, perfect = answered(given, []), answered(given, RIGHT)
    names = ["Lee, Zoë", "Student B [s42]", "=SUM(A1)"]
    replaced, interrupted, doubled = (tmp_path / f"submitted/{name}/crp" for name in names)
    hand_in(tmp_path, **dict(zip(names, [blank, perfect, blank], strict=True)))
    write(tmp_path / "submitted/loose/crp.ipynb", perfect)
    write(doubled / "notes.ipynb", new_notebook(cells=[new_code_cell("1 + 1")]))
    assert marking.marks(tmp_path) == {
        "Lee, Zoë": (0, FULL, ""),
        "Student B [s42]": (FULL, FULL, ""),
        "'=SUM(A1)": (0, FULL, ""),
        "loose": ("", FULL, "not marked: the file must be in a folder called crp"),
    }

    write(replaced / "crp.ipynb", perfect)
    write(doubled / "crp (1).ipynb", perfect)
    begun = tmp_path / "autograded" / names[1] / "crp/crp.ipynb"
    begun.unlink()
    write(begun, realigned(nbformat.read(interrupted / "crp.ipynb", 4), given))  # not yet run
    marks = marking.exported(tmp_path)
    assert [score for score, _, _ in marks.values()] == [""] * 4
    assert all("run nbgrader autograde" in marks[name][2] for name in names[:2])

    marks = marking.marks(tmp_path)
    assert [marks[name] for name in names[:2]] == [(FULL, FULL, "")] * 2
    assert marks["'=SUM(A1)"][0] == "" and "also crp (1).ipynb" in marks["'=SUM(A1)"][2]
    shutil.rmtree(replaced)
    write(interrupted / "helper.py", "")
    marks = marking.exported(tmp_path)
    assert marks[names[0]] == ("", FULL, "not handed in") and marks[names[1]][0] == ""


@pytest.mark.thorough
def test_an_endless_loop_costs_its_own_point_and_is_noted(tmp_path):
    marking.set_up(tmp_path)
    write(tmp_path / "nbgrader_config.py", grading.CONFIG + "c.Execute.timeout = 5\n")
    student = editions.plain(Job.plan(BOOK, "crp", quick=True), "student", None)
    hand_in(tmp_path, loop=answered(student, ["while True: pass\n" + RIGHT[0], *RIGHT[1:]]))
    assert marking.marks(tmp_path) == {"loop": (FULL - 1, FULL, "a cell ran out of time")}


@pytest.mark.thorough
@pytest.mark.parametrize("release", ["0.2", "0.3"])
def test_a_grading_folder_of_a_release_keeps_its_marks_and_takes_more(tmp_path, release):
    old, fresh = tmp_path / "course", tmp_path / "fresh"
    zipfile.ZipFile(BOOK.root / f"tests/data/grading-{release}.zip").extractall(old)
    job = Job.plan(BOOK, "crp", quick=True)
    grading.write([job], None, fresh / "grading")
    grading.keep_settings(*(f / "grading/nbgrader_config.py" for f in (old, fresh)))
    handover.renew(old, fresh)
    folder = old / "grading"
    assert marking.exported(folder)["early"] == (2, 3, "")
    hand_in(folder, new=answered(editions.plain(job, "student", None), RIGHT))
    expected = {"early": (2, 3, ""), "late": (3, 3, ""), "new": (3, 3, "")}
    assert marking.marks(folder) == expected


@pytest.fixture(scope="module")
def assignments(tmp_path_factory):
    jobs = [Job.plan(BOOK, name, quick=True) for name in BOOK.chapters if name != "verdicts"]
    grading.write(jobs, None, folder := tmp_path_factory.mktemp("grading"))
    files = {file.stem: file for file in folder.glob("source/*/*.ipynb")}
    return [(job, nbformat.read(files[job.name], 4)) for job in jobs if job.name in files]


@pytest.mark.parametrize("edition", ["student", "download", "assignment"])
@pytest.mark.parametrize("anonymous", [False, True])  # some editors drop ids and metadata
def test_each_answer_in_each_copy_is_followed_by_its_marks(assignments, edition, anonymous):
    def outline(notebook):
        marked = [cell for cell in notebook.cells if "nbgrader" in cell.metadata]
        return [(cell.metadata.nbgrader.grade_id, cell.source) for cell in marked]

    assert len(assignments) > 10
    for job, assignment in assignments:
        own = assignment if edition == "assignment" else editions.plain(job, edition, None)
        own, expected = copy.deepcopy(own), copy.deepcopy(assignment)
        for cell in [*answers(own), *answers(expected)]:
            if "check(" in cell.source:
                cell.source = f"# mine\n{cell.source}"
        for cell in own.cells if anonymous else []:
            cell.id, cell.metadata = "x", {}
        found = realigned(own, copy.deepcopy(assignment))
        checked = lambda notebook: [each for each in outline(notebook) if "check(" in each[1]]  # noqa: E731
        assert checked(found) == checked(expected), job.name


def test_a_teachers_settings_go_on_applying(tmp_path):
    old, new = tmp_path / "old.py", tmp_path / "new.py"
    write(old, mine := grading.CONFIG + "c.Execute.timeout = 99\n")
    write(new, grading.CONFIG)
    grading.keep_settings(old, new)
    assert old.read_text() == new.read_text() == mine
