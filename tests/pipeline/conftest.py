"""A toy book with the real configuration, and a one-line package in place of ctsl."""

import os
import shutil
from pathlib import Path
from unittest import mock

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from book._tools.execute import Job
from book._tools.project import Book
from book._tools.staging import Site, stage

ROOT = Path(__file__).parents[2]
RULES = {"runs": {"min": 2, "max": 1000, "quick": 5}, "seed": {"min": 0}}
CLAIM = """
import ctsl
verdict = "reproduced" if ctsl.EFFECT > 0 else "not reproduced"
claims = {"ctsl": {"claims": [{"id": "sim.effect", "verdict": verdict}]}}
display({"text/markdown": f"We made **{runs}** runs."}, metadata=claims, raw=True)
"""


class Toy:
    def __init__(self, root):
        self.root = root
        self.write("_config.yml", (ROOT / "_config.yml").read_text())
        shutil.copytree(ROOT / "book/_static", root / "book/_static")
        shutil.copytree(ROOT / "book/_tools/sphinx_ext", root / "book/_tools/sphinx_ext")
        self.write("ctsl/__init__.py", '__version__ = "0.2.0"\nEFFECT = 1\n')
        self.write("pyproject.toml", (ROOT / "pyproject.toml").read_text("utf-8"))
        self.write("README.md", "A toy.\n")
        self.write("book/ctsl_book/__init__.py", "")
        self.write("book/index.md", "# Start\n\nRead [the simulation](paper/sim.ipynb).\n")
        self.write("book/replication/verdicts.csv", "id,verdict\nsim.effect,reproduced\n")
        self.names = []
        self.chapter(
            "paper/sim",
            self.code("runs = 100\nseed = 0", "parameters"),
            self.code(CLAIM),
            self.text("## Exercises\n\nSee [the start](../index.md) or `runs[0](x)`."),
            self.text("### Exercise 1: Add", "exercise"),
            self.text("Use a plus.", "hint"),
            self.code("answer = ...", "answer"),
            self.text("The secret.", "solution"),
            self.code("answer = 40 + 2\nanswer", "solution"),
            self.code("assert runs >= 5, 'too few'", "takeaways"),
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

    def stage(self, *, quick=False, solutions=True):
        """Stage the pages as if every chapter had run and shown nothing, which needs no kernel."""
        book = self.book
        jobs = [Job.plan(book, name, quick=quick) for name in book.chapters]
        for job in jobs:
            job.path.parent.mkdir(parents=True, exist_ok=True)
            nbformat.write(job.prepared(), job.path)
        stage(Site(book, jobs, {}, quick, solutions), self.root / "staged")

    def chapter(self, name, *cells, rules=None):
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        metadata = {"kernelspec": kernel, "ctsl": {"parameters": rules or {}}}
        notebook = new_notebook(cells=[self.text(f"# {name}"), *cells], metadata=metadata)
        self.write(f"book/{name}.ipynb", nbformat.writes(notebook))
        self.names += [name] * (name not in self.names)
        files = "".join(f"  - file: book/{name}\n" for name in self.names)
        self.write(
            "_toc.yml",
            f"format: jb-book\nroot: book/index\nparts:\n- caption: All\n  chapters:\n{files}",
        )


@pytest.fixture
def toy(tmp_path):
    with mock.patch.dict(os.environ, PYTHONDONTWRITEBYTECODE="1"):  # a build sets variables
        for name in ("GITHUB_REPOSITORY", "GITHUB_SERVER_URL", "GITHUB_SHA"):
            os.environ.pop(name, None)
        yield Toy(tmp_path / "a path with spaces")
