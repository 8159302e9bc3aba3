"""Turn an executed notebook into the notebook that Jupyter Book renders as a page."""

import itertools
from collections.abc import Iterator, Sequence

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from .cells import role, tags
from .figures import is_figure


def render(notebook: NotebookNode, *, header: str) -> NotebookNode:
    """The page, with the HTML ``header`` below its title."""
    title, _, opening = notebook.cells[0].source.partition("\n")
    notebook.cells[0].source = f"{title}\n\n{header}\n\n{opening}"
    cells = list(_exercises(notebook.cells))
    for number, cell in enumerate(cells):  # nothing random or timed, so equal pages are equal files
        cell.id, cell.metadata = f"cell-{number}", NotebookNode(tags=tags(cell))
    notebook.cells = cells
    notebook.metadata = NotebookNode(
        kernelspec=notebook.metadata.kernelspec,
        language_info={"name": "python", "pygments_lexer": "python"},
    )
    return notebook


def _exercises(cells: Sequence[NotebookNode]) -> Iterator[NotebookNode]:
    """Mark each exercise for the style sheet, and fold its hints and its solution."""
    for part, run in itertools.groupby(cells, role):
        group = list(run)
        if part == "hint":
            for cell in group:
                yield from _folded("Hint", [cell])
        elif part == "solution":
            yield from _folded("Solution", group)
        else:
            for cell in group:
                if part == "exercise":
                    cell.source += '\n\n<div class="exercise-marker" hidden></div>'
                if part == "answer":
                    cell.outputs = []  # only says that the stub has not been filled in
                yield from _unpack(cell)


def _folded(summary: str, cells: Sequence[NotebookNode]) -> Iterator[NotebookNode]:
    yield new_markdown_cell(f'<details class="{summary.lower()}"><summary>{summary}</summary>')
    for cell in cells:
        yield from _unpack(cell)
    yield new_markdown_cell("</details>")


def _unpack(cell: NotebookNode) -> Iterator[NotebookNode]:
    """A cell, followed by its Markdown outputs and figures as prose in their own right."""
    if "remove-cell" in tags(cell):
        return
    if "claims" in tags(cell):
        cell.metadata.tags = ["remove-input"]
    outputs = cell.get("outputs", [])
    if cell.cell_type == "code":
        cell.outputs = []
    if any(map(is_figure, outputs)):  # for a live cell, whose own result then replaces that figure
        cell.metadata.tags = [*tags(cell), "draws"]
    pieces = [cell]
    remaining = iter([] if "remove-output" in tags(cell) else outputs)
    for output in remaining:
        data = output.get("data", {})
        if is_figure(output):
            pieces.append(_figure(output, caption=next(remaining).data["text/markdown"]))
        elif "text/markdown" in data and "text/html" not in data:
            pieces.append(new_markdown_cell(data["text/markdown"]))
        else:
            if pieces[-1].cell_type != "code":  # MyST-NB skips a cell that has no source
                pieces.append(new_code_cell("pass", metadata={"tags": ["remove-input"]}))
            pieces[-1].outputs.append(output)
    yield from (
        piece for piece in pieces if piece.get("outputs") or "remove-input" not in tags(piece)
    )


def _figure(output: NotebookNode, caption: str) -> NotebookNode:
    anchor, image = output.metadata.get("anchor"), output.data["text/html"]
    opening = f'<figure id="{anchor}">' if anchor else "<figure>"
    opening += "".join(f'<span id="{id}"></span>' for id in output.metadata.get("parts", []))
    return new_markdown_cell(f"{opening}{image}<figcaption>\n\n{caption}\n\n</figcaption></figure>")
