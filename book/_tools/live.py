"""Python in the page: put it in the site, and tell each page what its cells need.

book/_static/live.js makes the cells editable, and live_runner.py runs them in the browser.
"""

import ast
import contextlib
import html
import json
import os
import re
import shutil
import symtable
import sys
import tarfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from . import downloads
from .anchors import slug
from .cells import tags
from .project import BuildError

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
CHECK = re.compile(r'check\("([\w.]+)"')
NEEDS_NOTEBOOK = (
    '<p class="needs-notebook">This exercise needs the notebook, which you can download at the '
    "top of the page.</p>"
)


def stage(root: Path, site: Path) -> dict[str, str]:
    """Write the folder _live in ``site``, and return what pages must know of it; or say why not."""
    kept = root / "_build/downloads"
    try:
        pyodide = downloads.fetch(downloads.PYODIDE, kept)
        numpy, editor = downloads.numpy(pyodide, kept), downloads.editor(kept)
    except BuildError as error:
        if os.environ.get("CTSL_REQUIRE_LIVE") == "1":
            raise BuildError(f"Live cells are required, but {error}.") from None
        print(f"The book will have no live cells: {error}.", flush=True)
        return {}
    folder = site / "_live"
    runtime = folder / pyodide.stem  # named by version, so that no cache can mix two
    runtime.mkdir(parents=True, exist_ok=True)
    with tarfile.open(pyodide) as archive:
        for name in RUNTIME.split():
            member = archive.extractfile(f"package/{name}")
            assert member is not None
            # Many servers have no type for .mjs, and a browser runs no module without one.
            (runtime / name.replace(".mjs", ".js")).write_bytes(member.read())
    for file in (numpy, editor, downloads.BROWSER / "worker.js"):
        shutil.copy(file, folder)
    _pack(root / "book", folder / "book.zip")
    size = sum(f.stat().st_size for f in folder.rglob("*") if f.suffix in (".wasm", ".zip", ".whl"))
    contents = {"pyodide": runtime.name, "numpy": numpy.name, "bytes": size}
    (folder / "contents.json").write_text(json.dumps(contents))
    python = downloads.locked(pyodide)["info"]["python"]
    return {
        "editor": editor.name,
        "versions": f"Python {python} and NumPy {numpy.name.split('-')[1]}",
    }


def mark(notebook: NotebookNode, staged: dict[str, str]) -> None:
    """Switch on a page's live cells, and say which exercises are not among them, in place."""
    cells = []
    for cell in notebook.cells:
        if "answer" in tags(cell) and not (staged and is_live(cell)):
            cells.append(new_markdown_cell(NEEDS_NOTEBOOK))
        cells.append(cell)
    if staged and any(map(is_live, cells)):
        data = staged | {
            "imports": "; ".join(imports(cells)),
            "elsewhere": " ".join(elsewhere(cells)),
        }
        attributes = " ".join(f'data-{name}="{html.escape(text)}"' for name, text in data.items())
        cells.append(new_markdown_cell(f'<div id="live" {attributes} hidden></div>'))
    notebook.cells = cells


def elsewhere(cells: Sequence[NotebookNode]) -> list[str]:
    """The names that only the lesson's other cells define."""
    found: dict[bool, set[str]] = {True: set(), False: set()}
    for cell in cells:
        if cell.cell_type == "code" and "solution" not in tags(cell):
            with contextlib.suppress(SyntaxError):  # a cell with IPython's magics
                symbols = symtable.symtable(cell.source, "<cell>", "exec").get_symbols()
                in_page = is_live(cell) or "parameters" in tags(cell)
                found[in_page] |= {s.get_name() for s in symbols if s.is_local()}
    return sorted(found[False] - found[True])


def exercises(page: PurePosixPath, cells: Sequence[NotebookNode]) -> str:
    """A chapter's checked live exercises as Markdown, each with a place for work.js's mark."""
    lines, title = [], ""
    for cell in cells:
        if "exercise" in tags(cell):
            title = cell.source.partition("\n")[0].lstrip("# ")
        elif is_live(cell) and "answer" in tags(cell) and (name := CHECK.search(cell.source)):
            link = f"../{page.relative_to('book')}#{slug(title)}"
            lines.append(f'- [{title}]({link}) <b data-exercise="{name[1]}"></b>\n')
    heading = cells[0].source.partition("\n")[0]
    return f"##{heading}\n\n{''.join(lines)}\n" * bool(lines)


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


def _pack(book: Path, target: Path) -> None:
    """Zip our own Python, with no dates, so that equal sources give an equal site."""
    found = sorted(file for pattern in SHIPPED for file in (book / "ctsl_book").glob(pattern))
    files = {file.relative_to(book).as_posix(): file for file in found}
    files["live_runner.py"] = Path(__file__).with_name("live_runner.py")
    with zipfile.ZipFile(target, "w") as archive:
        for name, file in files.items():
            archive.writestr(zipfile.ZipInfo(name), file.read_bytes(), zipfile.ZIP_DEFLATED)
