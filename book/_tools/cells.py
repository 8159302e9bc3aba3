"""What a chapter's cells, and their tags, mean to the build."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from nbformat import NotebookNode

EXERCISE = ("exercise", "hint", "answer", "solution")


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def role(cell: NotebookNode) -> str | None:
    """A cell's part in an exercise."""
    return next((tag for tag in tags(cell) if tag in EXERCISE), None)


def without(cells: Iterable[NotebookNode], *unwanted: str) -> list[NotebookNode]:
    """The cells that have none of the ``unwanted`` tags."""
    return [cell for cell in cells if not {*unwanted} & {*tags(cell)}]


def split(cells: Sequence[NotebookNode]) -> tuple[list[NotebookNode], list[NotebookNode]]:
    """The lesson, and the evidence: all from the cell tagged ``evidence`` on, if there is one."""
    start = next((i for i, cell in enumerate(cells) if "evidence" in tags(cell)), len(cells))
    return list(cells[:start]), list(cells[start:])


def fault(cells: Sequence[NotebookNode]) -> str | None:
    """What is wrong with the layout of a chapter, if anything."""
    evidence = split(cells)[1]
    if not (cells and _opens(cells[0], "# ")) or "evidence" in tags(cells[0]):
        return "must open with a Markdown line: # Title"
    if evidence and not _opens(evidence[0], "# Evidence"):
        return "must open its cell tagged `evidence` with a Markdown line: # Evidence: Title"
    for tag in ("evidence", "parameters", "takeaways", *EXERCISE):
        if any(tag in tags(cell) for cell in evidence[1:]):
            return f"has a cell tagged `{tag}` after the one tagged `evidence`"
    if any(cell.cell_type == "markdown" and lacks_alt(cell.source) for cell in cells):
        return "has an image without alt text"
    return None


def lacks_alt(text: str) -> bool:
    return bool(re.search(r"""!\[\s*\]\(|<img\b(?![^>]*\balt=["']\s*[^\s"'])""", text))


def _opens(cell: NotebookNode, start: str) -> bool:
    return cell.cell_type == "markdown" and cell.source.startswith(start)


def notes(cells: Iterable[NotebookNode], kind: str) -> list[Any]:
    """What executed cells have left for the build: a "check", "takeaway", or "claims"."""
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    found = (output.get("metadata", {}).get("ctsl", {}).get(kind) for output in outputs)
    return [note for note in found if note]
