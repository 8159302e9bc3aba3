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
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=DRAWN_DPI, bbox_inches=figure.get_tightbbox().padded(0.1))
    plt.close(figure)
    width = int.from_bytes(png.getvalue()[16:20])  # where a PNG file states its width
    image = (
        f'<img src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}" '
        f'alt="{html.escape(alt)}" width="{width * SHOWN_DPI // DRAWN_DPI}">'
    )
    display({"text/html": image, "text/plain": alt}, metadata={"figure": True}, raw=True)
    say(caption)
