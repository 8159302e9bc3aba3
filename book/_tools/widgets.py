"""Put the chapters' widgets into a page. The scripts in book/_static draw them."""

import html
import json
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output

STILL = 2  # the outputs before a widget's note: its still figure, and the caption


def expand(notebook: NotebookNode) -> None:
    """Wrap each widget's still figure in an element that also holds its data, in place."""
    for cell in notebook.cells:
        outputs = cell.get("outputs", [])
        for i in reversed(range(len(outputs))):
            if widget := outputs[i].get("metadata", {}).get("ctsl", {}).pop("widget", None):
                outputs.insert(i + 1, _markup("</div></div>"))
                outputs.insert(i - STILL, _markup(_opening(**widget)))


def _opening(kind: str, name: str, data: Any) -> str:
    # Without "<", no text in the data can end the script element or open another.
    text = json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")
    return (
        f'<div class="widget" data-widget="{html.escape(kind)}" role="group" '
        f'aria-label="{html.escape(name)}"><script type="application/json">{text}</script>'
        '<div class="widget-still">'
    )


def _markup(source: str) -> NotebookNode:
    return new_output("display_data", {"text/markdown": source})
