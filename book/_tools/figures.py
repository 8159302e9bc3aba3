"""The figures that `ctsl.notebook.show` has left in an executed chapter."""

import base64
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nbformat import NotebookNode

from .markdown import headings, slug

EMBEDDED = re.compile(r'"data:\w+/(?P<kind>png|svg|csv)[+\w]*;base64,(?P<content>[^"]+)"')


class Figure(NamedTuple):
    """Two outputs, and the ids that the bold words at the start of the caption give them."""

    image: NotebookNode
    caption: NotebookNode
    ids: list[str]

    @property
    def png(self) -> bytes:
        return base64.b64decode(next(EMBEDDED.finditer(self.image.data["text/html"]))["content"])


def figures(cells: Sequence[NotebookNode]) -> Iterator[Figure]:
    """A page's figures. "**Fig 2B.**" gives ``fig-2b``, and "**Figs 6B and 6C.**" three ids."""
    prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    taken = {slug(heading) for heading in headings(prose)}
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    for image, caption in itertools.pairwise(outputs):
        if image.get("metadata", {}).get("figure"):
            names = re.findall(r"\A\*\*(.+?)\*\*", caption.data["text/markdown"])
            if names and names[0].startswith("Figs "):
                names += [f"Fig {part}" for part in re.findall(r"\d[A-Z]", names[0])]
            yield Figure(image, caption, [slug(name, taken) for name in names])
