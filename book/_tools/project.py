"""Where the book's pages are, and what a build depends on."""

import contextlib
import hashlib
import os
import platform
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from pathlib import Path, PurePosixPath

import nbformat
import yaml
from filelock import AcquireReturnProxy, FileLock, Timeout
from nbformat import NotebookNode

from .cells import fault, split, tags

# The packages that a chapter's results depend on. Installing any other executes nothing again.
COMPUTING = ("NumPy", "SciPy", "pandas", "Matplotlib", "seaborn", "statsmodels", "IPython")
CHOICES = {
    "PROFILE": ("full", "quick"),
    "SOLUTIONS": ("yes", "no"),
    "PARTS": ("all", "lessons"),
    "ACCEPT": ("yes", "no"),
    "THOROUGH": ("yes", "no"),
}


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
    def pages(self) -> list[PurePosixPath]:
        """The pages in the order of the table of contents."""
        names = _listed(yaml.safe_load((self.root / "_toc.yml").read_text("utf-8")))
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
        notebooks = [page for page in notebooks if page not in self.evidence.values()]
        chapters = {page.stem: page for page in notebooks}
        if twins := [str(page) for page in notebooks if chapters[page.stem] != page]:
            raise BuildError(f"Two chapters have the same name: rename {', '.join(twins)}")
        return chapters

    @cached_property
    def evidence(self) -> dict[str, PurePosixPath]:
        """The page that the build fills with each chapter's evidence, for those that have any."""
        return {page.stem: page for page in self.pages if page.parent.name == "evidence"}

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
        if bool(split(notebook.cells)[1]) != (name in self.evidence):
            raise BuildError(
                f"{name} must have both a cell tagged `evidence` and book/evidence/{name} in "
                "_toc.yml, or neither"
            )
        for cell in notebook.cells:
            cell.metadata = NotebookNode(tags=tags(cell))
            if cell.cell_type == "code":
                cell.outputs = []
                cell.execution_count = None
        return notebook

    @cached_property
    def library(self) -> str:
        """A digest of what every chapter depends on: `ctsl`, Python and other packages."""
        versions = [metadata.version(name) for name in COMPUTING]
        code = sorted((self.root / "ctsl").rglob("*.py"))
        return digest(contents(self.root, code), platform.python_version(), versions)

    @cached_property
    def helpers(self) -> dict[str, str]:
        """A digest of each module of `ctsl_book`. A package's covers the data in its folder."""
        top, digests = self.root / "book", {}
        for path in top.glob("ctsl_book/**/*.py"):
            digests[path.with_suffix("")] = digest(contents(top, [path]))
        for path in top.glob("ctsl_book/**/"):
            own = [f for f in path.iterdir() if f.suffix != ".py" or f.stem == "__init__"]
            digests[path] = digest(contents(top, sorted(f for f in own if f.name[0] != ".")))
        if games := sorted(self.root.glob("class-games/**/*")):  # the classroom chapter's data
            package = top / "ctsl_book/classroom"
            digests[package] = digest(digests.get(package), contents(self.root, games))
        return {".".join(path.relative_to(top).parts): value for path, value in digests.items()}

    def environment(self) -> dict[str, str]:
        """The environment in which kernels run this checkout, quietly, on one core."""
        inherited = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        path = dict.fromkeys([str(self.root), str(self.root / "book"), *inherited])
        return os.environ | {
            "PYTHONPATH": os.pathsep.join(path),
            "CTSL_PROGRESS": "0",
            "IPYTHONDIR": str(self.build / "ipython"),  # not the user's start-up files
            "JUPYTER_PREFER_ENV_PATH": "1",  # nor the user's own kernel named python3
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "VECLIB_MAXIMUM_THREADS": "1",
        }

    def lock(self) -> AcquireReturnProxy:
        """Take the checkout for one build, waiting for it if need be. Use it in a `with`."""
        lock = FileLock(self.build / "build.lock")
        try:
            return lock.acquire(timeout=0)
        except Timeout:
            print("Another build is running in this checkout. Waiting for it.", flush=True)
            return lock.acquire()


@contextlib.contextmanager
def explained() -> Iterator[None]:
    """End the program with a plain message on a `BuildError`, or on Ctrl-C."""
    try:
        yield
    except BuildError as error:
        sys.exit(re.sub(r"\x1b\[[\d;]*m", "", f"Error: {error}"))  # without colour codes
    except KeyboardInterrupt:
        print("\nInterrupted. The chapters that had finished are kept.", flush=True)
        os._exit(130)  # without waiting for running chapters; a kernel ends when its parent does


def chosen(name: str, value: str) -> str:
    """The value of a setting, unless the setting has choices and this is none of them."""
    if value and value not in CHOICES.get(name, [value]):
        raise BuildError(f"{name} must be {' or '.join(CHOICES[name])}; not {value!r}")
    return value


def _listed(toc: dict) -> list[str]:
    """The files of a table of contents, in the order of reading."""
    own = [toc[key] for key in ("root", "file") if key in toc]
    below = [entry for key in ("parts", "chapters", "sections") for entry in toc.get(key, [])]
    return own + [name for entry in below for name in _listed(entry)]


def is_for_instructors(path: PurePosixPath) -> bool:
    """Whether a page or file holds answers, so that students do not get it."""
    return path.stem == "instructors" or path.parent.name == "course"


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
