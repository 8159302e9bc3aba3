"""The figures of `ctsl.notebook.show` in a page: from embedded images to files."""

import base64
import html
import json
import re
import struct
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode

from .project import digest, root_from

EMBEDDED_PNG = re.compile(r'src="data:image/png;base64,([^"]+)"')


def is_figure(output: NotebookNode) -> bool:
    """Whether an output is a figure. If so, the next one is its caption."""
    return output.get("metadata", {}).get("figure", False)


def extract(notebook: NotebookNode, page: PurePosixPath, site: Path) -> None:
    """Move the images into files, each a link to its full size with its layout for panels.js."""
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        if is_figure(output) and (found := EMBEDDED_PNG.search(output.data["text/html"])):
            file = f"_static/figures/{page.stem}-{digest(found[1])}.png"
            (site / file).parent.mkdir(parents=True, exist_ok=True)
            (site / file).write_bytes(png := base64.b64decode(found[1]))
            url = html.escape(root_from(page) + file)
            image = _with_height(output.data["text/html"].replace(found[0], f'src="{url}"'), png)
            layout = html.escape(re.sub(r"(\.\d{3})\d+", r"\1", json.dumps(output.metadata)))
            opening = f'<a href="{url}" data-layout="{layout}">'
            output.data["text/html"] = f"{opening}{' '.join(image.split())}</a>"


def _with_height(image: str, png: bytes) -> str:
    """With both sizes known a page does not move as it loads, and a link stays on its target."""
    width, height = struct.unpack(">II", png[16:24])
    return re.sub(
        r'width="(\d+)"(?=>)',
        lambda w: f'{w[0]} height="{round(int(w[1]) * height / width)}"',
        image,
    )
