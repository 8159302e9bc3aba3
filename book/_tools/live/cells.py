"""Tell a page which of its cells are live, and what they need."""

import ast
import contextlib
import html
import json
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any

from nbformat import NotebookNode

from ..cells import role, split, tags, without
from ..markdown import headings, slug
from ..project import digest
from .runner.names import bound
from .runtime import SHIPPED

IMPORTABLE = [
    "ctsl_book.play",
    *(f"ctsl_book.{file[:-3].replace('/', '.')}" for file in SHIPPED[:-1]),
]
CHECK = re.compile(r'check\("([\w.]+)"')


def switch(cells: Sequence[NotebookNode], runtime: dict[str, str]) -> str:
    """The element that has live.js start on a page."""
    attributes = " ".join(f'data-{name}="{html.escape(text)}"' for name, text in runtime.items())
    return f'<div id="live" {attributes} hidden></div>' if any(map(is_live, cells)) else ""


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
    for cell in without(split(cells)[0], "solution"):
        if cell.cell_type == "markdown":
            heading = [heading, *headings(cell.source)][-1]
        elif is_live(cell) or "parameters" in tags(cell):
            if is_live(cell):
                code.append(ast.unparse(ast.parse(cell.source)))
            checked = CHECK.search(cell.source) if "answer" in tags(cell) else None
            yield {
                "id": cell.id,
                "source": cell.source.rstrip(),
                "name": _name(cell, heading),
                "heading": heading,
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
        return heading.partition(":")[0]
    if defined := re.search(r"(?m)^(?:def|class) (\w+)", cell.source):
        return f"the cell that defines {defined[1]}"
    return f"the cell under “{heading}”"


def exercises(page: PurePosixPath, cells: Sequence[NotebookNode]) -> str:
    """A chapter's checked live exercises as Markdown, each with a place for its state."""
    lesson = f"../{page.relative_to('book')}"
    lines = [
        f'- [{one["heading"]}]({lesson}#{slug(one["heading"])}) <b data-exercise="{name}"></b>\n'
        for one in described(cells)
        if (name := one["exercise"])
    ]
    data = script(f"../../{page.with_suffix('.html')}", cells)
    return f"### {headings(cells[0].source)[0]}\n\n{''.join(lines)}\n{data}\n\n" * bool(lines)


def is_live(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and "live" in tags(cell) and "solution" not in tags(cell)


def imports(cells: Sequence[NotebookNode]) -> Iterator[str]:
    """Those imports of the lesson's other code cells that work in the page, for the live ones."""
    for cell in cells:
        if not role(cell):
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
