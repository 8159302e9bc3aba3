"""Python in the page: fetch it, put it in the site, and tell each page what its cells need.

book/_static/live.js makes the cells editable, and live_runner.py runs them in the browser.
"""

import ast
import contextlib
import hashlib
import html
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from .cells import tags
from .project import BuildError


class Download(NamedTuple):
    """A pinned file, and the command that puts it in the current folder."""

    file: str
    sha256: str
    tool: str
    command: Sequence[str]


PYODIDE = Download(
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    "npm",
    ["npm", "pack", "pyodide@314.0.8", "--ignore-scripts", "--fetch-retries=0"],
)
NUMPY = Download(
    "numpy-2.6.0rc1-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
    "pip",
    [
        *(sys.executable, "-m", "pip", "download", "numpy==2.6.0rc1", "--no-deps", "--retries=1"),
        *("--only-binary=:all:", "--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"),
    ],
)
RUNTIME = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm pyodide-lock.json python_stdlib.zip"
# The files of ctsl_book that go to the browser. Cells may import all but the checks.
SHIPPED = (
    "exercises.py",
    "agent/race.py",
    "play/hunt.py",
    "play/judging.py",
    "play/people.py",
    "*/checks.py",
)
IMPORTABLE = [
    "ctsl_book.play",
    *(f"ctsl_book.{file[:-3].replace('/', '.')}" for file in SHIPPED[:-1]),
]
NEEDS_NOTEBOOK = (
    '<p class="needs-notebook">This exercise needs the notebook, which you can download at the '
    "top of the page.</p>"
)


def stage(root: Path, site: Path) -> bool:
    """Write the folder _live in ``site``, or say why not. Returns whether cells can be live."""
    try:
        pyodide, numpy = (fetch(each, root / "_build/downloads") for each in (PYODIDE, NUMPY))
    except BuildError as error:
        if os.environ.get("CTSL_REQUIRE_LIVE") == "1":
            raise BuildError(f"Live cells are required, but {error}.") from None
        print(f"The book will have no live cells: {error}.", flush=True)
        return False
    folder = site / "_live"
    runtime = folder / pyodide.stem  # named by version, so that no cache can mix two
    runtime.mkdir(parents=True, exist_ok=True)
    with tarfile.open(pyodide) as archive:
        for name in RUNTIME.split():
            member = archive.extractfile(f"package/{name}")
            assert member is not None
            (runtime / name).write_bytes(member.read())
    shutil.copyfile(numpy, folder / numpy.name)
    _pack(root / "book", folder / "book.zip")
    size = sum(f.stat().st_size for f in folder.rglob("*") if f.suffix in (".wasm", ".zip", ".whl"))
    contents = {"pyodide": runtime.name, "numpy": numpy.name, "bytes": size}
    (folder / "contents.json").write_text(json.dumps(contents))
    return True


def fetch(download: Download, folder: Path) -> Path:
    """The file in ``folder``, fetched unless it is there already with the right hash."""
    file = folder / download.file
    if _intact(file, download):
        return file
    if not (program := shutil.which(download.command[0])):
        raise BuildError(f"{download.tool} is not installed, and is needed to fetch {file.name}")
    folder.mkdir(parents=True, exist_ok=True)
    # The build's own constraints pin another NumPy.
    environment = {name: value for name, value in os.environ.items() if name != "PIP_CONSTRAINT"}
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        command, fetched = [program, *download.command[1:]], Path(scratch, file.name)
        try:
            subprocess.run(
                command, cwd=scratch, env=environment, capture_output=True, timeout=300, check=True
            )
        except (OSError, subprocess.SubprocessError):
            raise BuildError(f"{download.tool} could not fetch {file.name}") from None
        if not _intact(fetched, download):
            raise BuildError(f"{file.name} from {download.tool} does not have the pinned hash")
        return fetched.replace(file)


def mark(notebook: NotebookNode, *, ready: bool) -> None:
    """Switch on a page's live cells, and say which exercises are not among them, in place."""
    cells = []
    for cell in notebook.cells:
        if "answer" in tags(cell) and not (ready and is_live(cell)):
            cells.append(new_markdown_cell(NEEDS_NOTEBOOK))
        cells.append(cell)
    if ready and any(map(is_live, cells)):
        data = html.escape("; ".join(imports(cells)))
        cells.append(new_markdown_cell(f'<div id="live" data-imports="{data}" hidden></div>'))
    notebook.cells = cells


def is_live(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and "live" in tags(cell) and "solution" not in tags(cell)


def imports(cells: Sequence[NotebookNode]) -> Iterator[str]:
    """Those imports of the lesson's ordinary cells that work in the page, for the live ones."""
    for cell in cells:
        if cell.cell_type == "code" and not {"live", "answer", "solution"} & {*tags(cell)}:
            with contextlib.suppress(SyntaxError):  # a cell with IPython's magics
                for statement in ast.parse(cell.source).body:
                    if (modules := imported(statement)) and all(map(in_the_page, modules)):
                        yield ast.unparse(statement)


def imported(node: ast.AST) -> list[str]:
    """The modules that a statement imports."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return [node.module or ""] if isinstance(node, ast.ImportFrom) else []


def in_the_page(module: str) -> bool:
    return module in IMPORTABLE or module.partition(".")[0] in {"numpy", *sys.stdlib_module_names}


def _intact(file: Path, download: Download) -> bool:
    return file.exists() and hashlib.sha256(file.read_bytes()).hexdigest() == download.sha256


def _pack(book: Path, target: Path) -> None:
    """Zip our own Python, with no dates, so that equal sources give an equal site."""
    found = sorted(file for pattern in SHIPPED for file in (book / "ctsl_book").glob(pattern))
    files = {file.relative_to(book).as_posix(): file for file in found}
    files["live_runner.py"] = Path(__file__).with_name("live_runner.py")
    with zipfile.ZipFile(target, "w") as archive:
        for name, file in files.items():
            archive.writestr(zipfile.ZipInfo(name), file.read_bytes(), zipfile.ZIP_DEFLATED)
