"""Turn a chapter's figures and widgets into the HTML of a page."""

import base64
import html
import io
import itertools
import json
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from nbformat import NotebookNode
from PIL import Image

from ..figures import EMBEDDED, Figure, figures
from ..project import digest, root_from

WIDTH = re.compile(r'width="(\d+)"(?=>)')


def place(
    cells: Sequence[NotebookNode], page: PurePosixPath, site: Path, folder: PurePosixPath
) -> None:
    """Make each figure and its caption one Markdown output, with its files in ``folder``."""

    def publish(embedded: re.Match[str]) -> str:
        file = folder / f"{digest(embedded['content'])}.{embedded['kind']}"
        (site / file).write_bytes(base64.b64decode(embedded["content"]))
        return f'"{root_from(page)}{html.escape(str(file))}"'

    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    after = {id(output): later for output, later in itertools.pairwise(outputs)}
    for figure in figures(cells):
        (site / folder).mkdir(parents=True, exist_ok=True)
        tags = EMBEDDED.sub(publish, figure.image.data["text/html"])
        image, opening, downloads = " ".join(tags.split()).partition('<p class="downloads">')
        caption = f"\n\n{figure.caption.data['text/markdown']}\n\n{opening}{downloads}"
        body = f"{_image(figure, image)}<figcaption>{caption}</figcaption>"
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


def _image(figure: Figure, image: str) -> str:
    """A link to the full size, with the layout for panels.js."""
    with Image.open(io.BytesIO(figure.png)) as png:
        shape = png.height / png.width
    url = image.split('"')[1]  # of <img src="…"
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
