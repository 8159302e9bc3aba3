"""Show computed prose and captioned figures, in Jupyter and in the book alike."""

import base64
import html
import io
from typing import Any

import matplotlib.pyplot as plt
import seaborn as sns
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ctsl.engine import checks

__all__ = ["say", "show"]

# A figure is drawn with more pixels than it takes up on the page, so that it stays sharp.
DRAWN_DPI, SHOWN_DPI = 170, 100


def say(text: str) -> None:
    """Display ``text`` as Markdown, so that a sentence can quote a computed result."""
    checks.text("text", text)
    display({"text/markdown": text, "text/plain": text}, raw=True)


def show(figure: Any, *, caption: str, alt: str) -> None:
    """Display ``figure`` above its ``caption`` (Markdown), and close it.

    ``figure`` is a Matplotlib figure, or the axes or grid that a seaborn call returns. ``alt`` is
    plain text that states the finding for a reader who cannot see the figure.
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
    png, crop = io.BytesIO(), figure.get_tightbbox().padded(0.1)
    figure.savefig(png, format="png", dpi=DRAWN_DPI, bbox_inches=crop)
    plt.close(figure)
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    image = f'<img src="{source}" alt="{html.escape(alt)}" width="{int(crop.width * SHOWN_DPI)}">'
    notes = [[*note.get_window_extent().extents] for note in [*figure.texts, *figure.legends]]
    panels = [_panel(ax) for ax in figure.axes if ax.get_visible()]
    about = {"figure": True, "crop": [*crop.extents * DRAWN_DPI], "notes": notes, "panels": panels}
    display({"text/html": image, "text/plain": alt}, metadata=about, raw=True)
    say(caption)


def _panel(ax: Any) -> dict[str, Any]:
    """Where a panel is drawn, and whether it has a y axis. The book stacks panels on a phone."""
    y = {"ylim": ax.get_ylim(), "off": not ax.axison, "bare": not ax.yaxis.get_tightbbox()}
    return {"whole": [*ax.get_tightbbox().extents], "frame": [*ax.bbox.extents], **y}
