"""The Sphinx extension, through which `jupyter-book build .` makes the whole site.

Sphinx works in a folder of its own, where it writes only the pages that have changed. The site is
copied from there once it is whole, so a failed build leaves the last good one in place.
"""

import gc
import multiprocessing
import os
import shutil
from pathlib import Path
from typing import Any

from myst_nb.sphinx_ext import add_global_html_resources
from sphinx.application import Sphinx
from sphinx.config import Config

from ..handouts import classes, handover
from ..project import Book, BuildError, explained
from . import publishing, settings
from .anchors import PlaceAnchors
from .site import Site

STATELESS = ("sphinx_multitoc_numbering", "sphinx-mathjax-offline")  # but they do not say so


def setup(app: Sphinx) -> dict[str, bool]:
    gc.set_threshold(100_000)  # Sphinx keeps nearly all that it makes
    build = Build()
    app.add_transform(PlaceAnchors)
    app.connect("config-inited", build.begin, priority=950)  # once _toc.yml has been read
    app.connect("builder-inited", _prepare_builder)
    app.connect("env-get-outdated", build.outdated)
    app.connect("source-read", build.fill)
    app.connect("html-page-context", _give_contents, priority=100)
    app.connect("build-finished", build.finish, priority=950)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


class Build:
    """What the extension does at each of Sphinx's events."""

    @explained()
    def begin(self, app: Sphinx, config: Config) -> None:
        book = Book(Path(app.srcdir))
        handover.rescue(book)
        self.lock = book.lock()  # until the process ends
        self.site = settings.executed(book)
        self.served = Path(app.outdir)
        app.outdir = app.outdir.with_name("sphinx") / self.site.frame / "html"
        app.doctreedir = app.outdir.with_name("doctrees")
        self.workshop = Path(app.outdir).parent
        if not self.workshop.exists():
            shutil.rmtree(self.workshop.parent, ignore_errors=True)
        shutil.rmtree(app.outdir / "_downloads", ignore_errors=True)  # Sphinx copies these anew
        _configure(config, self.site)
        self.decks = multiprocessing.Process(
            target=_decks, args=(self.site, self.workshop / "decks")
        )
        self.decks.start()  # while Sphinx, which is starting up, has no use for a second core

    def outdated(self, *_: Any) -> list[str]:
        """The pages that are made from something new. After a failed build, that is all of them."""
        self.stamps = {_name(page): self.site.stamp(page) for page in self.site.pages}
        record = self.workshop / "stamps.txt"
        built = record.read_text("utf-8").split() if record.exists() else []
        record.unlink(missing_ok=True)
        return [name for name, stamp in self.stamps.items() if stamp not in built]

    def fill(self, app: Sphinx, name: str, source: list[str]) -> None:
        [page] = [page for page in self.site.pages if _name(page) == name]
        source[0] = self.site.source(page, Path(app.outdir))

    @explained()
    def finish(self, app: Sphinx, error: Exception | None) -> None:
        if error:
            return
        if app._warncount:
            raise BuildError("Warnings count as errors, so the site has been left as it was.")
        (self.workshop / "stamps.txt").write_text("\n".join(self.stamps.values()), "utf-8")
        self.decks.join()
        if self.decks.exitcode:
            raise BuildError("A deck could not be made, so the site has been left as it was.")
        images = [name for _, name in app.env.images.values()]
        publishing.publish(self.site, Path(app.outdir), images, self.served)


@explained()
def _decks(site: Site, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for file in classes.files(site.book, site.jobs) if site.solutions else []:
        shutil.copy(file, folder)


def _give_contents(app: Sphinx, _: str, __: str, context: dict[str, Any], ___: Any) -> None:
    """For templates/sbt-sidebar-nav.html."""
    context.update(contents=app.config.external_site_map, titles=app.env.titles)


def _name(page: os.PathLike[str]) -> str:
    return Path(page).with_suffix("").as_posix()


def _configure(config: Config, site: Site) -> None:
    """Have Sphinx read the pages of this copy of the book, and nothing else in the checkout."""
    config.include_patterns = [str(page) for page in site.pages]
    names = {_name(page) for page in site.pages}
    contents = config.external_site_map
    for name in {*contents} - names:
        del contents[name]
    for document in contents.values():
        for part in document.subtrees:
            part.items[:] = [item for item in part.items if item in names]
        document.subtrees[:] = [part for part in document.subtrees if part.items]
    config.html_js_files = [(name, {}) for name in site.static(".js")]
    config.html_css_files = [(name, {}) for name in site.static(".css")]
    config.html_context["versions"] = publishing.named_versions()
    if not site.complete:
        config.suppress_warnings = [*config.suppress_warnings, "myst.xref_missing"]


@explained()
def _prepare_builder(app: Sphinx) -> None:
    """Use all the cores, for which Jupyter Book has no option. One process only hands out work."""
    if app.builder.name != "html":
        raise BuildError("This book is built only as HTML. `make pdf` prints it.")
    app.builder.epilog = ""  # which would name Sphinx's own folder
    # The book has its own search, so it keeps Sphinx's page for that, but leaves the index empty.
    for step in ("load_indexer", "index_page", "dump_search_index"):
        setattr(app.builder, step, lambda *_: None)
    (app.outdir / "_static").mkdir(parents=True, exist_ok=True)
    add_global_html_resources(app, None)  # now, or only later builds would link it with a checksum
    app.parallel = min(os.cpu_count() or 1, 4) + 1
    for name in app.extensions.keys() & STATELESS:
        app.extensions[name].parallel_read_safe = True
