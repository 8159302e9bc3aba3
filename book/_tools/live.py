"""Python in the page: put it in the site, and tell each page what its cells need.

book/_static/live.js makes the cells editable, and the package `runner` runs them in the browser.
"""

import ast
import contextlib
import html
import json
import os
import re
import shutil
import sys
import tarfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from . import downloads
from .anchors import slug
from .cells import split, tags, without
from .project import BuildError, digest
from .runner.names import bound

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
RUNNER = Path(__file__).with_name("runner")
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
        attributes = " ".join(f'data-{name}="{html.escape(text)}"' for name, text in staged.items())
        cells.append(new_markdown_cell(f'<div id="live" {attributes} hidden></div>'))
    notebook.cells = cells


def script(lesson: str, cells: Sequence[NotebookNode]) -> str:
    """What work.js must know of the live cells of the page at the address ``lesson``."""
    if not any(map(is_live, cells)):
        return ""
    data = json.dumps({"page": lesson, "cells": [*described(cells)]}).replace("<", r"\u003c")
    return f'<script type="application/json" class="live-cells">{data}</script>'


def described(cells: Sequence[NotebookNode]) -> Iterator[dict[str, Any]]:
    """Each cell that runs in the page, with what the notebook's other cells do just before it."""
    heading = ""
    skipped: list[NotebookNode] = []
    code: list[str] = []  # without comments, so that rewording one cancels no pass
    for cell in without(split(cells)[0], "solution", "takeaways"):
        if cell.cell_type == "markdown":
            heading = [heading, *re.findall(r"(?m)^#+ ([^:\n]+)", cell.source)][-1]
        elif is_live(cell) or "parameters" in tags(cell):
            if is_live(cell):
                code.append(ast.unparse(ast.parse(cell.source)))
            checked = CHECK.search(cell.source) if "answer" in tags(cell) else None
            yield {
                "id": cell.id,
                "source": cell.source.rstrip(),
                "name": _name(cell, heading),
                "exercise": checked and checked[1],
                "revision": digest(code),
                "shows": "shows" in tags(cell),
                "parameters": "parameters" in tags(cell),
                "imports": "; ".join(imports(skipped)),
                "replaced": sorted({name for other in skipped for name in bound(other.source)}),
            }
            skipped = []
        else:
            skipped.append(cell)


def _name(cell: NotebookNode, heading: str) -> str:
    """What a message calls a cell."""
    if "parameters" in tags(cell):
        return "the parameters cell"
    if "answer" in tags(cell):
        return heading
    if defined := re.search(r"(?m)^(?:def|class) (\w+)", cell.source):
        return f"the cell that defines {defined[1]}"
    return f"the cell under “{heading}”"


def exercises(page: PurePosixPath, cells: Sequence[NotebookNode]) -> str:
    """A chapter's checked live exercises as Markdown, each with a place for its state."""
    lines, title = [], ""
    for cell in cells:
        if "exercise" in tags(cell):
            title = cell.source.partition("\n")[0].lstrip("# ")
        elif is_live(cell) and "answer" in tags(cell) and (name := CHECK.search(cell.source)):
            link = f"../{page.relative_to('book')}#{slug(title)}"
            lines.append(f'- [{title}]({link}) <b data-exercise="{name[1]}"></b>\n')
    heading = cells[0].source.partition("\n")[0]
    data = script(f"../../{page.with_suffix('.html')}", cells)
    return f"##{heading}\n\n{''.join(lines)}\n{data}\n\n" * bool(lines)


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
    files |= {f"runner/{file.name}": file for file in sorted(RUNNER.glob("*.py"))}
    with zipfile.ZipFile(target, "w") as archive:
        for name, file in files.items():
            archive.writestr(zipfile.ZipInfo(name), file.read_bytes(), zipfile.ZIP_DEFLATED)
