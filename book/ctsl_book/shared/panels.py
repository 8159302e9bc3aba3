"""The finish of a figure with several panels."""

from typing import Any

from matplotlib.figure import Figure

from ctsl.plots import style


def finish(figure: Figure, letters: str = "", *, title: str | None = None) -> Figure:
    """Letter the panels in order, and put one legend, with that title, in place of theirs."""
    for ax, letter in zip(figure.axes, letters, strict=False):
        ax.set_title(letter, loc="left", weight="bold", size=12)
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        if legend := ax.get_legend():
            for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=True):
                name = text.get_text()
                entries[style.AGENTS[name].label if name in style.AGENTS else name] = handle
            legend.remove()
    if entries:
        place: dict[str, Any] = {"loc": "outside lower center", "ncols": len(entries)}
        figure.legend(
            [*entries.values()], [*entries], title=title, frameon=False, columnspacing=1.2, **place
        )
    return figure
