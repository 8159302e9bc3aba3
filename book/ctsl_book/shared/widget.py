"""Display a widget's still figure, and leave its data where the book's build will find it."""

from typing import Any, TypeAlias

from IPython.display import display
from matplotlib.figure import Figure

from ctsl.notebook import show

Data: TypeAlias = dict[str, Any]

NOTE = "*This figure is interactive in the online book, where JavaScript is on.*"


def publish(kind: str, name: str, data: Data, still: Figure, *, caption: str, alt: str) -> None:
    """Show ``still``, then a note that carries ``data`` in its metadata.

    ``kind`` picks the script that draws the widget, and ``name`` is what a screen reader calls it.
    """
    show(still, caption=caption, alt=alt)
    metadata = {"ctsl": {"widget": {"kind": kind, "name": name, "data": data}}}
    display({"text/markdown": NOTE, "text/plain": NOTE}, metadata=metadata, raw=True)
