"""The book's additions to Sphinx. They are staged with the pages, and import no other tool."""

import sys
from pathlib import Path

from sphinx.application import Sphinx

from .anchors import Anchors

STAGED = ".staged"  # a file that the build puts beside the staged pages


def setup(app: Sphinx) -> dict[str, bool]:
    if not Path(app.srcdir, STAGED).exists():
        sys.exit(
            "Error: run `make book` (or `python -m book._tools book`) to build this book. It "
            "executes the chapters, and then calls Jupyter Book itself. Nothing has been changed."
        )
    app.add_transform(Anchors)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
