"""Show computed prose and captioned figures, in Jupyter and in the book alike."""

import base64
import html
import io
import re
from typing import Any

import matplotlib.pyplot as plt
import seaborn as sns
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from ctsl.engine import checks
from ctsl.plots import style, values

__all__ = ["say", "show"]

# A figure is drawn with more pixels than it takes up on the page, so that it stays sharp.
DRAWN_DPI, SHOWN_DPI = 170, 100
NUMBERED = re.compile(
    r"\*\*((?:S\d+ )?Figs?\b.*?)\.?\*\*"
)  # as in "**Fig 2B.**" or "**S1 Fig A.**"


def say(text: str) -> None:
    """Display ``text`` as Markdown, so that a sentence can quote a computed result."""
    checks.text("text", text)
    display({"text/markdown": text, "text/plain": text}, raw=True)


def show(figure: Any, *, caption: str, alt: str) -> None:
    """Display ``figure`` above its ``caption`` (Markdown), and close it.

    ``figure`` is a Matplotlib figure, or the axes or grid that a seaborn call returns. ``alt`` is
    plain text that states the finding for a reader who cannot see the figure.

    If the caption opens with a number in bold, as in ``**Fig 2B.**`` or ``**S1 Fig.**``, the figure
    comes with links to itself as SVG and to its plotted values as CSV.
    """
    if isinstance(figure, Axes | sns.FacetGrid):
        figure = figure.figure
        sns.despine(figure)
    checks.instance("figure", figure, Figure)
    checks.text("caption", caption)
    checks.text("alt", alt)
    figure.set_dpi(DRAWN_DPI)
    if layout := figure.get_layout_engine():  # or savefig would draw it all twice
        layout.execute(figure)
        figure.set_layout_engine(None)
    panels = [_panel(ax) for ax in figure.axes if ax.get_visible()]
    crop = _crop(figure, panels)
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=DRAWN_DPI, bbox_inches=crop)
    source = _address("image/png", png.getvalue())
    image = f'<img src="{source}" alt="{html.escape(alt)}" width="{int(crop.width * SHOWN_DPI)}">'
    notes = [[*note.get_window_extent().extents] for note in [*figure.texts, *figure.legends]]
    about = {"figure": True, "crop": [*crop.extents * DRAWN_DPI], "notes": notes, "panels": panels}
    if numbered := NUMBERED.match(caption):
        image += _downloads(figure, numbered[1], caption, alt, crop)
    plt.close(figure)
    display({"text/html": image, "text/plain": alt}, metadata=about, raw=True)
    say(caption)


def _downloads(figure: Figure, name: str, caption: str, alt: str, crop: Bbox) -> str:
    """Links that carry their files, so that they work in any notebook."""
    svg = io.BytesIO()
    with plt.rc_context(style.REAL_TEXT | {"svg.hashsalt": name}):  # or its ids are random
        about = {"Title": name, "Description": alt, "Date": None}
        figure.savefig(svg, format="svg", bbox_inches=crop, metadata=about)
    files = [("Figure", "svg", _address("image/svg+xml", svg.getvalue()))]
    if table := values.spreadsheet(figure, name, re.sub("[*`$]", "", caption)):
        files += [("Values", "csv", _address("text/csv", table.encode("utf-8-sig")))]  # for Excel
    stem = "-".join(re.findall(r"\w+", name.lower()))
    links = [
        f'<a href="{address}" download="{stem}.{kind}" '
        f'aria-label="{what} as {kind.upper()}: {html.escape(name)}">{what} as {kind.upper()}</a>'
        for what, kind, address in files
    ]
    return f'<p class="downloads">{" · ".join(links)}</p>'


def _address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _crop(figure: Figure, panels: list[dict[str, Any]]) -> Bbox:
    """What `Figure.get_tightbbox` gives, with a margin, but without measuring each panel again."""
    others = [each for each in figure.get_children()[1:] if each not in figure.axes]
    boxes: list[Any] = [each.get_tightbbox() for each in others if each.get_visible()]
    boxes += [Bbox.from_extents(panel["whole"]) for panel in panels]
    drawn = [box for box in boxes if box is not None and (box.width or box.height)]
    whole = Bbox.union(drawn or [figure.bbox])
    return whole.transformed(figure.dpi_scale_trans.inverted()).padded(0.1)


def _panel(ax: Any) -> dict[str, Any]:
    """Where a panel is drawn, and whether it has a y axis. The book stacks panels on a phone."""
    y = {"ylim": ax.get_ylim(), "off": not ax.axison, "bare": not ax.yaxis.get_tightbbox()}
    return {"whole": [*ax.get_tightbbox().extents], "frame": [*ax.bbox.extents], **y}
