"""Mark copies of the chapter `crp` with nbgrader, as a teacher does."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd

from book._tools.handouts import grading
from book._tools.running.execute import Job
from tests.live import BOOK


def nbgrader(folder, *arguments):
    """Run it, and say whether it had no complaint."""
    command = [sys.executable, "-c", "from nbgrader.apps.nbgraderapp import main; main()"]
    environment = os.environ | BOOK.environment() | {"IPYTHONDIR": str(folder / "ipython")}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run([*command, *arguments], cwd=folder, env=environment).returncode == 0


def set_up(folder):
    grading.write([Job.plan(BOOK, "crp", quick=True)], None, folder)
    assert nbgrader(folder, "generate_assignment", "crp")


def marks(folder):
    nbgrader(folder, "autograde", "crp")
    return exported(folder)


def exported(folder):
    """Each student's score, the most that they could have had, and the note."""
    assert nbgrader(folder, "export")
    table = pd.read_csv(folder / "grades.csv", index_col="student_id").astype(object).fillna("")
    return {name: (row.score, row.max_score, row.note) for name, row in table.iterrows()}
