"""`nbgrader export`: the usual columns, with a note in place of any score that would mislead."""

import csv
import io
import itertools
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook, MissingEntry
from nbgrader.plugins import ExportPlugin

from ctsl_book.marking.submissions import Submission
from ctsl_book.verdicts.spreadsheet import inert

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "note"),
)


class Export(ExportPlugin):
    """nbgrader's own table is written without quotes, so a comma in a name would shift its row."""

    def export(self, gradebook: Gradebook) -> None:
        course = self.parent.coursedir
        for folder in Path(course.root, course.submitted_directory).glob("*/"):
            gradebook.update_or_create_student(folder.name)  # even if it has nothing to mark
        text = io.StringIO()
        table = csv.DictWriter(text, COLUMNS, lineterminator="\n")
        table.writeheader()
        assignments = [a for a in gradebook.assignments if _is_among(a.name, self.assignment)]
        students = [s for s in gradebook.students if _is_among(s.id, self.student)]
        for assignment, student in itertools.product(assignments, students):
            row = self._row(gradebook, assignment, student)
            table.writerow({column: inert(value) for column, value in row.items()})
        # Excel needs the mark at the start of the file to read an accent in a name.
        encoding = "utf-8" if text.getvalue().isascii() else "utf-8-sig"
        Path(self.to or "grades.csv").write_text(text.getvalue(), encoding)
        self.log.info("The marks are in %s", self.to or "grades.csv")

    def _row(self, gradebook: Gradebook, assignment: Any, student: Any) -> dict[str, Any]:
        submission = Submission(self.parent.coursedir, student.id, assignment.name)
        mark = _mark(gradebook, submission)
        if mark["note"]:
            self.log.warning("%s, %s: %s", student.id, assignment.name, mark["note"])
        return mark | {
            "assignment": assignment.name,
            "duedate": assignment.duedate,
            "student_id": student.id,
            "last_name": student.last_name,
            "first_name": student.first_name,
            "email": student.email,
            "max_score": assignment.max_score,
        }


def _mark(gradebook: Gradebook, submission: Submission) -> dict[str, Any]:
    if fault := submission.fault():
        return {"note": fault}
    try:
        entry = gradebook.find_submission(submission.assignment, submission.student)
    except MissingEntry:
        return {"note": "not in the gradebook: run nbgrader autograde with --force"}
    grades = [grade for notebook in entry.notebooks for grade in notebook.grades]
    is_set_by_hand = any(grade.manual_score is not None for grade in grades)
    lost_points = entry.score < entry.max_score and not is_set_by_hand
    if lost_points and submission.is_for_another_release():
        return {"note": "not marked: it is for another release of ctsl, and does not run in this"}
    notes = {
        "a cell ran out of time": submission.ran_out_of_time(),
        "a point was set by hand": is_set_by_hand,
    }
    return {
        "timestamp": entry.timestamp,
        "raw_score": entry.score,
        "late_submission_penalty": entry.late_submission_penalty,
        "score": max(0.0, entry.score - entry.late_submission_penalty),
        "note": "; ".join(note for note, applies in notes.items() if applies),
    }


def _is_among(name: str, chosen: list[Any]) -> bool:
    return not chosen or name in map(str, chosen)
