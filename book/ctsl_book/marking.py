"""What nbgrader needs to mark any copy of a chapter, and to tell a zero from a copy it cannot mark.

A grading folder's `nbgrader_config.py` calls `configure`.
"""

import re
from pathlib import Path
from typing import Any
from uuid import uuid4

import nbformat
import pandas as pd
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.converters import Autograde
from nbgrader.plugins import CsvExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor

CHECK = re.compile(r"""check\(\s*["']([\w.]+)["']""")
TIMED_OUT = re.compile('"ename": "(CellTimeoutError|KeyboardInterrupt)"')
PATIENCE = 600  # seconds for a cell that comes before any code of the student's


def configure(c: Any) -> None:
    usual = Autograde.class_traits()["sanitize_preprocessors"].default()
    c.Autograde.sanitize_preprocessors = [Realign, *usual]
    c.ExportApp.plugin_class = Export
    c.OverwriteCells.add_missing_cells = True
    c.Execute.skip_cells_with_tag = uuid4().hex  # so that no tag skips a marking cell
    c.IgnorePattern.enabled, c.IgnorePattern.pattern = True, r"(?s)."  # a warning is no error
    c.Execute.timeout = 30
    c.Execute.timeout_func = lambda cell: (
        PATIENCE if cell.metadata.get("ours") else c.Execute.timeout
    )


class Realign(NbGraderPreprocessor):
    """Find the answers in whatever copy was handed in, and put fresh marking cells after them."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        about = resources["nbgrader"]
        given = Path(self.parent.parent.coursedir.root, "release", about["assignment"])
        return realigned(nb, nbformat.read(given / f"{about['notebook']}.ipynb", 4)), resources


def realigned(notebook: NotebookNode, assignment: NotebookNode) -> NotebookNode:
    """The student's cells, with the assignment's marks. Of several attempts, the last counts."""
    marks = {c.metadata.nbgrader.grade_id for c in assignment.cells if _only_marks(c)}
    cells = [
        c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("grade_id") not in marks
    ]
    ours = {cell.source.strip() for cell in assignment.cells}
    untouched = True
    for cell in cells:
        setting = cell.get("id") == "installation" or "parameters" in cell.metadata.get("tags", [])
        untouched &= cell.cell_type != "code" or cell.source.strip() in ours or setting
        cell.metadata = NotebookNode(ours=untouched)
    after, found = 0, False
    for cell in assignment.cells:
        if utils.is_solution(cell):
            tries = [i for i, own in enumerate(cells) if _answers(own, cell, ours)]
            changed = [i for i in tries if cells[i].source.strip() != cell.source.strip()]
            if not tries:  # it goes first, where it cannot pass by the work of another cell
                cells.insert(0, cell)
            after, found = (changed or tries or [0])[-1], found or bool(tries)
            cells[after].metadata.nbgrader = cell.metadata.nbgrader
        elif _only_marks(cell):
            cells.insert(after := after + 1, cell)
    if not found:
        raise ValueError("it has none of this assignment's exercises")
    end = max(i for i, cell in enumerate(cells) if "nbgrader" in cell.metadata)
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # a copied cell may share its original's
    return nbformat.v4.new_notebook(cells=cells[: end + 1], metadata=assignment.metadata)


def _only_marks(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) and not utils.is_solution(cell)


def _answers(cell: NotebookNode, starter: NotebookNode, ours: set[str]) -> bool:
    """Whether a cell is the starter's own, or one of the student's that calls the same check."""
    if cell.cell_type != starter.cell_type or "nbgrader" in cell.metadata:
        return False
    checks = {*CHECK.findall(cell.source)} & {*CHECK.findall(starter.source)}
    is_theirs = cell.source.strip() not in ours - {starter.source.strip()}
    return cell.get("id") == starter.id or (bool(checks) and is_theirs)


class Export(CsvExportPlugin):
    """The usual table, with a ``note`` in place of the score of whatever was not marked."""

    def export(self, gradebook: Any) -> None:
        root, file = Path(self.parent.coursedir.root), self.to or "grades.csv"
        for folder in root.glob("submitted/*/"):  # nbgrader skips a folder with no notebook
            gradebook.update_or_create_student(folder.name)
        super().export(gradebook)
        table = pd.read_csv(file, dtype=str, keep_default_na=False).assign(note="")
        for row, student, name in table[["student_id", "assignment"]].itertuples():
            marked = root / "autograded" / student / name / f"{name}.ipynb"
            if not marked.exists():
                table.loc[row, ["raw_score", "score", "note"]] = "", "", why(root, student, name)
            elif TIMED_OUT.search(marked.read_text("utf-8")):
                table.loc[row, "note"] = "a cell ran out of time"
            if table.loc[row, "note"]:
                self.log.warning("%s, %s: %s", student, name, table.loc[row, "note"])
        table.to_csv(file, index=False)


def why(root: Path, student: str, name: str) -> str:
    """Why a student has no mark for an assignment."""
    if not (folder := root / "submitted" / student / name).exists():
        return "not handed in"
    if not (file := folder / f"{name}.ipynb").exists():
        return f"not marked: there is no file called {file.name}"
    try:
        realigned(*(nbformat.read(f, 4) for f in (file, root / "release" / name / file.name)))
    except Exception as error:  # a damaged file can raise anything
        return f"not marked: {str(error).partition(':')[0]}"
    return "not marked: run nbgrader autograde, and read what it says"
