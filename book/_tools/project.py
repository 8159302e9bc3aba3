"""Where the book's pages are, and what a build depends on."""

import hashlib
import os
import platform
import re
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from pathlib import Path, PurePosixPath

import nbformat
import yaml
from nbformat import NotebookNode

from .cells import fault, split, tags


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
    def config(self) -> dict:
        return yaml.safe_load((self.root / "_config.yml").read_text("utf-8"))

    @cached_property
    def toc(self) -> dict:
        return yaml.safe_load((self.root / "_toc.yml").read_text("utf-8"))

    @cached_property
    def pages(self) -> list[PurePosixPath]:
        """The pages in the order of the table of contents."""
        names = [entry["file"] for entry in entries(self.toc)]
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

    @cached_property
    def evidence(self) -> dict[str, PurePosixPath]:
        """The page that the build makes of each chapter's evidence, for those that have any."""
        names = [name for name in self.chapters if split(self.read(name).cells)[1]]
        return {name: PurePosixPath("book/evidence", f"{name}.ipynb") for name in names}

    @property
    def for_instructors(self) -> list[PurePosixPath]:
        """The pages that hold answers, and that students do not get."""
        return [p for p in self.pages if p.stem == "instructors" or p.parent.name == "course"]

    def read(self, name: str) -> NotebookNode:
        """A chapter's source, without outputs."""
        if name not in self.chapters:
            raise BuildError(f"NAME must be one of {', '.join(self.chapters)}; not {name!r}")
        try:
            notebook = nbformat.read(self.root / self.chapters[name], as_version=4)
        except (ValueError, nbformat.ValidationError) as error:
            raise BuildError(f"{self.chapters[name]} is not a valid notebook: {error}") from error
        if wrong := fault(notebook.cells):
            raise BuildError(f"{self.chapters[name]} {wrong}")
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
        """A digest of what every chapter depends on: `ctsl`, Python and the installed packages."""
        code = sorted((self.root / "ctsl").rglob("*.py"))
        return digest(contents(self.root, code), platform.python_version(), self.versions)

    @cached_property
    def helpers(self) -> dict[str, str]:
        """A digest of each module of `ctsl_book`. A package's covers the data in its folder."""
        top, digests = self.root / "book", {}
        for path in top.glob("ctsl_book/**/*.py"):
            digests[path.with_suffix("")] = digest(contents(top, [path]))
        for path in top.glob("ctsl_book/**/"):
            own = [f for f in path.iterdir() if f.suffix != ".py" or f.stem == "__init__"]
            digests[path] = digest(contents(top, sorted(f for f in own if f.name[0] != ".")))
        return {".".join(path.relative_to(top).parts): value for path, value in digests.items()}

    def environment(self) -> dict[str, str]:
        """Environment variables under which kernels run this checkout, quietly, on one core."""
        inherited = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        path = dict.fromkeys([str(self.root), str(self.root / "book"), *inherited])
        return {
            "PYTHONPATH": os.pathsep.join(path),
            "CTSL_PROGRESS": "0",
            "IPYTHONDIR": str(self.build / "ipython"),  # not the user's start-up files
            "JUPYTER_PREFER_ENV_PATH": "1",  # nor the user's own kernel named python3
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "VECLIB_MAXIMUM_THREADS": "1",
        }


def entries(toc: dict) -> Iterator[dict]:
    """The entries of a table of contents that name a file, in the order of reading."""
    if "root" in toc or "file" in toc:
        yield toc if "file" in toc else {"file": toc["root"]}
    for key in ("parts", "chapters", "sections"):
        for entry in toc.get(key, []):
            yield from entries(entry)


def root_from(page: PurePosixPath) -> str:
    """The relative address of the site's root."""
    return "../" * len(page.parent.parts)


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
