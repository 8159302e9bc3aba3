"""Turn a chapter's figures and widgets into the HTML of a page."""

import html
import itertools
import json
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from nbformat import NotebookNode
from PIL import Image

from ..figures import EMBEDDED_PNG, Figure, figures
from ..project import digest, root_from

WIDTH = re.compile(r'width="(\d+)"(?=>)')


def place(
    cells: Sequence[NotebookNode], page: PurePosixPath, site: Path, folder: PurePosixPath
) -> None:
    """Make each figure and its caption one Markdown output, with its image in ``folder``."""
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    after = {id(output): later for output, later in itertools.pairwise(outputs)}
    for figure in figures(cells):
        file = folder / f"{digest(figure.png)}.png"
        (site / folder).mkdir(parents=True, exist_ok=True)
        (site / file).write_bytes(figure.png)
        image = _image(figure, site / file, html.escape(f"{root_from(page)}{file}"))
        body = f"{image}<figcaption>\n\n{figure.caption.data['text/markdown']}\n\n</figcaption>"
        name, *parts = [f' id="{each}"' for each in figure.ids] or [""]
        body = "".join(f"<span{part}></span>" for part in parts) + body
        note = after.get(id(figure.caption), {})
        if widget := note.get("metadata", {}).get("ctsl", {}).get("widget"):
            # Its script hides the still figure, so a link must land outside that.
            text = f'<div{name} class="anchor"></div>{_opening(**widget)}<figure>{body}</figure>'
            note["data"]["text/markdown"] += "\n\n</div></div>"
        else:
            text = f"<figure{name}>{body}</figure>"
        figure.image.data = {"text/markdown": text}
        figure.caption.data = {"text/markdown": ""}


def _image(figure: Figure, file: Path, url: str) -> str:
    """A link to the full size, with the layout for panels.js."""
    with Image.open(file) as png:
        shape = png.height / png.width
    image = " ".join(EMBEDDED_PNG.sub(url, figure.image.data["text/html"]).split())
    # With both sizes known a page does not move as it loads, and a link stays on its target.
    image = WIDTH.sub(lambda width: f'{width[0]} height="{int(width[1]) * shape:.0f}"', image)
    layout = html.escape(re.sub(r"(\.\d{3})\d+", r"\1", json.dumps(figure.image.metadata)))
    return f'<a href="{url}" data-layout="{layout}">{image}</a>'


def _opening(kind: str, name: str, data: Any) -> str:
    # Without "<", no text in the data can end the script element or open another.
    text = json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")
    return (
        f'<div class="widget" data-widget="{html.escape(kind)}" role="group" '
        f'aria-label="{html.escape(name)}"><script type="application/json">{text}</script>'
        '<div class="widget-still">'
    )
