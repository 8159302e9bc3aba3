"""`nbgrader autograde`, for students of any name, and for files that change after marking."""

from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import converters, utils
from nbgrader.converters.base import NbGraderException
from nbgrader.preprocessors import NbGraderPreprocessor

from ctsl_book.marking.copies import realigned
from ctsl_book.marking.submissions import Submission


class Autograde(converters.Autograde):
    def init_notebooks(self) -> None:
        """nbgrader takes a student's name for a pattern, and so misses one with brackets."""
        asked = self.coursedir
        self.notebooks: list[str] = []
        self.assignments = {}
        for folder in Path(asked.root, asked.submitted_directory).glob("*/*/"):
            student = folder.parent
            is_asked = student.name == asked.student_id or student.match(asked.student_id)
            files = [str(file) for file in folder.glob(f"{asked.notebook_id}.ipynb")]
            if files and is_asked and folder.match(asked.assignment_id):
                self.assignments[str(folder)] = files
        if not self.assignments:
            self.log.error("No notebook is in submitted/<student>/%s", asked.assignment_id)
            raise NbGraderException

    def init_destination(self, assignment_id: str, student_id: str) -> bool:
        """nbgrader skips whatever it has begun to mark before, so clear away what is outdated."""
        submission = Submission(self.coursedir, student_id, assignment_id)
        if submission.marked.parent.exists() and not submission.is_marked():
            utils.rmtree(str(submission.marked.parent))
        return super().init_destination(assignment_id, student_id)


class Realign(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        about = resources["nbgrader"]
        given = Path(self.parent.parent.coursedir.root, "release", about["assignment"])
        return realigned(nb, nbformat.read(given / f"{about['notebook']}.ipynb", 4)), resources
