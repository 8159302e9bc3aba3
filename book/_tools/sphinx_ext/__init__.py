"""The book's additions to Sphinx. They are staged with the pages, and import no other tool."""

import os
import sys
from pathlib import Path

from sphinx.application import Sphinx

from .anchors import PlaceAnchors

STAGED = ".staged"  # a file that the build puts beside the staged pages
STATELESS = ("sphinx_multitoc_numbering", "sphinx-mathjax-offline")  # but they do not say so


def setup(app: Sphinx) -> dict[str, bool]:
    if not Path(app.srcdir, STAGED).exists():
        sys.exit(
            "Error: run `make book` (or `python -m book._tools book`) to build this book. It "
            "executes the chapters, and then calls Jupyter Book itself. Nothing has been changed."
        )
    app.add_transform(PlaceAnchors)
    app.connect("builder-inited", _use_all_cores)
    # The book has its own search, so it keeps Sphinx's page for that, but needs no index.
    app.connect("doctree-resolved", lambda app, *_: setattr(app.builder, "indexer", None))
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _use_all_cores(app: Sphinx) -> None:
    """Jupyter Book has no option for this. One of the processes only hands out the work."""
    app.parallel = min(os.cpu_count() or 1, 4) + 1
    for name in app.extensions.keys() & STATELESS:
        app.extensions[name].parallel_read_safe = True
