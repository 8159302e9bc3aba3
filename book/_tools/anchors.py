"""Give ids to a page's figures, sliders, tables and votes, so that links can land on them.

The id comes from the bold words that open a caption: "**Fig 2B.**" gives ``fig-2b``. One that a
heading or an earlier caption has taken gets a number, as in ``fig-2b-2``.
"**Figs 6B and 6C.**" also gives ``fig-6b`` and ``fig-6c``.
"""

import itertools
import re
import unicodedata

from nbformat import NotebookNode
from nbformat.v4 import new_output

from .figures import is_figure

BOLD = r"\*\*([^*\n]+)\*\*"
PARAGRAPH = rf"(?:\A|(?<=\n\n))(?={BOLD}(?:.|\n(?!\n))*"
ABOVE_TABLE, ABOVE_OUTPUT = re.compile(PARAGRAPH + r"\n\n\|)"), re.compile(PARAGRAPH + r"\s*\Z)")
VOTE = re.compile(r"(?m)(?<=^> )(?=\*\*Predict before you run)")


class Anchors:
    """The ids of one page."""

    def __init__(self, notebook: NotebookNode) -> None:
        prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        self.taken = {slug(heading) for heading in re.findall(r"(?m)^#+ (.+)", prose)}

    def new(self, words: str) -> str:
        names = (slug(f"{words} {n}" if n > 1 else words) for n in itertools.count(1))
        self.taken.add(name := next(name for name in names if name not in self.taken))
        return name

    def name_figures(self, notebook: NotebookNode) -> None:
        """For a notebook as it was executed."""
        for outputs in (cell.get("outputs", []) for cell in notebook.cells):
            later = [*outputs[2:], NotebookNode()]
            for figure, caption, after in zip(outputs[:], outputs[1:], later, strict=False):
                if is_figure(figure) and (bold := re.match(BOLD, caption.data["text/markdown"])):
                    name = figure.metadata["anchor"] = self.new(bold[1])
                    parts = re.findall(r"\d[A-Z]", bold[1]) if bold[1].startswith("Figs ") else []
                    figure.metadata["parts"] = [self.new(f"Fig {part}") for part in parts]
                    if "widget" in after.get("metadata", {}).get("ctsl", {}):  # it hides the figure
                        mark = {"text/markdown": f'<div id="{name}" class="anchor"></div>'}
                        outputs.insert(outputs.index(figure), new_output("display_data", mark))
                        del figure.metadata["anchor"]

    def name_prose(self, notebook: NotebookNode) -> None:
        """For a rendered page: its votes, and the captions above tables and printed output."""

        def mark(found: re.Match[str]) -> str:
            return f'<span id="{self.new(found[1] if found.groups() else "vote")}"></span>'

        for cell, after in itertools.pairwise([*notebook.cells, NotebookNode(source="")]):
            if cell.cell_type == "markdown":
                cell.source = ABOVE_TABLE.sub(mark, VOTE.sub(mark, cell.source))
                if after.get("outputs") or after.source.startswith("|"):
                    cell.source = ABOVE_OUTPUT.sub(mark, cell.source)


def slug(words: str) -> str:
    """Words as an id, with Greek letters spelt out."""
    spelt = re.sub("[α-ω]", lambda letter: unicodedata.name(letter[0]).split()[-1], words.lower())
    return "-".join(re.findall("[a-z0-9]+", spelt.lower()))
