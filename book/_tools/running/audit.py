"""What an executed chapter must not contain, at the values that the book is published with."""

from collections.abc import Iterator

from nbformat import NotebookNode

from ..cells import lacks_alt, notes, tags


def faults(notebook: NotebookNode) -> Iterator[str]:
    for number, cell in enumerate(notebook.cells, 1):
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            pictured = any(mime.startswith("image/") for mime in data) and "text/html" not in data
            if pictured or lacks_alt(data.get("text/html", "") + data.get("text/markdown", "")):
                yield f"cell {number} has a figure without alt text: use ctsl.notebook.show"
            if output.get("name") == "stderr":
                yield f"cell {number} gave a warning:\n{output.text}"
        for check in notes([cell], "check"):
            if "solution" in tags(cell) and check["status"] != "passed":
                yield f"cell {number} is a solution that fails its check: {check['message']}"
        for takeaway in notes([cell], "takeaway"):
            yield f"this takeaway does not hold: {takeaway['conclusion']} ({takeaway['error']})"
