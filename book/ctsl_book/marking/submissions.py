"""What a student has handed in now, and whether the mark in the gradebook is for that."""

import filecmp
import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory

import ctsl
from ctsl_book.marking.copies import CHECK, only_marks, realigned

TIMED_OUT = {"CellTimeoutError", "KeyboardInterrupt"}
GONE = re.compile(r"(named|from|module) 'ctsl|in name must be one of")  # a module, name or check


@dataclass(frozen=True)
class Submission:
    course: CourseDirectory
    student: str
    assignment: str

    @property
    def file(self) -> Path:
        return self._place(self.course.submitted_directory, self.student)

    @property
    def marked(self) -> Path:
        """The copy that nbgrader ran."""
        return self._place(self.course.autograded_directory, self.student)

    def fault(self) -> str:
        """Why there is no mark to give, if there is none."""
        folder = self.file.parent
        if not folder.exists():
            if any(folder.parent.glob(f"{self.assignment}*.ipynb")):
                return f"not marked: the file must be in a folder called {self.assignment}"
            return "not handed in"
        if not self.file.exists():
            return f"not marked: there is no file called {self.file.name}"
        try:
            code = self._code(self.file)
        except Exception as error:  # a damaged file can raise anything
            return f"not marked: {str(error).partition(':')[0]}"
        others = (f for f in sorted(folder.rglob("*.ipynb")) if ".ipynb_checkpoints" not in f.parts)
        if rivals := [f.name for f in others if self._code_if_a_copy(f) not in (None, code)]:
            return (
                f"not marked: there is also {', '.join(rivals)}, with other code. "
                f"Keep only the one that counts, as {self.file.name}"
            )
        if not self.is_marked():
            return "not marked as it is now: run nbgrader autograde, and read what it says"
        return ""

    def is_marked(self) -> bool:
        """Whether the marking ran to its end, on the code and the files that are there now."""
        code = self._code_if_a_copy(self.file)
        try:
            marked = nbformat.read(self.marked, 4)
        except (OSError, ValueError):  # it was never begun, or was cut off as it was written
            return False
        finished = all(cell.execution_count for cell in marked.cells if only_marks(cell))
        same_code = code is not None and _sources(marked)[: len(code)] == code
        return finished and same_code and self._has_the_same_modules()

    def is_for_another_release(self) -> bool:
        """Whether it lacks an exercise or misses a name of ours, and is not for this release."""
        text = "\n".join(cell.source for cell in nbformat.read(self.file, 4).cells)
        if f"ctsl {ctsl.__version__}" in text:  # as each notebook says in its first lines
            return False
        asked = {*CHECK.findall("\n".join(self._code(self.file)))}
        is_gone = any(GONE.search(error.evalue) for error in self._errors())
        return is_gone or not asked <= {*CHECK.findall(text)}

    def ran_out_of_time(self) -> bool:
        return any(error.ename in TIMED_OUT for error in self._errors())

    def _errors(self) -> list[NotebookNode]:
        cells = nbformat.read(self.marked, 4).cells
        return [out for cell in cells for out in cell.get("outputs", []) if "ename" in out]

    def _place(self, step: str, student: str) -> Path:
        folder = self.course.format_path(step, student, self.assignment)
        return Path(folder, f"{self.assignment}.ipynb")

    def _code(self, file: Path) -> list[str]:
        """The code that would be run to mark a notebook."""
        given = self._place(self.course.release_directory, ".")
        return _sources(realigned(nbformat.read(file, 4), nbformat.read(given, 4)))

    def _code_if_a_copy(self, file: Path) -> list[str] | None:
        try:
            return self._code(file)
        except Exception:  # damaged, or some other notebook
            return None

    def _has_the_same_modules(self) -> bool:
        """An answer may import a file beside it, which the teacher's own would replace."""
        teachers = self._place(self.course.source_directory, ".").parent
        names = [f.name for f in self.file.parent.glob("*.py") if not (teachers / f.name).exists()]
        same, _, _ = filecmp.cmpfiles(self.file.parent, self.marked.parent, names, shallow=False)
        return same == names


def _sources(notebook: NotebookNode) -> list[str]:
    return [c.source for c in notebook.cells if c.cell_type == "code" and not only_marks(c)]
