"""Turn a chapter's executed cells into the notebook that Jupyter Book renders as a page."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..cells import role, tags
from ..live.cells import is_live
from ..markdown import PARSER

PYTHON = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python", "pygments_lexer": "python"},
}
NEEDS_NOTEBOOK = (
    '<p class="needs-notebook">This exercise needs the notebook, which you can download at the '
    "top of the page.</p>"
)
OVERTURNED = '<b class="overturned">This may not hold at your values.</b>'


def render(
    cells: Sequence[NotebookNode], header: str, overturned: list[Any], *, has_python: bool
) -> NotebookNode:
    """The page, with the HTML ``header`` below its title, and marks on what is ``overturned``."""
    quotations = [words for takeaway in overturned for words in takeaway["quotations"]]
    for cell in cells:
        if cell.cell_type == "markdown" and any(words in cell.source for words in quotations):
            cell.source = _marked(cell.source, quotations)
    title, _, opening = cells[0].source.partition("\n")
    cells[0].source = f"{title}\n\n{header}\n\n{opening}"
    page = new_notebook(metadata=PYTHON)
    page.cells = list(_exercises(cells, has_python))
    for number, cell in enumerate(page.cells):  # nothing random, so equal pages are equal files
        cell.id = f"cell-{number}"
    return page


def _marked(text: str, quotations: list[str]) -> str:
    """Markdown with a mark at the start of each paragraph that has one of the quotations."""
    lines = text.split("\n")
    for block, inline in itertools.pairwise(PARSER.parse(text)):
        if inline.map and inline.children and any(words in inline.content for words in quotations):
            opening = inline.content.partition("\n")[0]
            is_heading = block.type == "heading_open"  # whose words are its id
            marked = f"{opening}\n\n{OVERTURNED}\n" if is_heading else f"{OVERTURNED} {opening}"
            lines[inline.map[0]] = lines[inline.map[0]].replace(opening, marked, 1)
    return "\n".join(lines)


def _exercises(cells: Sequence[NotebookNode], has_python: bool) -> Iterator[NotebookNode]:
    """Mark each exercise for the style sheet, and fold its hints and its solution."""
    for part, group in itertools.groupby(cells, role):
        if part == "solution":
            yield from _folded("Solution", [*group])
            continue
        for cell in group:
            if part == "exercise":
                cell.source += '\n\n<div class="exercise-marker" hidden></div>'
            if part == "answer":
                cell.outputs = []  # only says that the stub has not been filled in
                if not (has_python and is_live(cell)):
                    yield new_markdown_cell(NEEDS_NOTEBOOK)
            yield from _folded("Hint", [cell]) if part == "hint" else _unpack(cell)


def _folded(summary: str, cells: Sequence[NotebookNode]) -> Iterator[NotebookNode]:
    yield new_markdown_cell(f'<details class="{summary.lower()}"><summary>{summary}</summary>')
    for cell in cells:
        yield from _unpack(cell)
    yield new_markdown_cell("</details>")


def _unpack(cell: NotebookNode) -> Iterator[NotebookNode]:
    """A cell, followed by its Markdown outputs as prose in their own right."""
    if "remove-cell" in tags(cell):
        return
    if "claims" in tags(cell):
        cell.metadata.tags = ["remove-input"]
    outputs = [] if "remove-output" in tags(cell) else cell.get("outputs", [])
    if cell.cell_type == "code":
        cell.outputs = []
    if any(output.get("metadata", {}).get("figure") for output in outputs):
        cell.metadata.tags = [*tags(cell), "draws"]  # a live cell's result replaces that figure
    pieces = [cell]
    for output in outputs:
        data = output.get("data", {})
        if "text/markdown" in data and "text/html" not in data:
            pieces.append(new_markdown_cell(data["text/markdown"]))
        else:
            if pieces[-1].cell_type != "code":  # MyST-NB skips a cell that has no source
                pieces.append(new_code_cell("pass", metadata={"tags": ["remove-input"]}))
            pieces[-1].outputs.append(output)
    yield from (
        piece for piece in pieces if piece.get("outputs") or "remove-input" not in tags(piece)
    )
