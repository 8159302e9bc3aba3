"""Where the book's pages are, and what a build depends on."""

import hashlib
import os
import platform
import re
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from pathlib import Path, PurePosixPath

import nbformat
import yaml
from nbformat import NotebookNode


class BuildError(Exception):
    """A failure that is explained to the user without a traceback."""


@dataclass(frozen=True)
class Book:
    """A checkout. A page is a path below ``root``, and a chapter is a page that is a notebook."""

    root: Path

    @property
    def build(self) -> Path:
        return self.root / "_build"

    @cached_property
    def pages(self) -> list[PurePosixPath]:
        """The pages in the order of the table of contents."""
        toc = yaml.safe_load((self.root / "_toc.yml").read_text("utf-8"))
        names = [toc["root"], *(c["file"] for part in toc["parts"] for c in part["chapters"])]
        pages = [
            PurePosixPath(name + (".md" if (self.root / f"{name}.md").exists() else ".ipynb"))
            for name in names
        ]
        if missing := [str(p.with_suffix("")) for p in pages if not (self.root / p).exists()]:
            raise BuildError(f"_toc.yml lists pages that do not exist: {', '.join(missing)}")
        return pages

    @cached_property
    def chapters(self) -> dict[str, PurePosixPath]:
        """The notebooks by name, which is the file's stem."""
        notebooks = [page for page in self.pages if page.suffix == ".ipynb"]
        chapters = {page.stem: page for page in notebooks}
        if twins := [str(page) for page in notebooks if chapters[page.stem] != page]:
            raise BuildError(f"Two chapters have the same name: rename {', '.join(twins)}")
        return chapters

    def read(self, name: str) -> NotebookNode:
        """A chapter's source, without outputs."""
        if name not in self.chapters:
            raise BuildError(f"NAME must be one of {', '.join(self.chapters)}; not {name!r}")
        try:
            notebook = nbformat.read(self.root / self.chapters[name], as_version=4)
        except (ValueError, nbformat.ValidationError) as error:
            raise BuildError(f"{self.chapters[name]} is not a valid notebook: {error}") from error
        first = notebook.cells[0] if notebook.cells else {}
        if first.get("cell_type") != "markdown" or not first["source"].startswith("# "):
            raise BuildError(f"{self.chapters[name]} must open with a Markdown line: # Title")
        for cell in notebook.cells:
            cell.metadata = NotebookNode(tags=tags(cell))
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None
        return notebook

    @cached_property
    def versions(self) -> dict[str, str]:
        """The version of every installed package."""
        folders = [sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
        found = (package.metadata for package in metadata.distributions(path=[*{*folders}]))
        return dict(sorted((re.sub("[_.]", "-", m["Name"].lower()), m["Version"]) for m in found))

    @cached_property
    def library(self) -> str:
        """A digest of all that a chapter's results depend on, besides its own cells."""
        code = sorted(f for d in ("ctsl", "book/ctsl_book") for f in (self.root / d).rglob("*.py"))
        return digest(contents(self.root, code), platform.python_version(), self.versions)

    def environment(self) -> dict[str, str]:
        """Environment variables under which kernels run this checkout, quietly, on one core."""
        return {
            "PYTHONPATH": os.pathsep.join([str(self.root), str(self.root / "book")]),
            "PYTHONSTARTUP": str(Path(__file__).with_name("startup.py")),
            "CTSL_PROGRESS": "0",
            "IPYTHONDIR": str(self.build / "ipython"),  # not the user's start-up files
            "JUPYTER_PREFER_ENV_PATH": "1",  # nor the user's own kernel named python3
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "VECLIB_MAXIMUM_THREADS": "1",
        }


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:16]


def contents(root: Path, files: Iterable[Path]) -> list[tuple[str, str]]:
    """Each file's name and digest, so that dates and the checkout's location do not count."""
    return [
        (file.relative_to(root).as_posix(), hashlib.sha256(file.read_bytes()).hexdigest())
        for file in files
        if file.is_file()
    ]


def write(path: Path, content: str | NotebookNode) -> None:
    """Write a file so that it is either whole or absent, even after Ctrl-C."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{path.name}.{os.getpid()}.part")
    text = content if isinstance(content, str) else nbformat.v4.writes(content) + "\n"
    unfinished.write_text(text, "utf-8", newline="\n")
    unfinished.replace(path)
