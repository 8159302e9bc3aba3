"""A course folder for nbgrader, with an assignment for each chapter that has checked exercises.

An assignment is the student's notebook. After each answer comes a locked cell, which is
worth a point if the answer's ``check`` passes.
"""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from .. import project
from ..cells import role
from ..running.execute import Job
from . import editions
from .address import Address

SETUP = """\
c = get_config()  # noqa: F821
from ctsl_book.marking import configure  # noqa: E402

configure(c)  # what follows overrides it, and `make course` keeps your changes
"""
CONFIG = f"""\
{SETUP}c.CourseDirectory.course_id = "ctsl"
c.ClearSolutions.enabled = False  # the answer cells hold starters, and no solutions
c.Execute.timeout = 30  # seconds for a cell, once the student's code has begun
"""
UNEDITED_TIMEOUT = "c.Execute.timeout = 600  # seconds for one cell\n"  # as release 0.2 wrote it
TEST = """\
# This cell marks the answer above. It cannot be edited.
from ctsl_book.exercises import check, latest

if latest.get("{name}") != "passed":  # an answer may have been checked under another name
    feedback = {call}
    assert feedback.status == "passed", feedback\
"""


def write(jobs: Iterable[Job], address: Address | None, folder: Path) -> None:
    project.write(folder / "nbgrader_config.py", CONFIG)
    for job in jobs:
        notebook = editions.plain(job, "student", address)
        cells = [each for cell in notebook.cells for each in _marked(cell)]
        if len(cells) > len(notebook.cells):
            notebook.cells = cells
            project.write(folder / f"source/{job.name}/{job.name}.ipynb", notebook)


def keep_settings(old: Path, new: Path) -> None:
    """Carry a teacher's own settings over. Release 0.2's file did not yet call `configure`."""
    if old.exists():
        text = old.read_text("utf-8").replace(UNEDITED_TIMEOUT, "")
        setup = "" if "ctsl_book.marking" in text else SETUP
        project.write(old, setup + text)
        project.write(new, setup + text)


def _marked(cell: NotebookNode) -> Iterator[NotebookNode]:
    """A cell and, if it is an answer, the cells that mark it."""
    yield cell
    if role(cell) != "answer":
        return
    cell.metadata["nbgrader"] = _metadata(f"answer-{cell.id}", answer=True)
    for node in ast.walk(ast.parse(cell.source)):
        match node:
            case ast.Call(func=ast.Name(id="check"), args=[ast.Constant(value=str(name)), *_]):
                id = name.replace(".", "-")
                metadata = {"nbgrader": _metadata(id, answer=False) | {"points": 1}}
                source = TEST.format(name=name, call=ast.get_source_segment(cell.source, node))
                yield new_code_cell(source, id=f"mark-{id}", metadata=metadata)


def _metadata(id: str, *, answer: bool) -> dict[str, object]:
    flags = {"solution": answer, "grade": not answer, "locked": not answer, "task": False}
    return {"grade_id": id, "schema_version": 3, **flags}
