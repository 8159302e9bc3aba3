"""What nbgrader needs to mark any copy of a chapter, and to tell a zero from a copy it cannot mark.

A grading folder's `nbgrader_config.py` calls `configure`.
"""

from typing import Any
from uuid import uuid4

from nbgrader.apps import api, autogradeapp

from ctsl_book.marking.autograde import Autograde, Realign
from ctsl_book.marking.export import Export

PATIENCE = 600  # seconds for a cell that comes before any code of the student's


def configure(c: Any) -> None:
    # nbgrader has no setting for the class that marks, in its command or in its web pages.
    autogradeapp.Autograde = Autograde
    api.Autograde = Autograde
    usual = Autograde.class_traits()["sanitize_preprocessors"].default()
    c.Autograde.sanitize_preprocessors = [Realign, *usual]
    c.ExportApp.plugin_class = Export
    c.OverwriteCells.add_missing_cells = True
    c.Execute.skip_cells_with_tag = uuid4().hex  # so that no tag skips a marking cell
    c.IgnorePattern.enabled = True
    c.IgnorePattern.pattern = r"(?s)."  # a warning is no error
    c.Execute.timeout = 30
    c.Execute.timeout_func = lambda cell: (
        PATIENCE if cell.metadata.get("ours") else c.Execute.timeout
    )
