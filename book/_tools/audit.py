"""What an executed chapter must not contain: warnings, wrong solutions, images without alt."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode

from .cells import tags


def faults(notebook: NotebookNode) -> Iterator[str]:
    for number, cell in enumerate(notebook.cells, 1):
        if cell.cell_type == "markdown" and _lacks_alt(cell.source):
            yield f"cell {number} has an image without alt text"
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            pictured = any(mime.startswith("image/") for mime in data) and "text/html" not in data
            if pictured or _lacks_alt(data.get("text/html", "") + data.get("text/markdown", "")):
                yield f"cell {number} has a figure without alt text: use ctsl.notebook.show"
            if output.get("name") == "stderr":
                yield f"cell {number} gave a warning:\n{output.text}"
            check = output.get("metadata", {}).get("ctsl", {}).get("check")
            if "solution" in tags(cell) and check and check["status"] != "passed":
                yield f"cell {number} is a solution that fails its check: {data['text/plain']}"


def _lacks_alt(text: str) -> bool:
    return bool(re.search(r"""!\[\s*\]\(|<img\b(?![^>]*\balt=["']\s*[^\s"'])""", text))
