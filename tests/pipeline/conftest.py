"""A toy book with the real configuration, and a one-line package in place of ctsl."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from book._tools.extension.site import Site
from book._tools.project import Book
from book._tools.running.execute import Job

ROOT = Path(__file__).parents[2]
RULES = {"runs": {"min": 2, "max": 1000, "quick": 5}, "seed": {"min": 0}}
CLAIM = """
import ctsl
verdict = "reproduced" if ctsl.EFFECT > 0 else "not reproduced"
claims = {"ctsl": {"claims": [{"id": "sim.effect", "verdict": verdict}]}}
display({"text/markdown": f"We made **{runs}** runs."}, metadata=claims, raw=True)
"""
TAKEAWAY = """
from ctsl_book.takeaways import holds
with holds("There are <enough> runs.", "of runs"):
    assert runs >= 5, "too few"
"""


class Toy:
    def __init__(self, root):
        self.root = root
        self.write("_config.yml", (ROOT / "_config.yml").read_text())
        for folder in ("book/_static", "book/_tools/extension/templates", "ctsl/player"):
            shutil.copytree(ROOT / folder, root / folder)
        self.write("ctsl/__init__.py", '__version__ = "0.2.0"\nEFFECT = 1\n')
        self.write("pyproject.toml", (ROOT / "pyproject.toml").read_text("utf-8"))
        self.write("README.md", "A toy.\n")
        self.write("book/ctsl_book/__init__.py", "")
        shutil.copy(ROOT / "book/ctsl_book/takeaways.py", root / "book/ctsl_book")
        self.write("book/index.md", "# Start\n\nRead [the simulation](paper/sim.ipynb).\n")
        self.write("book/replication/verdicts.csv", "id,verdict\nsim.effect,reproduced\n")
        self.names = []
        self.with_evidence = set()
        self.chapter(
            "paper/sim",
            self.code("runs = 100\nseed = 0", "parameters"),
            self.code(CLAIM),
            self.text("Plain words.\n\n- That is\n  *plenty* of runs."),
            self.text("## Exercises\n\nSee [the start](../index.md) or `runs[0](x)`."),
            self.text("### Exercise 1: Add", "exercise"),
            self.text("Use a plus.", "hint"),
            self.code("answer = ...", "answer"),
            self.text("The secret.", "solution"),
            self.code("answer = 40 + 2\nanswer", "solution"),
            self.code(TAKEAWAY, "takeaways"),
            self.text("# Evidence: Sim\n\nFor [the lesson](sim.ipynb).", "evidence"),
            self.code("print('forensics of', runs)"),
            rules=RULES,
        )
        self.chapter(
            "replication/verdicts",
            self.code("records = []", "claims"),
            self.code("print(len(records), 'from', records[0]['chapter'])"),
            self.text("The [table](claims.csv) for [the simulation](../paper/sim.ipynb)."),
        )

    @property
    def book(self):
        """The book as a new command would see it."""
        return Book(self.root)

    @staticmethod
    def code(source, *tags):
        return new_code_cell(source, metadata={"tags": list(tags)})

    @staticmethod
    def text(source, *tags):
        return new_markdown_cell(source, metadata={"tags": list(tags)})

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def read(self, name):
        return (self.root / name).read_text("utf-8")

    def pages(self, *, quick=False, solutions=True):
        """What Sphinx would read had every chapter run and shown nothing, which needs no kernel.

        The downloads are written to the folder "site".
        """
        book = self.book
        jobs = {name: Job.plan(book, name, quick=quick) for name in book.chapters}
        for job in jobs.values():
            job.path.parent.mkdir(parents=True, exist_ok=True)
            nbformat.write(job.source, job.path)
        site = Site(book, jobs, [], None, quick, solutions)
        return {str(page): site.source(page, self.root / "site") for page in site.pages}

    def make(self, *arguments, fails=False):
        """Run a make command, or with none `jupyter-book build .`, and return all that it said."""
        stock = ["-c", "from jupyter_book.cli.main import main; main()", "build", "."]
        command = ["-m", "book._tools.cli", *arguments] if arguments else stock
        done = subprocess.run(
            [sys.executable, "-P", *command], cwd=self.root, capture_output=True, text=True
        )
        said = done.stdout + done.stderr
        assert bool(done.returncode) == fails and "Traceback" not in said, said
        return said

    def served(self):
        site = self.root / "_build/html"
        return {
            f.relative_to(site).as_posix(): f.read_bytes() for f in site.rglob("*.*") if f.is_file()
        }

    def chapter(self, name, *cells, rules=None):
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        metadata = {"kernelspec": kernel, "ctsl": {"parameters": rules or {}}}
        notebook = new_notebook(cells=[self.text(f"# {name}"), *cells], metadata=metadata)
        self.write(f"book/{name}.ipynb", nbformat.writes(notebook))
        self.names += [name] * (name not in self.names)
        stub = f"evidence/{Path(name).name}"
        self.with_evidence.discard(stub)
        if any("evidence" in cell.metadata.tags for cell in cells):
            self.with_evidence.add(stub)
            self.write(f"book/{stub}.ipynb", nbformat.writes(new_notebook()))
        files = "".join(f"  - file: book/{n}\n" for n in [*self.names, *sorted(self.with_evidence)])
        self.write(
            "_toc.yml",
            f"format: jb-book\nroot: book/index\nparts:\n- caption: All\n  chapters:\n{files}",
        )


@pytest.fixture
def toy(tmp_path):
    tools = os.pathsep.join([str(ROOT), str(ROOT / "book")])  # for a build in another process
    with mock.patch.dict(os.environ, PYTHONDONTWRITEBYTECODE="1", PYTHONPATH=tools):
        for name in (
            "GITHUB_REPOSITORY",
            "GITHUB_SERVER_URL",
            "GITHUB_SHA",
            "SOLUTIONS",
            "PROFILE",
        ):
            os.environ.pop(name, None)
        yield Toy(tmp_path / "a path with spaces")
