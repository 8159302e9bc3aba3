"""A class's slides as a PowerPoint file, in which all but figures and equations can be edited.

Fonts and colours are in template.pptx. A slide takes the layout there that is named by the first
word of its title (Vote, Worksheet or Answer), or else the one for a lesson.
"""

import copy
import io
import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from matplotlib.figure import Figure
from pptx import Presentation
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Inches, Pt
from pylatexenc.latex2text import LatexNodes2Text

from ..project import BuildError
from .plans import Slide

LEFT, TOP, WIDTH, HEIGHT = Inches(0.7), Inches(1.25), Inches(11.93), Inches(5.7)  # below the title
LETTER, LINE, ROW, GAP = Inches(0.143), Inches(0.4), Inches(0.65), Inches(0.1)  # for 24-point text
MARKDOWN = MarkdownIt("commonmark", {"typographer": True}).enable("smartquotes")
TEX = LatexNodes2Text(strict_latex_spaces="based-on-source")


def write(deck: Sequence[Slide], book: str, path: Path) -> None:
    """The first slide of ``deck`` is its title."""
    show: Any = Presentation(str(Path(__file__).with_name("template.pptx")))
    show.core_properties.title = deck[0].title
    opening = _add(show, show.slide_layouts[0], deck[0])
    opening.placeholders[1].text = f"{book}\nafter Franklin & Frank (2018)"
    for slide in deck[1:]:
        layout = show.slide_layouts.get_by_name(re.split(r"\W", slide.title)[0])
        page = _add(show, layout or show.slide_layouts[1], slide)
        pictures = [_picture(page, picture.png, picture.alt) for picture in slide.pictures]
        try:
            fixed = [_equations(page, slide)] if slide.equations else []
            _arrange(page, slide, pictures, fixed + ([_table(page, slide)] if slide.table else []))
        except ValueError as error:
            raise BuildError(f"{path.stem}: the slide “{slide.title}”: {error}") from None
        *_, footer, number = page.slide_layout.placeholders  # which python-pptx leaves out
        for shape in (footer, number):
            page.shapes.element.append(element := copy.deepcopy(shape.element))
            element.nvSpPr.cNvPr.id = len(page.shapes) + 1
        page.shapes[-2].text = slide.stretch.partition(": ")[2]
    path.parent.mkdir(parents=True, exist_ok=True)
    show.save(path)


def plain(markdown: str) -> str:
    """A paragraph as one line of plain text, with its mathematics in Unicode."""
    return "".join(token.content for token in _tokens(markdown))


def _tokens(markdown: str) -> list[Token]:
    text = re.sub(r"\$+([^$]+)\$+", lambda tex: TEX.latex_to_text(tex[1]), markdown)
    return MARKDOWN.parseInline(" ".join(text.split()))[0].children or []


def _add(show: Any, layout: Any, slide: Slide) -> Any:
    page = show.slides.add_slide(layout)
    page.shapes.title.text = plain(slide.title)
    captions = [f"Caption: {picture.caption}" for picture in slide.pictures]
    paragraphs = [slide.stretch, *slide.notes, *captions]
    page.notes_slide.notes_text_frame.text = "\n".join(plain(p) for p in paragraphs if p.strip())
    return page


def _fill(shape: Any, lines: Sequence[str], size: float) -> None:
    """A paragraph for each line of Markdown."""
    shape.text, bold, italic = "\n" * (len(lines) - 1), False, False
    for paragraph, line in zip(shape.text_frame.paragraphs, lines, strict=False):
        paragraph.font.size = Pt(size)  # for whatever is typed into an empty one
        for token in _tokens(line):
            bold, italic = bold ^ (token.tag == "strong"), italic ^ (token.tag == "em")
            if token.content:
                run = paragraph.add_run()
                run.text, run.font.bold, run.font.italic = token.content, bold or None, italic
                run.font.size = paragraph.font.size
                if bold:
                    run.font.color.theme_color = MSO_THEME_COLOR.TEXT_2


def _picture(page: Any, png: bytes, alt: str) -> Any:
    shape = page.shapes.add_picture(io.BytesIO(png), 0, 0)
    shape.element.nvPicPr.cNvPr.set("descr", alt)
    return shape


def _equations(page: Any, slide: Slide) -> Any:
    """One picture of them all, with the paper's numbers down its left side."""
    lines = [f"${' '.join(tex.split())}$".replace("'", r"\prime ") for tex in slide.equations]
    lines = [re.sub(r"\$(.*)\\tag\{(\w+)\}", r"Eq \2:    $\1", line) for line in lines]
    figure, png = Figure(), io.BytesIO()
    figure.text(0, 0, "\n".join(lines), size=34, family="STIXGeneral", math_fontfamily="stix")
    figure.savefig(png, dpi=300, bbox_inches="tight", pad_inches=0.03)
    said = re.sub(r"\\d?frac\{(.+?)\}\{(.+?)\}", r"(\1)/(\2)", "; ".join(lines))
    return _picture(page, png.getvalue(), plain(said.replace(r"\Pr", " Pr")))


def _table(page: Any, slide: Slide) -> Any:
    height = min(ROW * len(slide.rows), int(0.64 * HEIGHT))
    shape = page.shapes.add_table(len(slide.rows), len(slide.rows[0]), 0, 0, WIDTH, height)
    for x, texts in enumerate(zip(*slide.rows, strict=True)):
        shape.table.columns[x].width = LETTER * (3 + max(8, *(len(plain(t)) for t in texts)))
        for y, text in enumerate(texts):
            _fill(cell := shape.table.cell(y, x), [text], 23)
            (paragraph,) = cell.text_frame.paragraphs
            paragraph.alignment, cell.vertical_anchor = PP_ALIGN.CENTER, MSO_ANCHOR.MIDDLE
    return shape


def _arrange(page: Any, slide: Slide, pictures: list[Any], fixed: list[Any]) -> None:
    """Figures as large as fit, then equations and table, then text: beside a squarish figure."""
    text = page.placeholders[1]
    beside = not fixed and any(shape.width < 1.7 * shape.height for shape in pictures)
    wide = int(0.66 * WIDTH) if beside else WIDTH
    text.width = WIDTH - wide if beside else WIDTH
    zoom, text.height = 1 if pictures or fixed else 1.25, GAP
    _fill(text, slide.points, 24 * zoom)
    for paragraph in text.text_frame.paragraphs:
        paragraph.space_after = 2 * GAP if beside or zoom > 1 else GAP
        lines = textwrap.wrap(paragraph.text, int(text.width / LETTER / zoom))
        text.height += int(LINE * zoom) * len(lines) + paragraph.space_after
    room = HEIGHT - sum(shape.height + 3 * GAP for shape in fixed) - (0 if beside else text.height)
    if room < Inches(2) * len(pictures) or any(shape.width > WIDTH for shape in fixed):
        raise ValueError("it has more than will fit")
    for shape in pictures:
        scale = min((room / len(pictures) - GAP) / shape.height, wide / shape.width)
        shape.width, shape.height = int(shape.width * scale), int(shape.height * scale)
    top = TOP + (room - sum(shape.height + GAP for shape in pictures)) // 3
    problem = slide.title.startswith(("Worksheet", "Worked"))  # its text comes before its table
    for shape in [text, *pictures, *fixed] if problem else [*pictures, *fixed, text]:
        shape.left, shape.top = LEFT + (wide - shape.width) // 2, top
        top += shape.height + (GAP if shape in pictures else 3 * GAP)
    if beside:
        text.left, text.top = LEFT + wide + GAP, TOP + (HEIGHT - text.height) // 3
