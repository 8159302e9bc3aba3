"""The finish of a figure with several panels."""

from matplotlib.figure import Figure

from ctsl.plots import style


def finish(figure: Figure, letters: str = "") -> Figure:
    """Letter the panels in order, and put one legend below them in place of seaborn's."""
    for ax, letter in zip(figure.axes, letters, strict=False):
        ax.set_title(letter, loc="left", weight="bold", size=12)
    entries = {}
    for ax in figure.axes:
        if legend := ax.get_legend():
            for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=True):
                name = text.get_text()
                entries[style.AGENTS[name].label if name in style.AGENTS else name] = handle
            legend.remove()
    if entries:
        place = {"loc": "outside lower center", "ncols": min(len(entries), 5)}
        figure.legend(list(entries.values()), list(entries), frameon=False, **place)  # type: ignore[call-overload]
    return figure
