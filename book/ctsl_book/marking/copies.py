"""Find the answers in any copy of a chapter, and put the assignment's marking cells after them."""

import re

import nbformat
from nbformat import NotebookNode
from nbgrader import utils

CHECK = re.compile(r"""check\(\s*["']([\w.]+)["']""")


def realigned(notebook: NotebookNode, assignment: NotebookNode) -> NotebookNode:
    """The student's cells, with the assignment's marks. Of several attempts, the last counts."""
    marks = {c.metadata.nbgrader.grade_id for c in assignment.cells if only_marks(c)}
    cells = [
        c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("grade_id") not in marks
    ]
    cells = [cell for cell in cells if "takeaways" not in cell.metadata.get("tags", [])]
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
        elif only_marks(cell):
            cells.insert(after := after + 1, cell)
    if not found:
        raise ValueError("it has none of this assignment's exercises")
    end = max(i for i, cell in enumerate(cells) if "nbgrader" in cell.metadata)
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # a copied cell may share its original's
    return nbformat.v4.new_notebook(cells=cells[: end + 1], metadata=assignment.metadata)


def only_marks(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) and not utils.is_solution(cell)


def _answers(cell: NotebookNode, starter: NotebookNode, ours: set[str]) -> bool:
    """Whether a cell is the starter's own, or one of the student's that calls the same check."""
    if cell.cell_type != starter.cell_type or "nbgrader" in cell.metadata:
        return False
    checks = {*CHECK.findall(cell.source)} & {*CHECK.findall(starter.source)}
    is_theirs = cell.source.strip() not in ours - {starter.source.strip()}
    return cell.get("id") == starter.id or (bool(checks) and is_theirs)
